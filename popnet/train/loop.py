"""The one training loop.

A step's batches, and each batch's random numbers, follow from the seed and the step alone. So a
resumed run, and a run on any number of processes, computes what one unbroken process would.
"""

import math
import random
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from typing import Any

import torch
from accelerate import Accelerator

from popnet.errors import PopNetError
from popnet.song import Song
from popnet.train.batches import Batch, target_tokens
from popnet.train.checkpoint import Checkpoint
from popnet.train.examples import epoch_lessons, plain_lessons
from popnet.train.learners import Learner
from popnet.train.progress import Progress
from popnet.train.settings import Settings
from popnet.train.team import add_up, on_main

_MAX_GRADIENT_NORM = 1.0


class TrainingLoop:
    def __init__(self, accelerator: Accelerator, learner: Learner, settings: Settings) -> None:
        self.accelerator, self.learner, self.settings = accelerator, learner, settings
        learner.loss.to(accelerator.device)
        self.weights = {n: p for n, p in learner.model.named_parameters() if p.requires_grad}
        optimizer = torch.optim.AdamW(
            self.weights.values(), betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True
        )
        self.loss, self.optimizer = accelerator.prepare(learner.loss, optimizer)
        self.progress = Progress()
        self.best: dict[str, torch.Tensor] = {}

    def run(
        self,
        songs: list[Song],
        held_out: list[Song],
        checkpoint: Checkpoint,
        report: Callable[[Progress], None],
    ) -> str:
        """Trains, leaves the best weights in the model, and says why it stopped."""
        settings = self.settings
        if state := on_main(self.accelerator, lambda: checkpoint.load(settings.overwrite)):
            self._restore(state)
        del state
        progress = self.progress
        examples = self.learner.make_examples(plain_lessons(held_out, settings.tasks[-1]))
        validation = self.learner.make_batches(examples, settings.batch_tokens, random.Random(0))
        if not progress.validation_losses:
            self._validate(validation)
        report(progress)

        steps = self.steps(songs)
        saved_at = progress.seconds
        with _deferred_interrupt() as interrupt:
            while not (reason := progress.stop_reason(settings)):
                started = time.monotonic()
                self.step(next(steps))
                # Every process must take the same turn, so all of them use the mean clock.
                seconds, interrupted = add_up(
                    self.accelerator, time.monotonic() - started, interrupt.is_set()
                )
                progress.seconds += seconds / self.accelerator.num_processes
                if progress.should_validate(settings):
                    self._validate(validation)
                due = progress.seconds - saved_at >= 60 * settings.checkpoint_minutes
                if due or interrupted or progress.stop_reason(settings):
                    on_main(self.accelerator, lambda: checkpoint.save(self._state()))
                    saved_at = progress.seconds
                report(progress)
                if interrupted:
                    raise KeyboardInterrupt
        self._set_weights(self.best)
        return reason

    def steps(self, songs: list[Song]) -> Iterator[list[Batch]]:
        """Each step's batches, from where `progress` stands."""
        settings, progress = self.settings, self.progress
        size = batches_per_step(settings, self.accelerator)
        while True:
            rng = random.Random(f"{settings.seed} {progress.epoch}")
            lessons = epoch_lessons(songs, settings.tasks, settings.plan_share, rng)
            examples = self.learner.make_examples(lessons)
            batches = self.learner.make_batches(examples, settings.batch_tokens, rng)
            progress.epoch_steps = math.ceil(len(batches) / size)
            for start in range(progress.epoch_step * size, len(batches), size):
                yield batches[start : start + size]

    def step(self, batches: list[Batch]) -> None:
        accelerator, progress = self.accelerator, self.progress
        tokens = target_tokens(batches)
        # DDP averages gradients over processes; this turns that into the mean over tokens.
        scale = accelerator.num_processes / tokens
        mine = list(enumerate(batches))[accelerator.process_index :: accelerator.num_processes]
        if not mine:  # an epoch's last step may be short, but every process must join the sum
            mine, scale = [(0, batches[0])], 0.0
        self.loss.train()
        total = torch.zeros((), device=accelerator.device)
        for index, batch in mine:
            torch.manual_seed(
                random.Random(f"{self.settings.seed} {progress.step} {index}").getrandbits(32)
            )
            with nullcontext() if index == mine[-1][0] else accelerator.no_sync(self.loss):
                loss = self.loss(batch) * scale
                accelerator.backward(loss)
            total += loss.detach() / accelerator.num_processes
        norm = accelerator.clip_grad_norm_(self.weights.values(), _MAX_GRADIENT_NORM)
        mean_loss, norms = add_up(accelerator, total.item(), norm.item())
        self._check_finite(mean_loss + norms)

        peak = self.settings.learning_rate
        peak = self.learner.learning_rate if peak is None else peak
        self.optimizer.param_groups[0]["lr"] = peak * progress.learning_rate_share(self.settings)
        self.optimizer.step()
        self.optimizer.zero_grad()
        progress.advance(mean_loss, tokens)

    def _validate(self, batches: list[Batch]) -> None:
        accelerator, progress = self.accelerator, self.progress
        self.loss.eval()
        mine = batches[accelerator.process_index :: accelerator.num_processes]
        with torch.no_grad():  # past DDP, which would wait for a process that has fewer batches
            (total,) = add_up(accelerator, sum(self.learner.loss(batch).item() for batch in mine))
        self._check_finite(total)
        progress.validation_losses[progress.step] = total / target_tokens(batches)
        if progress.best_step == progress.step:
            self.best = {n: w.detach().to("cpu", copy=True) for n, w in self.weights.items()}

    def _check_finite(self, loss: float) -> None:
        if not math.isfinite(loss):
            raise PopNetError(
                f"The loss became {loss} after step {self.progress.step:,}, so training stopped "
                "with its last checkpoint untouched; start again with a lower --learning-rate "
                "and --overwrite."
            )

    def _state(self) -> dict[str, Any]:
        return {
            "progress": asdict(self.progress),
            "weights": {name: weight.detach() for name, weight in self.weights.items()},
            "best": self.best,
            "optimizer": self.optimizer.state_dict(),
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self.progress, self.best = Progress(**state["progress"]), state["best"]
        self._set_weights(state["weights"])
        self.optimizer.load_state_dict(state["optimizer"])

    def _set_weights(self, values: dict[str, torch.Tensor]) -> None:
        with torch.no_grad():
            for name, weight in self.weights.items():
                weight.copy_(values[name])


def batches_per_step(settings: Settings, accelerator: Accelerator) -> int:
    """Rounded up so that no device idles."""
    processes: int = accelerator.num_processes
    return math.ceil(settings.batches_per_step / processes) * processes


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Ctrl-C and SIGTERM set the event, so that the step can end and be saved."""
    interrupt = threading.Event()
    on_main_thread = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if on_main_thread else ()
    previous = {number: signal.signal(number, lambda *_: interrupt.set()) for number in numbers}
    try:
        yield interrupt
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)

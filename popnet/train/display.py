"""What a person sees of a run: a bar, samples, the trackers, the loss curve and the outcome."""

import math
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from accelerate import Accelerator
from tqdm.auto import tqdm

from popnet.errors import PopNetError
from popnet.hub.info import ModelInfo
from popnet.lyricist import Lyricist
from popnet.models.torch_engine import torch_engine
from popnet.request import MAX_TITLE_CHARACTERS
from popnet.song import UNTITLED
from popnet.train.learners import Learner
from popnet.train.progress import Progress
from popnet.train.settings import Settings


class Display:
    def __init__(
        self, accelerator: Accelerator, settings: Settings, sample: Callable[[], str] | None
    ) -> None:
        self.accelerator, self.settings, self.sample = accelerator, settings, sample
        self._has_begun = False
        self.bar = tqdm(
            total=1.0,
            bar_format="Training {percentage:3.0f}%|{bar:20}| {desc}",
            mininterval=1,
            miniters=0,
            disable=not accelerator.is_main_process,
        )

    def __call__(self, progress: Progress) -> None:
        if not self.accelerator.is_main_process:
            return
        losses = {}
        if progress.step and not self._has_begun:
            tqdm.write(f"Resuming from step {progress.step:,}.")
        self._has_begun = True
        if progress.step:
            losses["train_loss"] = progress.train_losses[-1]
            done = min(1.0, max(progress.shares_done(self.settings).values()))
            left = tqdm.format_interval(progress.seconds * (1 - done) / done)
            self.bar.set_description_str(
                f"step {progress.step:,}, loss {np.mean(progress.train_losses[-20:]):.3f}, "
                f"{progress.tokens / progress.seconds:,.0f} tokens/s, {left} left",
                refresh=False,
            )
            self.bar.update(done - self.bar.n)
        if progress.step in progress.validation_losses:
            loss = losses["validation_loss"] = progress.validation_losses[progress.step]
            best = " (the best so far)" if 0 < progress.best_step == progress.step else ""
            tqdm.write(f"Step {progress.step:,}: loss on held-out songs {loss:.3f}{best}")
            if self.sample and progress.step:
                tqdm.write(self.sample())
            sys.stdout.flush()  # a log file should not lag behind the run
        self.accelerator.log(losses, step=progress.step)


def save_loss_curve(progress: Progress, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    window = max(1, progress.step // 50)
    smooth = np.convolve(progress.train_losses, np.ones(window) / window, "valid")
    axes.plot(np.arange(len(smooth)) + (window + 1) / 2, smooth, label="training songs", alpha=0.7)
    held_out = progress.validation_losses
    axes.plot(list(held_out), list(held_out.values()), "o-", label="held-out songs")
    axes.axvline(progress.best_step, color="grey", linestyle=":", label="weights kept")
    axes.set(xlabel="step", ylabel="loss, in nats a token")
    axes.legend()
    figure.savefig(path, dpi=100)


def sampler(
    accelerator: Accelerator, learner: Learner, info: ModelInfo, title: str
) -> Callable[[], str]:

    lyricist = Lyricist(torch_engine(learner.model), learner.make_examples.vocabulary, info)
    task = info.sample_task
    title = title[:MAX_TITLE_CHARACTERS] if any(map(str.isalnum, title)) else UNTITLED

    def sample() -> str:
        try:
            with accelerator.autocast():
                lines = lyricist.write(title, task=task, seed=0, max_tokens=48).lines
        except PopNetError as error:  # a model that has barely started may write no word
            lines = [str(error)]
        return "\n".join([f'  "{title}"', *(f"    {line}" for line in lines[:4])])

    return sample


def outcome(progress: Progress, held_out_songs: int, settings: Settings) -> str:
    before, after = (progress.validation_losses[step] for step in (0, progress.best_step))
    songs = f"{held_out_songs:,} held-out song{'s' * (held_out_songs > 1)}"
    if progress.best_step:
        gain = (
            f"On {songs}, the loss fell from {before:.3f} to {after:.3f} nats a token: "
            f"{1 - after / before:.1%} fewer bits, and perplexity {math.exp(min(before, 50)):,.1f} "
            f"to {math.exp(min(after, 50)):,.1f}."
        )
    else:
        gain = (
            f"Training did not help on {songs} (loss {before:.3f}), so the starting weights stay."
        )
    folder = settings.output if "/" in settings.output else f"./{settings.output}"
    task = "" if "song" in settings.tasks else f" --task {settings.task}"
    command = f'popnet write "Paper Moon Motel" --model {shlex.quote(folder)}{task}'
    return f"{gain}\nThe model and its loss curve are in {folder}. To write with it:\n  {command}"

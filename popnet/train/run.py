"""A training run from its settings to its saved model."""

import hashlib
import json
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import torch
from accelerate import Accelerator

from popnet.errors import PopNetError
from popnet.hub.export import push_model
from popnet.hub.info import ModelInfo
from popnet.hub.saved import FINGERPRINTS, find_model, save_lyric_tokens
from popnet.hub.upload import Repo, check_access
from popnet.hub.weights import save_model
from popnet.locate import data_name, public_name
from popnet.song import Song
from popnet.storage import MANIFEST, atomic_folder, check_replaceable
from popnet.text.fingerprints import Fingerprints
from popnet.train.checkpoint import Checkpoint
from popnet.train.display import Display, outcome, sampler, save_loss_curve
from popnet.train.examples import median_words
from popnet.train.hardware import start_accelerator
from popnet.train.learners import Learner, causal_learner, lstm_learner
from popnet.train.loop import TrainingLoop, batches_per_step
from popnet.train.settings import GPT2Settings, LSTMSettings, Settings
from popnet.train.songs import training_songs
from popnet.train.team import on_main
from popnet.train.token_use import lyric_tokens

# These name places or change how a run is shown and stored, so a resumed run may differ in them.
_INCIDENTAL = (
    "data",
    "column",
    "output",
    "overwrite",
    "push_to",
    "public",
    "checkpoint_minutes",
    "threads",
    "samples",
    "log_with",
)


def train(settings: Settings) -> None:
    output = settings.output_folder
    accelerator = start_accelerator(settings)
    repo = Repo(settings.push_to, public=settings.public) if settings.push_to else None
    if repo:
        on_main(accelerator, partial(check_access, repo))
    songs, held_out = on_main(accelerator, lambda: training_songs(settings))
    settings = replace(settings, batches_per_step=batches_per_step(settings, accelerator))
    checkpoint = Checkpoint(output, _run_id(settings, songs, held_out))
    try:
        if on_main(accelerator, lambda: _claim(output, checkpoint, settings.overwrite)):
            _train(accelerator, settings, songs, held_out, checkpoint)
        else:
            accelerator.print(f"{settings.output} already holds the model that this run makes.")
    finally:
        checkpoint.release()
    accelerator.end_training()
    if repo and accelerator.is_main_process:
        push_model(find_model(output), repo)
        print(f"Pushed to {repo.url}, which is {'public' if repo.public else 'private'}.")


def make_learner(accelerator: Accelerator, settings: Settings, songs: list[Song]) -> Learner:
    torch.manual_seed(settings.seed)
    if isinstance(settings, LSTMSettings):
        return lstm_learner(settings, songs)
    assert isinstance(settings, GPT2Settings)
    return causal_learner(
        settings, songs, accelerator.device, accelerator.mixed_precision == "bf16"
    )


def _claim(output: Path, checkpoint: Checkpoint, overwrite: bool) -> bool:
    """Whether there is training to do."""
    check_replaceable(output, "model")
    checkpoint.claim()
    if overwrite or not (output / MANIFEST).exists():
        return True
    if ModelInfo.load(output).training.get("run_id") != checkpoint.run_id:
        raise PopNetError(
            f"{output} already holds a finished model; choose another --output or add --overwrite."
        )
    checkpoint.load(overwrite=False)  # another run's checkpoint is not ours to discard
    checkpoint.discard()
    return False


def _train(
    accelerator: Accelerator,
    settings: Settings,
    songs: list[Song],
    held_out: list[Song],
    checkpoint: Checkpoint,
) -> None:
    output = settings.output_folder
    learner = make_learner(accelerator, settings, songs)
    inherited_prints = learner.parent.fingerprints() if learner.parent else None
    lengths = {task: median_words(songs, task) for task in settings.tasks}
    plans_lines = settings.header and settings.plan_share > 0
    info = ModelInfo(settings.tasks, settings.prompt_format, lengths, plans_lines)
    loop = TrainingLoop(accelerator, learner, settings)
    precision = "bf16" if accelerator.mixed_precision == "bf16" else "fp32"
    accelerator.print(
        f"Training on {len(songs):,} songs, with {len(held_out):,} held out, "
        f"on {accelerator.num_processes} x {accelerator.device.type} in {precision}."
    )
    recorded = _essentials(settings)
    recorded["base_model"] = public_name(str(recorded["base_model"]))
    accelerator.init_trackers("popnet", {name: str(value) for name, value in recorded.items()})
    sample = sampler(accelerator, learner, info, held_out[0].title) if settings.samples else None
    display = Display(accelerator, settings, sample)
    with display.bar:
        reason = loop.run(songs, held_out, checkpoint, display)

    progress = loop.progress
    record = {
        "run_id": checkpoint.run_id,
        "settings": recorded,
        "data": data_name(settings.data),
        "songs": len(songs),
        "held_out_songs": len(held_out),
        "steps": progress.step,
        "best_step": progress.best_step,
        "tokens": progress.tokens,
        "validation_losses": progress.validation_losses,
    }

    def save() -> None:
        check_replaceable(output, "model")
        with checkpoint.guard_write(output), atomic_folder(output) as folder:
            model = learner.model.half() if settings.save_half else learner.model
            save_model(model, learner.tokenizer, folder)
            if not isinstance(settings, LSTMSettings):
                inherited = learner.parent.lyric_tokens() if learner.parent else None
                save_lyric_tokens(lyric_tokens(songs, learner.make_examples, inherited), folder)
            Fingerprints.of(songs, inherited_prints).save(folder / FINGERPRINTS)
            save_loss_curve(progress, folder / "loss.png")
            replace(info, training=record).save(folder)
        checkpoint.discard()

    on_main(accelerator, save)
    accelerator.print(f"Stopped after {progress.step:,} steps because {reason}.")
    accelerator.print(outcome(progress, len(held_out), settings))


def _run_id(settings: Settings, songs: list[Song], held_out: list[Song]) -> str:
    """The same for two commands that would train the same model."""
    digest = hashlib.sha256(json.dumps(_essentials(settings), sort_keys=True).encode())
    for song in songs + held_out:
        digest.update(json.dumps([song.title, song.artist, song.genre, song.text]).encode())
    return digest.hexdigest()[:16]


def _essentials(settings: Settings) -> dict[str, object]:
    return {name: value for name, value in asdict(settings).items() if name not in _INCIDENTAL}

"""Everything that a recipe or a flag can set, with its default."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from popnet.corpus.splits import HELD_OUT_SHARE
from popnet.errors import PopNetError, require_between, require_one_of
from popnet.models.prompt import PromptFormat
from popnet.request import MAX_SEED
from popnet.song import TASKS, Task


def _setting(default: Any, about: str, allowed: tuple[Any, ...] | None = None) -> Any:
    """`allowed` holds the choices for a text, or the bounds for a number."""
    return field(default=default, metadata={"about": about, "allowed": allowed})


_SHARE, _COUNT, _MINUTES = (0.0, 1.0), (1, 10**9), (0.0, 1e6)


@dataclass(frozen=True, kw_only=True)
class Settings:
    data: tuple[str, ...] = _setting((), "files, folders or Hub ids (default: the sample songs)")
    output: str = _setting("", "the folder for the model")
    overwrite: bool = _setting(False, "replace a finished model, or another run's checkpoint")
    push_to: str = _setting("", "OWNER/NAME: push the finished model to the Hub, privately")
    public: bool = _setting(False, "make that repository public")
    task: str = _setting("all", "what the model learns to write", (*TASKS, "all"))

    column: tuple[str, ...] = _setting((), "FIELD=NAME: which column holds the title or lyrics")
    artists: tuple[str, ...] = _setting((), "keep only these artists; 'paper' is the paper's 75")
    genres: tuple[str, ...] = _setting((), "keep only these genres, or the group 'country-pop'")
    languages: tuple[str, ...] = _setting(("en",), "ISO 639 codes to keep, or 'all'")
    songs_per_artist: int | None = _setting(None, "keep each artist's first N songs", _COUNT)
    validation_share: float = _setting(
        HELD_OUT_SHARE, "songs held out to choose the best weights", _SHARE
    )
    test_share: float = _setting(HELD_OUT_SHARE, "songs held out and never looked at", _SHARE)
    max_validation_songs: int = _setting(100, "validate on at most this many", _COUNT)

    titles: bool = _setting(True, "put the title in the prompt")
    header: bool = _setting(True, "name the task, genre and artist in the prompt")
    references: bool = _setting(True, "refer to a repeated section instead of writing it out")
    plan_share: float = _setting(0.7, "examples whose lines are planned first", _SHARE)

    epochs: int = _setting(6, "passes over the songs, at most", _COUNT)
    max_steps: int | None = _setting(None, "weight updates, at most", _COUNT)
    max_minutes: float | None = _setting(None, "a time budget for training", (0.001, 1e6))
    patience: int = _setting(2, "stop after this many validations with no gain", _COUNT)
    validate_every: int = _setting(250, "steps between validations within an epoch", _COUNT)
    checkpoint_minutes: float = _setting(1.0, "time between checkpoints", _MINUTES)

    learning_rate: float | None = _setting(None, "its peak (default: suits the model)", (0.0, 1e9))
    weight_decay: float = _setting(0.01, "AdamW's", _SHARE)
    dropout: float = _setting(0.0, "the share of activations dropped", (0.0, 0.9))
    batch_tokens: int = _setting(1024, "tokens in one forward pass", (128, 10**6))
    batches_per_step: int = _setting(2, "passes an update, shared among the devices", _COUNT)
    seed: int = _setting(0, "fixes the order of songs and all else that is random", (0, MAX_SEED))

    precision: str = _setting("auto", "bf16 where it is native", ("auto", "bf16", "fp32"))
    threads: int | None = _setting(None, "CPU threads a process (default: all cores)", _COUNT)
    save_half: bool = _setting(False, "store the weights in fp16, at half the size")
    samples: bool = _setting(True, "write a few lines after each validation")
    log_with: tuple[str, ...] = _setting((), "Accelerate trackers, such as tensorboard or wandb")

    def __post_init__(self) -> None:
        for setting in fields(self):
            name, value, allowed = (
                setting.name,
                getattr(self, setting.name),
                setting.metadata["allowed"],
            )
            if value is None and setting.default is None:
                continue
            if allowed and isinstance(allowed[0], str):
                require_one_of(name, value, allowed)
            elif allowed:
                require_between(name, value, *allowed)
            elif not isinstance(value, type(setting.default)):
                kind = {bool: "true or false", str: "text", tuple: "a list"}[type(setting.default)]
                raise PopNetError(f"{name} must be {kind}, not {value!r}.")
        if self.task == "all" and not self.header:
            raise PopNetError("Without a header a model cannot tell tasks apart; set --task.")

    @property
    def output_folder(self) -> Path:
        return Path(self.output).expanduser().resolve()

    @property
    def tasks(self) -> tuple[Task, ...]:
        return tuple(task for task in TASKS if self.task in (task, "all"))

    @property
    def prompt_format(self) -> PromptFormat:
        return PromptFormat(self.titles, self.header, self.references)


@dataclass(frozen=True, kw_only=True)
class GPT2Settings(Settings):
    output: str = _setting("runs/gpt2", "the folder for the model")
    base_model: str = _setting("starter", "'starter', a GPT-2 size, a folder or a Hub id")
    lora: bool = _setting(True, "train a LoRA adapter; --no-lora trains all weights")
    lora_rank: int = _setting(32, "the rank of a new adapter", (1, 1024))
    sampled_softmax: bool = _setting(True, "estimate the loss from a part of the vocabulary")


@dataclass(frozen=True, kw_only=True)
class LSTMSettings(Settings):
    output: str = _setting("runs/lstm", "the folder for the model")
    dropout: float = _setting(0.1, "the share of activations dropped", (0.0, 0.9))
    batch_tokens: int = _setting(4096, "tokens in one forward pass", (128, 10**6))
    batches_per_step: int = _setting(1, "passes an update, shared among the devices", _COUNT)
    base_model: str = _setting("starter", "'starter', or the folder or Hub id of an LSTM")
    from_scratch: bool = _setting(False, "start from random weights, not from the base model")
    vocabulary_size: int = _setting(8192, "of a new model", (257, 10**6))
    embedding_size: int = _setting(384, "of a new model", (2, 10**4))
    hidden_size: int = _setting(768, "of a new model's decoder", (2, 10**4))


ARCHITECTURES: dict[str, type[Settings]] = {"lstm": LSTMSettings, "gpt2": GPT2Settings}

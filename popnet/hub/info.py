"""What a saved model records about itself, in popnet.json."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from popnet.errors import PopNetError
from popnet.models.prompt import PAPER_FORMAT, PAPER_LENGTHS, PromptFormat
from popnet.song import TASKS, Task
from popnet.storage import MANIFEST, read_manifest, write_manifest


@dataclass(frozen=True)
class ModelInfo:
    """The defaults describe a model that PopNet did not train."""

    tasks: tuple[Task, ...] = TASKS
    prompt_format: PromptFormat = PAPER_FORMAT
    # The median length of each task's training text, repeated sections aside.
    median_words: dict[Task, int] = field(default_factory=PAPER_LENGTHS.copy)
    plans_lines: bool = False  # whether it learnt to state a line's count and last word first
    training: dict[str, Any] = field(default_factory=dict)  # settings and losses, for the record

    @property
    def sample_task(self) -> Task:
        return "verse" if "verse" in self.tasks else self.tasks[0]

    def save(self, folder: Path) -> None:
        write_manifest(folder, "model", asdict(self))

    @classmethod
    def load(cls, folder: Path) -> "ModelInfo":
        if not (folder / MANIFEST).exists():
            return cls()
        saved = read_manifest(folder, "model")
        try:
            prompt_format = PromptFormat(**saved["prompt_format"])
            return cls(
                tuple(saved["tasks"]),
                prompt_format,
                saved["median_words"],
                saved["plans_lines"],
                saved["training"],
            )
        except (KeyError, TypeError) as error:
            raise PopNetError(f"{folder / MANIFEST} is damaged: {error!r}.") from error

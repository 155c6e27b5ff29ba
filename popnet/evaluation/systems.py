"""What is evaluated: a model under some options, or a file of another system's lyrics."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from popnet import __version__
from popnet.corpus.drafts import read_draft, read_draft_records
from popnet.errors import NoWordsError, PopNetError
from popnet.evaluation.items import item_seed
from popnet.evaluation.store import Store
from popnet.hub.saved import SavedModel, find_model
from popnet.lyricist import Lyricist
from popnet.request import Options
from popnet.song import Song, Task
from popnet.text.fingerprints import Fingerprints
from popnet.text.words import match_key, split_words

NAMES = {"baseline": "Untuned GPT-2", "gpt2": "Fine-tuned GPT-2", "lstm": "LSTM"}


@dataclass
class ModelSystem:
    name: str
    model: str
    options: Options = field(default_factory=Options)
    loaded: Lyricist | None = None

    @cached_property
    def saved(self) -> SavedModel:
        return (self.loaded and self.loaded.saved) or find_model(self.model)

    @cached_property
    def fingerprints(self) -> Fingerprints | None:
        return self.loaded.fingerprints if self.loaded else self.saved.fingerprints()

    @property
    def lyricist(self) -> Lyricist:
        """Loaded at first use, so that scoring stored drafts converts no model."""
        self.loaded = self.loaded or Lyricist.from_pretrained(self.model)
        return self.loaded

    def record(self) -> dict[str, Any]:
        return {"name": self.name, "weights": self.saved.weights_digest, "options": self.options}

    def text(self, reference: Song, task: Task, seed: int, store: Store) -> str:
        options = self.options | Options(task=task, seed=item_seed(reference, seed))

        def write() -> dict[str, Any]:
            try:
                text = self.lyricist.write(reference.title, **options).text
            except NoWordsError:
                text = ""
            return {"title": reference.title, "system": self.name, "options": options, "text": text}

        key = [__version__, self.saved.weights_digest, reference.title, options]
        return str(store.remember("drafts", key, write)["text"])


@dataclass(frozen=True)
class FileSystem:
    name: str
    lyrics: list[tuple[str, str]]  # each title, and its text

    @classmethod
    def read(cls, path: str) -> "FileSystem":
        records = read_draft_records(path)
        texts = (read_draft(r.lyrics).text if split_words(r.lyrics) else "" for r in records)
        return cls(
            Path(path).name, [(r.title, text) for r, text in zip(records, texts, strict=True)]
        )

    def record(self) -> dict[str, Any]:
        return {"name": self.name, "texts": len(self.lyrics)}

    def titles(self) -> set[str]:
        return {match_key(title) for title, _ in self.lyrics}

    def texts(self, references: Sequence[Song]) -> list[str]:
        """Matched by title. A reference that the file has nothing for counts as a blank."""
        waiting: dict[str, deque[str]] = defaultdict(deque)
        for title, text in self.lyrics:
            waiting[match_key(title)].append(text)
        queues = [waiting[match_key(reference.title)] for reference in references]
        if not any(queues):
            raise PopNetError(f"None of the titles in {self.name} is that of a held-out song.")
        for queue in queues:
            queue.extend([] if queue else [""])
        return [queue.popleft() if len(queue) > 1 else queue[0] for queue in queues]

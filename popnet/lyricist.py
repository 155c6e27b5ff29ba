"""The public object: a loaded model that writes lyrics."""

import os
import secrets
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict, Unpack

from popnet.decoding.beam import beam_search
from popnet.decoding.candidate import Candidate, TokenKinds
from popnet.decoding.context import SlidingContext
from popnet.decoding.draft import Draft, read_model_text
from popnet.decoding.sampling import sample
from popnet.decoding.settings import Decoding, preset_decoding
from popnet.errors import PopNetError, require_between, require_one_of
from popnet.hub.engines import open_engine
from popnet.hub.info import ModelInfo
from popnet.hub.saved import SavedModel, find_model
from popnet.models.engine import Engine
from popnet.models.prompt import Prompt
from popnet.models.vocabulary import Vocabulary
from popnet.song import TASKS, Task

MAX_TITLE_CHARACTERS = 120
MAX_DRAFTS = 16
MAX_SEED = 2**32 - 1


class Options(TypedDict, total=False):
    """The keywords of `write`, which docs/writing.md explains. None means the default."""

    task: Task | None
    seed: int | None
    genre: str | None
    artist: str | None
    preset: str | None
    temperature: float | None
    top_k: int | None
    top_p: float | None
    repetition_penalty: float | None
    beams: int | None
    min_tokens: int | None
    max_tokens: int | None


@dataclass(frozen=True)
class _Request:
    prompt: Prompt
    task: Task
    seed: int
    decoding: Decoding


class Lyricist:
    """Read-only once loaded: threads may share one, and each call has its own random numbers."""

    def __init__(
        self,
        engine: Engine,
        vocabulary: Vocabulary,
        info: ModelInfo,
        saved: SavedModel | None = None,
    ) -> None:
        self._engine, self._vocabulary, self._info, self._saved = engine, vocabulary, info, saved
        self._kinds = TokenKinds(vocabulary)

    @classmethod
    def from_pretrained(
        cls,
        model: str | os.PathLike[str] = "gpt2",
        *,
        revision: str | None = None,
        device: str | None = None,
    ) -> "Lyricist":
        """Loads "gpt2", "lstm", "baseline", a folder or a Hub id.

        Naming a `device` ("cpu", "cuda", "mps") runs the model there in torch, unquantised.
        """
        saved = find_model(model, revision)
        return cls(open_engine(saved, device), saved.vocabulary(), saved.info, saved)

    @property
    def tasks(self) -> tuple[Task, ...]:
        return self._info.tasks

    def write(self, title: str, **options: Unpack[Options]) -> Draft:
        return self.write_many(title, 1, **options)[0]

    def write_many(self, title: str, count: int, **options: Unpack[Options]) -> list[Draft]:
        """Several drafts as one batch, in far less time than one after another."""
        require_between("count", count, 1, MAX_DRAFTS)
        request = self._request(title, options)
        (candidates,) = deque(self._decode(request, count), maxlen=1)
        return [self._draft(request, candidate, row) for row, candidate in enumerate(candidates)]

    def stream(self, title: str, **options: Unpack[Options]) -> Iterator[Draft]:
        """The draft so far, after each token. The last is what `write` returns."""
        request = self._request(title, options)
        return (self._draft(request, candidate) for (candidate,) in self._decode(request, 1))

    def searches(self, **options: Unpack[Options]) -> bool:
        """Whether these options mean beam search, whose stream may take back what it showed."""
        return self._request("Untitled", options).decoding.beams > 0

    def save_pretrained(self, folder: str | os.PathLike[str]) -> None:
        """With any adapter merged in, so that plain transformers loads it."""
        from popnet.hub.weights import export_model

        if self._saved is None:
            raise PopNetError("Only a lyricist from `from_pretrained` can be saved.")
        export_model(self._saved, Path(folder))

    def _request(self, title: str, options: Options) -> _Request:
        for name in options:
            require_one_of("option", name, Options.__annotations__)
        given: dict[str, Any] = {
            name: value for name, value in options.items() if value is not None
        }
        task, seed = given.pop("task", "song"), given.pop("seed", secrets.randbelow(10**6))
        require_one_of("task", task, TASKS)
        require_between("seed", seed, 0, MAX_SEED)
        if task not in self.tasks:
            raise PopNetError(f"This model learnt only the {self.tasks[0]} task, not {task}.")

        title = check_title(title)
        genre, artist = (_checked_name(key, given.pop(key, "")) for key in ("genre", "artist"))
        if (genre or artist) and not self._info.prompt_format.header:
            raise PopNetError("This model was not trained with genres or artists.")

        preset = given.pop("preset", "default")
        base = preset_decoding(preset, task, self._engine.seq2seq, self._info.median_words[task])
        prompt = Prompt(title, task, genre.lower(), artist)
        return _Request(prompt, task, seed, base.changed(given))

    def _decode(self, request: _Request, count: int) -> Iterator[list[Candidate]]:
        engine, prompt = self._engine, request.prompt
        if request.decoding.beams and count > 1:
            raise PopNetError("Beam search finds one draft; sample to get several.")
        source = self._vocabulary.encode(self._info.prompt_format.source(prompt, engine.seq2seq))
        if 2 * len(source) > engine.context_tokens:
            raise PopNetError("The title, genre and artist are too long for this model's context.")
        cursor = engine.start(source, name_tokens(prompt, self._vocabulary))
        context = SlidingContext(cursor, engine.context_tokens - len(source))
        first = Candidate(self._kinds, request.task, request.decoding, source)
        if request.decoding.beams:
            return beam_search(context, first)
        return sample(context, first, count, request.seed)

    def _draft(self, request: _Request, candidate: Candidate, row: int = 0) -> Draft:
        text = self._vocabulary.decode(candidate.tokens)
        sections = read_model_text(text, cut_off=candidate.done and not candidate.ended)
        if candidate.done and not sections:
            raise PopNetError("The model wrote no words; try another seed or more tokens.")
        prompt = request.prompt
        return Draft(
            prompt.title,
            sections,
            prompt.artist,
            prompt.genre,
            task=request.task,
            seed=request.seed + row,
        )


def name_tokens(prompt: Prompt, vocabulary: Vocabulary) -> list[int]:
    """The title's and the artist's words as a lyric may spell them, in a line or at its start."""
    words = f"{prompt.title} {prompt.artist}".split()
    spellings = [spelling for word in words for spelling in (word, word.lower(), word.title())]
    return vocabulary.encode(" ".join(["", *spellings]) + "\n".join(["", *spellings]))


def check_title(title: str) -> str:
    if checked := _checked_name("title", title):
        return checked
    raise PopNetError("The title is empty; give the song a name.")


def _checked_name(what: str, value: object) -> str:
    if not isinstance(value, str):
        raise PopNetError(f"The {what} must be text, not {type(value).__name__}.")
    if len(value.strip()) > MAX_TITLE_CHARACTERS:
        raise PopNetError(
            f"The {what} has {len(value):,} characters; the limit is {MAX_TITLE_CHARACTERS}."
        )
    return "".join(c for c in " ".join(value.split()) if c.isprintable() or c == "\u200d").strip()

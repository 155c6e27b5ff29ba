"""The public object: a loaded model that writes lyrics."""

import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Unpack

from popnet.composing.borrowing import Numbers, chosen_lines, reopen
from popnet.decoding.draft import Draft
from popnet.errors import PopNetError, require_between
from popnet.hub.engines import open_engine
from popnet.hub.info import ModelInfo
from popnet.hub.saved import SavedModel, find_model
from popnet.models.engine import Engine
from popnet.models.vocabulary import Vocabulary
from popnet.request import Options, Request, read_request
from popnet.song import UNTITLED, Song, Task, require_song
from popnet.text.banned import BannedWords, is_slur
from popnet.text.copies import NO_FINGERPRINTS, copied_passages, distinct_texts
from popnet.text.fingerprints import Fingerprints
from popnet.text.syllables import count_syllables
from popnet.text.words import split_words
from popnet.writer import Writer

MAX_DRAFTS = 16
NOT_FOR_REWRITING = ("task", "form", "rhyme", "syllables", "tune", "start", "preset")


class Lyricist:
    """Read-only once loaded: threads may share one, and each call has its own random numbers."""

    def __init__(
        self,
        engine: Engine,
        vocabulary: Vocabulary,
        info: ModelInfo,
        saved: SavedModel | None = None,
    ) -> None:
        self._info, self.saved, self._seq2seq = info, saved, engine.seq2seq
        self.fingerprints: Fingerprints | None = saved.fingerprints() if saved else None
        self._writer = Writer(engine, vocabulary, info, self.fingerprints)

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
        """Drafts from consecutive seeds. Plain decoding writes them as one batch."""
        require_between("count", count, 1, MAX_DRAFTS)
        return self._writer.batch(self._request(title, options), count)

    def stream(self, title: str, **options: Unpack[Options]) -> Iterator[Draft]:
        """The draft so far, after each line or plain token. The last is what `write` returns."""
        return self._writer.drafts(self._request(title, options))

    def rewrite(
        self,
        song: Song,
        *,
        sections: Numbers = None,
        lines: Numbers = None,
        keep: Numbers = None,
        **options: Unpack[Options],
    ) -> Draft:
        """New words for these `sections` and `lines`, or for all, but not for those to `keep`.

        Numbers count from 1, through `song.sections` and `song.lines`. A new line keeps the old
        one's count and rhyme, and takes its place wherever it is sung.
        """
        return deque(self.stream_rewrite(song, sections, lines, keep, options), maxlen=1)[0]

    def stream_rewrite(
        self,
        song: Song,
        sections: Numbers,
        lines: Numbers,
        keep: Numbers,
        options: Options,
    ) -> Iterator[Draft]:
        request = self._rewriting(song, options)
        chosen = chosen_lines(song.sections, sections, lines, keep)
        blueprint = reopen(song.sections, chosen, request.brief.near, _singable(request))
        return self._writer.compose(request, blueprint)

    def alternatives(
        self, song: Song, line: int, count: int = 5, **options: Unpack[Options]
    ) -> list[str]:
        """Other wordings of a line, best first, that fit its neighbours, count and rhyme."""
        require_between("count", count, 1, MAX_DRAFTS)
        request = self._rewriting(song, options)
        chosen = chosen_lines(song.sections, (), [line], ())
        # A hook keeps the title, if that leaves room to say something else.
        spare = count_syllables(song.lines[line - 1]) - count_syllables(song.title)
        blueprint = reopen(
            song.sections, chosen, request.brief.near, _singable(request) * (spare > 2)
        )
        return self._writer.composer(request, blueprint).best_lines(blueprint.sung[line - 1], count)

    def check(self, song: Song) -> list[str]:
        """The passages of a song that the model's training lyrics hold too."""
        if self.fingerprints is None:
            raise PopNetError(NO_FINGERPRINTS)
        require_song(song)
        lines = song.lines
        return distinct_texts(lines, copied_passages(lines, self.fingerprints))

    def searches(self, **options: Unpack[Options]) -> bool:
        """Whether these options mean beam search, whose stream may take back what it showed."""
        return self._request(UNTITLED, options).decoding.beams > 0

    def save_pretrained(self, folder: str | os.PathLike[str]) -> None:
        """With any adapter merged in, so that plain transformers loads it."""
        from popnet.hub.export import export_model

        export_model(self._source(), Path(folder).expanduser())

    def push_to_hub(self, repo_id: str, *, public: bool = False) -> str:
        """Pushes what `save_pretrained` writes, and returns its address."""
        from popnet.hub.export import push_model
        from popnet.hub.upload import Repo

        repo = Repo(repo_id, public=public)
        push_model(self._source(), repo)
        return repo.url

    def _source(self) -> SavedModel:
        if self.saved is None:
            raise PopNetError("Only a lyricist from `from_pretrained` can be saved.")
        return self.saved

    def _request(self, title: str, options: Options) -> Request:
        return read_request(title, options, self._info, self._seq2seq)

    def _rewriting(self, song: Song, options: Options) -> Request:
        require_song(song)
        if unfit := [name for name in NOT_FOR_REWRITING if options.get(name) is not None]:
            raise PopNetError(f"A rewrite keeps the song's shape, so it takes no {unfit[0]}.")
        is_stanza = len(song.sections) == 1 and not song.sections[0].label
        task: Task = "verse" if is_stanza else "song"
        inherited = Options(task=task if task in self.tasks else self.tasks[0], preset="default")
        if self._info.prompt_format.header:
            inherited["genre"] = options.get("genre") or song.genre
            inherited["artist"] = options.get("artist") or song.artist
        return self._request(song.title, options | inherited)


def _singable(request: Request) -> str:
    """The title, unless a rewrite may not sing it."""
    words = split_words(request.prompt.title)
    barred = BannedWords(request.avoid).avoided_in(words) or any(map(is_slur, words))
    return "" if barred else request.prompt.title

"""The public object: a loaded model that writes lyrics."""

import os
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Unpack

import numpy as np

from popnet.composing.associations import title_associations
from popnet.composing.blueprint import Blueprint
from popnet.composing.borrowing import Numbers, chosen_lines, fit_tune, reopen
from popnet.composing.composer import Composer
from popnet.composing.hook import place_hook
from popnet.composing.lexicon import Lexicon
from popnet.composing.page import Page
from popnet.composing.planning import plan
from popnet.composing.start import begin_with
from popnet.composing.taste import Taste
from popnet.composing.tries import Tries
from popnet.decoding.beam import beam_search
from popnet.decoding.candidate import Candidate, TokenKinds
from popnet.decoding.context import SlidingContext
from popnet.decoding.draft import Draft, read_model_text
from popnet.decoding.guard import Guard
from popnet.decoding.sampling import sample
from popnet.errors import NoWordsError, PopNetError, require_between
from popnet.hub.engines import open_engine
from popnet.hub.info import ModelInfo
from popnet.hub.saved import SavedModel, find_model
from popnet.models.engine import Cursor, Engine, Logits
from popnet.models.prompt import Prompt, line_plan
from popnet.models.vocabulary import Vocabulary
from popnet.request import Options, Request, read_request
from popnet.song import Section, Song, Task, require_song
from popnet.text.banned import BannedWords, is_slur
from popnet.text.copies import NO_FINGERPRINTS, copied_passages, passage_text
from popnet.text.fingerprints import Fingerprints
from popnet.text.syllables import count_syllables
from popnet.text.words import split_words

MAX_DRAFTS = 16
_NOT_FOR_REWRITING = ("task", "form", "rhyme", "syllables", "tune", "start", "preset")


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
        self.fingerprints: Fingerprints | None = saved.fingerprints() if saved else None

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
        request = self._request(title, options)
        if request.by_lines:
            requests = (replace(request, seed=request.seed + row) for row in range(count))
            return [deque(self._compose(r, _plan(r)), maxlen=1)[0] for r in requests]
        seeds = range(request.seed, request.seed + count)
        (candidates,) = deque(self._decode(request, seeds), maxlen=1)
        return [
            self._read(replace(request, seed=seed), candidate)
            for seed, candidate in zip(seeds, candidates, strict=True)
        ]

    def stream(self, title: str, **options: Unpack[Options]) -> Iterator[Draft]:
        """The draft so far, after each line or plain token. The last is what `write` returns."""
        request = self._request(title, options)
        if request.by_lines:
            return self._compose(request, _plan(request))
        return (self._read(request, only) for (only,) in self._decode(request, [request.seed]))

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
        return self._compose(request, blueprint)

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
        return self._composer(request, blueprint).best_lines(blueprint.sung[line - 1], count)

    def check(self, song: Song) -> list[str]:
        """The passages of a song that the model's training lyrics hold too."""
        if self.fingerprints is None:
            raise PopNetError(NO_FINGERPRINTS)
        require_song(song)
        passages = copied_passages(song.lines, self.fingerprints)
        return list(dict.fromkeys(passage_text(song.lines, passage) for passage in passages))

    def searches(self, **options: Unpack[Options]) -> bool:
        """Whether these options mean beam search, whose stream may take back what it showed."""
        return self._request("Untitled", options).decoding.beams > 0

    def save_pretrained(self, folder: str | os.PathLike[str]) -> None:
        """With any adapter merged in, so that plain transformers loads it."""
        from popnet.hub.weights import export_model

        if self._saved is None:
            raise PopNetError("Only a lyricist from `from_pretrained` can be saved.")
        export_model(self._saved, Path(folder))

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._kinds)

    def _request(self, title: str, options: Options) -> Request:
        return read_request(title, options, self._info, self._engine.seq2seq)

    def _rewriting(self, song: Song, options: Options) -> Request:
        require_song(song)
        if unfit := [name for name in _NOT_FOR_REWRITING if options.get(name) is not None]:
            raise PopNetError(f"A rewrite keeps the song's shape, so it takes no {unfit[0]}.")
        is_stanza = len(song.sections) == 1 and not song.sections[0].label
        task: Task = "verse" if is_stanza else "song"
        inherited = Options(task=task if task in self.tasks else self.tasks[0], preset="default")
        if self._info.prompt_format.header:
            inherited["genre"] = options.get("genre") or song.genre
            inherited["artist"] = options.get("artist") or song.artist
        return self._request(song.title, options | inherited)

    def _start(self, prompt: Prompt) -> tuple[Cursor, list[int]]:
        engine = self._engine
        source = self._vocabulary.encode(self._info.prompt_format.source(prompt, engine.seq2seq))
        if 2 * len(source) > engine.context_tokens:
            raise PopNetError("The title, genre and artist are too long for this model's context.")
        writable = name_tokens(f"{prompt.title} {prompt.artist}", self._vocabulary)
        return engine.start(source, writable), source

    def _guard(self, request: Request, own_texts: list[str]) -> Guard:
        fingerprints = None if request.allow_copies else self.fingerprints
        return Guard(BannedWords(request.avoid, request.profanity), fingerprints, own_texts)

    def _decode(self, request: Request, seeds: Collection[int]) -> Iterator[list[Candidate]]:
        if request.decoding.beams and len(seeds) > 1:
            raise PopNetError("Beam search finds one draft; sample to get several.")
        cursor, source = self._start(request.prompt)
        context = SlidingContext(cursor, self._engine.context_tokens - len(source))
        guard = self._guard(request, [request.prompt.title])
        first = Candidate(self._kinds, request.task, request.decoding, source, guard)
        if request.decoding.beams:
            return beam_search(context, first)
        candidates = [first.fork() for _ in seeds]
        rngs = [np.random.default_rng(seed) for seed in seeds]
        return (candidates for _ in sample(context, candidates, rngs))

    def _read(self, request: Request, candidate: Candidate) -> Draft:
        text = self._vocabulary.decode(candidate.tokens)
        sections = read_model_text(text, cut_off=candidate.done and not candidate.ended)
        if candidate.done and not sections:
            raise NoWordsError("The model wrote no words; try another seed or more tokens.")
        return _draft(request, sections)

    def _compose(self, request: Request, blueprint: Blueprint) -> Iterator[Draft]:
        composer = self._composer(request, blueprint)

        def drafts() -> Iterator[Draft]:
            for _ in composer.compose():
                yield _draft(request, tuple(s for s in blueprint.sections() if s.lines))
            yield _draft(request, blueprint.sections(), blueprint.missed())

        return drafts()

    def _composer(self, request: Request, blueprint: Blueprint) -> Composer:
        prompt, plans = request.prompt, self._info.plans_lines
        own_texts = [prompt.title, *blueprint.own_texts()]

        @cache
        def page(plan: bool) -> Page:
            cursor, source = self._start(replace(prompt, plan=plan))
            room = self._engine.context_tokens - len(source)
            return Page(cursor, self._vocabulary, self._info.prompt_format, plan, room)

        def last_words(title: str) -> Logits:
            probe = f" [Chorus]\n{line_plan(8)}" if plans else " It's all about"
            other = self._start(replace(prompt, title=title, task="song", plan=plans))[0]
            other.feed([self._vocabulary.encode(probe)])
            return np.array(other.logits[0, : len(self._kinds.texts)])

        associations = title_associations(prompt.title, last_words)
        own_words = set(split_words(" ".join(own_texts)))
        tries = Tries(
            blueprint,
            page(False),
            partial(page, True) if plans else None,
            request.decoding,
            self._guard(request, own_texts),
            Taste(self._lexicon, self.fingerprints, associations, own_words),
            request.candidates,
            np.random.default_rng([request.seed, *prompt.title.encode()]),
        )
        return Composer(tries)


def _plan(request: Request) -> Blueprint:
    title = request.prompt.title
    if request.tune:
        blueprint = fit_tune(request.tune, request.brief.near)
        begin_with(blueprint, request.start)
    else:
        # With the title in the seed, one seed does not give every title the same form.
        rng = np.random.default_rng([request.seed, *title.encode(), 0, 1])
        blueprint = plan(request.task, request.brief, request.start, rng)
    avoided = BannedWords(request.avoid).avoided_in(split_words(title))
    if avoided and request.task == "song":
        raise PopNetError(f"A song sings its title, so this one cannot avoid {avoided!r}.")
    if request.task != "verse" and not avoided:
        place_hook(blueprint, title, required=request.task == "song")
    return blueprint


def _singable(request: Request) -> str:
    """The title, unless a rewrite may not sing it."""
    words = split_words(request.prompt.title)
    barred = BannedWords(request.avoid).avoided_in(words) or any(map(is_slur, words))
    return "" if barred else request.prompt.title


def _draft(request: Request, sections: tuple[Section, ...], missed: tuple[str, ...] = ()) -> Draft:
    prompt = request.prompt
    return Draft(
        prompt.title,
        sections,
        prompt.artist,
        prompt.genre,
        task=request.task,
        seed=request.seed,
        missed=missed,
    )


def name_tokens(names: str, vocabulary: Vocabulary) -> list[int]:
    """Each word as a lyric may spell it, in a line or at its start."""
    spellings = [case for word in names.split() for case in (word, word.lower(), word.title())]
    return vocabulary.encode(" ".join(["", *spellings]) + "\n".join(["", *spellings]))

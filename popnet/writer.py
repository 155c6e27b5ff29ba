"""Carry out a checked request with a loaded model: line by line, or token by token."""

from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache, cached_property, partial

import numpy as np

from popnet.composing.associations import title_associations
from popnet.composing.blueprint import Blueprint
from popnet.composing.borrowing import fit_tune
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
from popnet.errors import NoWordsError, PopNetError
from popnet.hub.info import ModelInfo
from popnet.models.engine import Cursor, Engine, Logits
from popnet.models.prompt import Prompt, line_plan
from popnet.models.vocabulary import Vocabulary
from popnet.request import Request
from popnet.song import Section
from popnet.text.banned import BannedWords
from popnet.text.fingerprints import Fingerprints
from popnet.text.words import split_words


class Writer:
    def __init__(
        self,
        engine: Engine,
        vocabulary: Vocabulary,
        info: ModelInfo,
        fingerprints: Fingerprints | None,
    ) -> None:
        self._engine, self._vocabulary, self._info = engine, vocabulary, info
        self._fingerprints, self._kinds = fingerprints, TokenKinds(vocabulary)

    def drafts(self, request: Request) -> Iterator[Draft]:
        """The draft so far, after each line or each token."""
        if request.by_lines:
            return self.compose(request, _plan(request))
        return (self._read(request, only) for (only,) in self._decode(request, [request.seed]))

    def batch(self, request: Request, count: int) -> list[Draft]:
        """From consecutive seeds."""
        requests = [replace(request, seed=request.seed + row) for row in range(count)]
        if request.by_lines:
            return [deque(self.drafts(each), maxlen=1)[0] for each in requests]
        (candidates,) = deque(self._decode(request, [each.seed for each in requests]), maxlen=1)
        return list(map(self._read, requests, candidates))

    def compose(self, request: Request, blueprint: Blueprint) -> Iterator[Draft]:
        composer = self.composer(request, blueprint)

        def drafts() -> Iterator[Draft]:
            for _ in composer.compose():
                yield _draft(request, tuple(s for s in blueprint.sections() if s.lines))
            yield _draft(request, blueprint.sections(), blueprint.missed())

        return drafts()

    def composer(self, request: Request, blueprint: Blueprint) -> Composer:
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
            Taste(self._lexicon, self._fingerprints, associations, own_words),
            request.candidates,
            np.random.default_rng([request.seed, *prompt.title.encode()]),
        )
        return Composer(tries)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._kinds)

    def _start(self, prompt: Prompt) -> tuple[Cursor, list[int]]:
        engine = self._engine
        source = self._vocabulary.encode(self._info.prompt_format.source(prompt, engine.seq2seq))
        if 2 * len(source) > engine.context_tokens:
            raise PopNetError("The title, genre and artist are too long for this model's context.")
        writable = name_tokens(f"{prompt.title} {prompt.artist}", self._vocabulary)
        return engine.start(source, writable), source

    def _guard(self, request: Request, own_texts: list[str]) -> Guard:
        fingerprints = None if request.allow_copies else self._fingerprints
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

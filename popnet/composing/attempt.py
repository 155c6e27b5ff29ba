"""One try at one line, held to its count and its rhyme a token at a time."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from popnet.composing.blueprint import PHRASE_WORDS
from popnet.composing.endings import Endings
from popnet.composing.freshness import Freshness
from popnet.composing.lexicon import Lexicon, Mask
from popnet.composing.reading import Reading, nats, softmax
from popnet.decoding.guard import Guard
from popnet.decoding.sampling import best_indices, draw
from popnet.decoding.settings import Decoding
from popnet.text.pronunciation import in_dictionary, spoken_words
from popnet.text.syllables import word_syllables
from popnet.text.words import split_words

_MAX_WORD_SYLLABLES = 5
# A comma is so easy to predict that "Oh, please, oh, help" would pass for a fluent line.
_MAX_COMMAS = 2
_SPARE_TOKENS = 100  # to fall back on, where the likeliest are not allowed
_MAX_TOKENS_A_SYLLABLE = 2  # "owwww" can go on for ever, and its whole batch would wait
_TACKED_ON = re.compile(r"[,.?!] [\w']+\W*$")  # "…, yeah": how a model pads a line or fakes a rhyme
# One mark after a word, or an apostrophe for what is dropped: 'cause, lovin', ol'.
_PUNCTUATION = re.compile(r"(?:\w'?[,.?!]|(?:^| )'|(?:in|ol|gon)',?)$")


@dataclass(frozen=True)
class Goal:
    """What all tries at a line share."""

    lexicon: Lexicon
    decoding: Decoding
    guard: Guard
    before: list[str]  # the words sung just ahead of it
    fewest: int  # syllables
    most: int
    endings: Endings
    max_tokens: int
    tilt: NDArray[np.float32]  # added to the logits
    freshness: Freshness
    phrases: set[tuple[str, ...]]  # which it may not repeat


@dataclass(frozen=True)
class Script:
    """What a try is made to write."""

    plan: list[int]
    opening: list[int]
    closing: list[int]
    closing_syllables: int = 0
    spaced: bool = True  # whether the line's first token starts with a space


class Attempt:
    """A row for the sampling loop. Its reading is under the page that it is written from."""

    def __init__(self, goal: Goal, script: Script) -> None:
        self.goal, self.script = goal, script
        self.tokens: list[int] = []
        self.text = ""
        self.reading = Reading()
        self.finished = self.failed = False
        self._closing = script.closing
        self._syllables = self._given_words = self._commas = 0
        self._words: list[str] = []
        self._recite(script.plan + script.opening)

    @property
    def done(self) -> bool:
        return self.failed or self.finished

    def step(self, logits: NDArray[np.float32], rng: np.random.Generator) -> None:
        logits = logits[: len(self.goal.lexicon.texts)]
        rambles = len(self.reading.tokens) > _MAX_TOKENS_A_SYLLABLE * (self.goal.most + 1)
        if rambles:
            self.failed = True
        else:
            self._choose(logits, rng)

    def _recite(self, tokens: list[int]) -> None:
        self._add(tokens)
        self._given_words = len(self._words)

    def _choose(self, logits: NDArray[np.float32], rng: np.random.Generator) -> None:
        goal, chances = self.goal, softmax(logits)
        # Plus or minus infinity, by arithmetic: selecting with a mask takes five times as long.
        ceilings = (self._open_tokens() - np.float32(0.5)) * np.float32(np.inf)
        scores = np.minimum(logits + goal.tilt, ceilings)
        tokens = best_indices(scores, (goal.decoding.top_k or len(scores)) + _SPARE_TOKENS)
        scores = scores[tokens] + goal.freshness.lifts(tokens, self._words, goal.before)
        place = draw(scores, goal.decoding, lambda place: self._allows(tokens[place]), rng)
        if place is None:
            self.failed = True
            return
        token = int(tokens[place])
        if goal.lexicon.stops[token]:
            self.text += goal.lexicon.texts[token].strip()
            self.reading.end = nats(chances[goal.lexicon.stops].sum())
            self.finished = True
            return
        self.reading.tokens.append(nats(chances[token]))
        if token in self._closers():
            self._recite(self._closing)
            self._closing = []
        else:
            self._commas += "," in goal.lexicon.texts[token]
            self._add([token])

    def _open_tokens(self) -> Mask:
        """All that the vocabulary's index can rule out; `_allows` judges the rest."""
        goal, lexicon = self.goal, self.goal.lexicon
        left = goal.most - self._syllables - self.script.closing_syllables * bool(self._closing)
        # A word must leave room for the shortest ending, unless it is one.
        spare = left - (0 if self._closing else goal.endings.shortest)
        if self.script.closing and not self._closing:
            return lexicon.stops
        allowed: Mask
        if spare > 0:
            allowed = lexicon.lyrical & (lexicon.syllables <= spare)
        elif self._closing:
            allowed = lexicon.lyrical & ~lexicon.is_word  # a comma, before the title
        else:
            is_whole = not self._words or in_dictionary(self._words[-1])
            allowed = lexicon.clitics if is_whole else lexicon.lyrical & ~lexicon.opens_word
        if not self._closing and spare < _MAX_WORD_SYLLABLES:
            allowed = allowed | (goal.endings.tokens & (lexicon.syllables <= left))
        if not self.text and (self.script.spaced or spare > 0):
            allowed = allowed & (lexicon.opens_word == self.script.spaced)
        elif self._may_end():
            allowed = allowed | lexicon.stops
        if closers := self._closers():
            allowed = allowed.copy()
            allowed[closers] = True
        return allowed

    def _closers(self) -> list[int]:
        """The title's first token, once it would bring the line to its count."""
        total = self._syllables + self.script.closing_syllables
        ready = self._closing and self.text and self.goal.fewest <= total <= self.goal.most
        return self._closing[:1] if ready else []

    def _may_end(self) -> bool:
        return (
            bool(self._words)
            and not self._closing
            and self._syllables >= self.goal.fewest
            and (self._given_words == len(self._words) or self._ends_well(self.text))
        )

    def _ends_well(self, text: str) -> bool:
        return self.goal.endings.hold(split_words(text)[-1]) and not _TACKED_ON.search(text)

    def _allows(self, token: int) -> bool:
        goal, lexicon = self.goal, self.goal.lexicon
        piece = lexicon.texts[token]
        if self.reading.tokens and f" {self.text}".endswith(" '") and not piece[:1].isalpha():
            return False
        if lexicon.is_break[token] or token in self._closers():
            return True
        if not lexicon.is_word[token]:
            commas = self._commas + ("," in piece)
            return commas <= _MAX_COMMAS and bool(_PUNCTUATION.search(self.text[-4:] + piece))
        if piece[0] != " " and self.text and not re.search(r"(?:\w| '|^')$", self.text):
            return False
        words = split_words(self.text + piece)
        if len(words) == self._given_words:  # it would change the user's last word
            return False
        count = _syllables(spoken_words(self.text + piece))
        if self._closing:
            fits = count + self.script.closing_syllables <= goal.most
        else:
            ends = goal.fewest <= count <= goal.most and self._ends_well(self.text + piece)
            fits = ends or count + goal.endings.shortest <= goal.most
        return fits and not self._repeats(words) and goal.guard.allows(goal.before + words)

    def _repeats(self, words: list[str]) -> bool:
        """Saying a thing twice is a model's cheapest way to fill a line. Only the hook may."""
        if words[-2:-1] == words[-1:]:
            return (self._given_words, len(words)) != (1, 2)
        own = words[self._given_words :]
        lengths = range(2, min(len(words), PHRASE_WORDS) + 1)
        tails = (tuple(words[-length:]) for length in lengths)
        return own[-2:] in map(list, pairwise(own[:-1])) or not self.goal.phrases.isdisjoint(tails)

    def _add(self, tokens: list[int]) -> None:
        self.tokens += tokens
        self.failed |= len(self.tokens) >= self.goal.max_tokens
        self.text = self.goal.lexicon.vocabulary.decode(self.tokens[len(self.script.plan) :])
        self._words = split_words(self.text)
        self._syllables = _syllables(spoken_words(self.text))


def _syllables(words: list[str]) -> int:
    return sum(map(word_syllables, words))

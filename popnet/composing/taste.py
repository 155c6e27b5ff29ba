"""Which of several lines is best: fluent, to the point, fresh, and good to the ear."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from popnet.composing.blueprint import USUAL_SYLLABLES, Blueprint, Slot
from popnet.composing.freshness import Freshness, echo_tokens
from popnet.composing.lexicon import Lexicon
from popnet.composing.reading import Reading
from popnet.text.fingerprints import Fingerprints
from popnet.text.pronunciation import in_dictionary
from popnet.text.rhyme import last_word, rhymes
from popnet.text.syllables import count_syllables
from popnet.text.words import split_words

_RECENT_LINES = 4
_ENOUGH_RHYMES = 8
FUNCTION_TOKENS = 800  # BPE numbers its tokens by frequency, so "the" and "you" come first


@dataclass(frozen=True)
class Weights:
    """Set on validation titles, by reading the songs and by measuring them against real ones."""

    # A line loses this much for each unit of:
    surprise: float = 1.0  # mean nats a token, above `easy_nats`
    stumble: float = 0.3  # nats of its least likely token, above `stumble_nats`
    forced: float = 0.3  # nats of its last token, above `forced_nats`
    cut_off: float = 0.6  # nats of its line break
    following: float = 0.15  # nats of the next line, where that is fixed
    stock: float = 0.5  # the mean log of how many training songs hold each of its word pairs
    repeat: float = 4.0  # the share of its word pairs that the song already has
    stutter: float = 0.5  # words that it says twice
    same_start: float = 0.3  # recent lines with its first word, and any with its first two
    unknown: float = 2.0  # words that no dictionary has
    misshapen: float = 0.1  # syllables more or fewer than the line that it answers
    bare_hook: float = 0.7  # a hook that is the title alone, which risks nothing
    # And it gains:
    relevance: float = 0.1  # the nats by which the title favours its most telling new word
    rhyme: float = 0.9  # any rhyme, where one is planned
    perfect: float = 0.85  # a perfect rhyme, or a last word that has plenty of them

    care: float = 1.25  # how much more fluency counts where a count or a rhyme was asked for
    easy_nats: float = 2.0  # a line gains nothing by being more predictable than this
    easy_loss: float = 3.7
    stumble_nats: float = 6.5
    hook_stumble_nats: float = 3.0  # its title is so predictable that the mean hides a bad join
    forced_nats: float = 4.0
    # While a line is sampled, in nats:
    guidance: float = 0.4  # for each nat by which the title favours a word
    contrast: float = 0.3  # for each unit of the log of the songs that hold a word pair
    wear: float = 0.5  # for each use of a word after its first
    echo: float = 1.5  # for a word pair that the song has, and each recent line that starts alike
    perfect_tilt: float = 2.3
    easy_ending: float = 1.0  # against planning to end on "me" or "you" yet again
    rhymability: float = 0.5  # for each nat of the chance of a word's rhymes


@dataclass(frozen=True)
class Taste:
    lexicon: Lexicon
    fingerprints: Fingerprints | None
    associations: NDArray[np.float32]  # by token: how much likelier the title makes it, in nats
    own_words: set[str]  # the user's
    weights: Weights = field(default_factory=Weights)

    def tilt(self, blueprint: Blueprint) -> NDArray[np.float32]:
        """Towards the words that the title suggests, away from those that the song wears out."""
        lexicon = self.lexicon
        sung = lexicon.vocabulary.encode("\n".join(slot.text for slot in blueprint.slots))
        uses = np.bincount(sung, minlength=len(lexicon.texts)).astype(np.float32)
        uses[:FUNCTION_TOKENS] = 0
        worn = self.weights.wear * (uses * lexicon.is_word - 1).clip(0)
        suggested = self.weights.guidance * self._unused_associations(blueprint)
        return np.asarray(suggested - worn, np.float32)

    def freshness(self, slot: Slot, blueprint: Blueprint) -> Freshness:
        slots = blueprint.slots
        lines = [] if slot.hook else [other.text for other in slots]
        echoes = echo_tokens(lines, lines[: slots.index(slot)][-_RECENT_LINES:], self.lexicon)
        weights = self.weights
        return Freshness(self.lexicon, self.fingerprints, echoes, weights.contrast, weights.echo)

    def reads_easily(self, reading: Reading, slot: Slot) -> bool:
        """If the best line so far does not, another batch is worth its time."""
        return self._fluency(reading, slot) > -self.weights.easy_loss

    def ranked(self, lines: Mapping[str, Reading], slot: Slot, blueprint: Blueprint) -> list[str]:
        slots = blueprint.slots
        index = slots.index(slot)
        others = [split_words(s.text or s.hook) for s in slots[index + 1 :] + slots[:index]]
        pairs = {pair for words in others for pair in pairwise(words)}
        starts = Counter(tuple(words[:1]) for words in others[-_RECENT_LINES:])
        starts.update(tuple(words[:2]) for words in others if len(words) > 1)
        associations = self._unused_associations(blueprint)

        def score(line: str) -> float:
            words = split_words(line)
            relevance = float(associations[self.lexicon.tokens_of(words)].max(initial=0))
            return (
                self._fluency(lines[line], slot)
                + self.weights.relevance * relevance
                - self.weights.bare_hook * (words == split_words(slot.hook))
                + self._freshness(words, set() if slot.hook else pairs, starts)
                + self._sound(line, slot, blueprint)
            )

        return sorted(lines, key=score, reverse=True)

    def _unused_associations(self, blueprint: Blueprint) -> NDArray[np.float32]:
        used = self.own_words.union(*(split_words(slot.text) for slot in blueprint.slots))
        unused = self.associations * (self.lexicon.syllables > 0)
        unused[self.lexicon.tokens_of(word + end for word in used for end in ("", "s"))] = 0
        return unused

    def _fluency(self, reading: Reading, slot: Slot) -> float:
        weights, tokens = self.weights, reading.tokens or [0.0]
        steady = weights.hook_stumble_nats if slot.hook else weights.stumble_nats
        return -(weights.care if slot.is_asked else 1) * (
            weights.surprise * max(sum(tokens) / len(tokens), weights.easy_nats)
            + weights.stumble * max(max(tokens) - steady, 0)
            + weights.forced * max(tokens[-1] - weights.forced_nats, 0)
            + weights.cut_off * reading.end
            + weights.following * reading.following
        )

    def _freshness(
        self, words: list[str], pairs: set[tuple[str, str]], starts: Counter[tuple[str, ...]]
    ) -> float:
        weights = self.weights
        unknown = sum(not (in_dictionary(word) or word in self.own_words) for word in words)
        loss = (
            weights.stutter * (len(words) - len(set(words)))
            + weights.same_start * (starts[tuple(words[:1])] + starts[tuple(words[:2])])
            + weights.unknown * unknown
        )
        if len(words) > 1:
            loss += weights.repeat * float(np.mean([pair in pairs for pair in pairwise(words)]))
        if len(words) > 1 and self.fingerprints:
            loss += weights.stock * np.log1p(self.fingerprints.songs_with_pairs(words)).mean()
        return -loss

    def _sound(self, line: str, slot: Slot, blueprint: Blueprint) -> float:
        word, partners = last_word(line), blueprint.partners(slot)
        written = [last_word(partner.text) for partner in partners if partner.text]
        if written:
            perfect = float(any(rhymes(word, other) for other in written))
        else:
            choices = self.lexicon.common_rhymes(word, near=False)
            perfect = bool(partners) * min(choices / _ENOUGH_RHYMES, 1)
        usual = blueprint.usual_syllables(slot) or USUAL_SYLLABLES
        return (
            self.weights.rhyme * any(rhymes(word, other, near=True) for other in written)
            + self.weights.perfect * perfect
            - self.weights.misshapen * abs(count_syllables(line) - usual)
        )

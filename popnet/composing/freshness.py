"""Steer a try's next word away from what other songs, and this one, have already said."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from popnet.composing.lexicon import Lexicon
from popnet.text.fingerprints import Fingerprints
from popnet.text.words import split_words

_PLAUSIBLE_TOKENS = 40
_USUAL_STOCK = 3.5


@dataclass(frozen=True)
class Freshness:
    """The ranking would reject a stale try too, but only after it had taken its time."""

    lexicon: Lexicon
    fingerprints: Fingerprints | None
    echoes: Mapping[str, list[int]]
    contrast: float
    echo: float

    def lifts(
        self, tokens: NDArray[np.intp], words: list[str], before: list[str]
    ) -> NDArray[np.float32]:
        """In nats, for `tokens`, likeliest first, in a line that has `words` and follows `before`.

        It is contrastive decoding (Li et al., 2023), with the stock word pairs as the amateur.
        """
        lifts, plausible = np.zeros(len(tokens), np.float32), tokens[:_PLAUSIBLE_TOKENS]
        if self.fingerprints and (sung := words or before):
            songs = self.fingerprints.songs_with_followers(sung[-1], self.lexicon.codes[plausible])
            stock = np.where(self.lexicon.opens_word[plausible], np.log1p(songs), _USUAL_STOCK)
            lifts[:_PLAUSIBLE_TOKENS] = self.contrast * (2 * _USUAL_STOCK - stock)
        for token in self.echoes.get(words[-1] if words else "", ()):
            lifts[tokens == token] -= self.echo
        return lifts


def echo_tokens(
    lines: Sequence[str], recent: Sequence[str], lexicon: Lexicon
) -> dict[str, list[int]]:
    """By word, the lexicon's words that follow it in `lines`; under "", what begins `recent`."""
    echoes: dict[str, list[int]] = defaultdict(list)
    for word in (word for line in recent for word in line.split()[:1]):
        echoes[""] += [lexicon.vocabulary.encode(text)[0] for text in (word, f" {word}")]
    for word, follower in {pair for line in lines for pair in pairwise(split_words(line))}:
        echoes[word] += lexicon.tokens_of([follower])
    return echoes

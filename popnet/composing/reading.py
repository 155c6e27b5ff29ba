"""How a finished line reads to the model when it has been told nothing of the line's plan."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from popnet.composing.lexicon import Lexicon

_MIN_CHANCE = 1e-9  # for a token that the fast path does not score


@dataclass
class Reading:
    """In nats. A line that is padded stumbles on a word; one that is cut off has a costly end."""

    tokens: list[float] = field(default_factory=list)
    end: float = 0.0  # of the line break
    following: float = 0.0  # of the next line, where the user has fixed it


class Reader:
    """A row for the sampling loop that recites a line and notes how likely each token was."""

    def __init__(self, lexicon: Lexicon, line: Sequence[int], following: Sequence[int]) -> None:
        self._lexicon, self._line, self._text = lexicon, line, [*line, *following]
        self.tokens: list[int] = []
        self.reading = Reading()
        self.done = False

    def step(self, logits: NDArray[np.float32], rng: np.random.Generator) -> None:
        chances, place = softmax(logits), len(self.tokens)
        if place < len(self._line):
            self.reading.tokens.append(nats(chances[self._text[place]]))
        elif place == len(self._line):
            self.reading.end = nats(chances[self._lexicon.stops].sum())
        else:
            self.reading.following += nats(chances[self._text[place]])
        self.tokens += self._text[place : place + 1]
        self.done = place >= max(len(self._line), len(self._text) - 1)


def softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    chances: NDArray[np.float32] = np.exp(logits - logits.max())
    chances /= chances.sum()
    return chances


def nats(chance: np.floating) -> float:
    return -math.log(max(float(chance), _MIN_CHANCE))

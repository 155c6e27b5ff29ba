"""How a finished line reads to the model when it has been told nothing of the line's plan."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from popnet.composing.lexicon import Lexicon
from popnet.models.engine import Logits

_MIN_CHANCE = 1e-9  # for a token that the fast path does not score


@dataclass
class Reading:
    """In nats. A line that is padded stumbles on a word; one that is cut off has a costly end."""

    tokens: list[float] = field(default_factory=list)
    end: float = 0.0  # of the line break
    following: float = 0.0  # of the next line, where the user has fixed it


def reading_of(
    line: Sequence[int], following: Sequence[int], logits: Iterable[Logits], lexicon: Lexicon
) -> Reading:
    """`logits` are those ahead of each token, and `following` starts with the line break."""
    reading, text = Reading(), [*line, *following]
    for place, chances in enumerate(map(softmax, logits)):
        if place < len(line):
            reading.tokens.append(nats(chances[text[place]]))
        elif place == len(line):
            reading.end = nats(chances[lexicon.stops].sum())
        else:
            reading.following += nats(chances[text[place]])
    return reading


def softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    chances: NDArray[np.float32] = np.exp(logits - logits.max())
    chances /= chances.sum()
    return chances


def nats(chance: np.floating) -> float:
    return -math.log(max(float(chance), _MIN_CHANCE))

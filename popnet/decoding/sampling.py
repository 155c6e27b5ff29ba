"""The one sampling loop."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from popnet.decoding.context import SlidingContext
from popnet.decoding.settings import Decoding

_MAX_REFUSALS = 200


class Row(Protocol):
    """A text that grows by a token a step, and by more where its next ones are settled."""

    tokens: list[int]

    @property
    def done(self) -> bool: ...

    def step(self, logits: NDArray[np.float32], rng: np.random.Generator) -> None: ...


def sample(
    context: SlidingContext, rows: Sequence[Row], rngs: Sequence[np.random.Generator]
) -> Iterator[None]:
    """Forks the context's one row, writes all of `rows` as a batch, and yields after each step."""
    cursor, live = context.cursor, list(zip(rows, rngs, strict=True))
    cursor.select([0] * len(live))
    fed = 0
    while True:
        for (row, rng), logits in zip(live, cursor.logits, strict=True):
            if len(row.tokens) == fed:
                row.step(logits, rng)
        yield
        kept = [index for index, (row, _) in enumerate(live) if not row.done]
        if not kept:
            return
        if len(kept) < len(live):
            cursor.select(kept)
            live = [live[index] for index in kept]
        settled = min(len(row.tokens) for row, _ in live)
        context.advance([row.tokens[:settled] for row, _ in live], settled - fed)
        fed = settled


def draw(
    logits: NDArray[np.float32],
    decoding: Decoding,
    allows: Callable[[int], bool],
    rng: np.random.Generator,
) -> int | None:
    """None at a dead end. The logits of the tokens that were refused become minus infinity."""
    for _ in range(_MAX_REFUSALS):
        tokens, chances = next_token_chances(logits, decoding)
        if not len(tokens):
            break
        token = int(tokens[chances.cumsum()[:-1].searchsorted(rng.random(), "right")])
        if allows(token):
            return token
        logits[token] = -np.inf
    return None


def next_token_chances(
    logits: NDArray[np.float32], decoding: Decoding
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The tokens that top-k and top-p keep, likeliest first, and their probabilities."""
    tokens = best_indices(logits, (decoding.top_k or len(logits)) if decoding.temperature else 1)
    if len(tokens) < 2:
        return tokens, np.ones(len(tokens))
    weights = np.exp((logits[tokens] - logits[tokens[0]]).astype(np.float64) / decoding.temperature)
    if decoding.top_p < 1:
        kept = weights.cumsum().searchsorted(decoding.top_p * weights.sum()) + 1
        tokens, weights = tokens[:kept], weights[:kept]
    return tokens, weights / weights.sum()


def best_indices(scores: NDArray[np.float32], count: int) -> NDArray[np.intp]:
    """Of the `count` highest finite scores, highest first."""
    # The count-th highest of every 16th score is a floor that leaves few to sort.
    sparse = scores[::16]
    floor = np.partition(sparse, -count)[-count] if 0 < count <= len(sparse) else -np.inf
    above = np.flatnonzero(scores >= max(floor, np.finfo(np.float32).min))
    if len(above) > 2 * count:
        above = above[scores[above] >= np.partition(scores[above], -count)[-count]]
    return above[np.argsort(-scores[above], kind="stable")[:count]]

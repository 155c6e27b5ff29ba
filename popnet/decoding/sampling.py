"""The one sampling loop."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from popnet.decoding.candidate import Candidate
from popnet.decoding.context import SlidingContext
from popnet.decoding.settings import Decoding


def sample(
    context: SlidingContext, first: Candidate, count: int, seed: int
) -> Iterator[list[Candidate]]:
    """Writes a batch of candidates from consecutive seeds, and yields it after each token."""
    cursor = context.cursor
    candidates = [first.fork() for _ in range(count)]
    live = [(c, np.random.default_rng(seed + row)) for row, c in enumerate(candidates)]
    if count > 1:
        cursor.select([0] * count)
    while True:
        for (candidate, rng), logits in zip(live, cursor.logits, strict=True):
            candidate.steer(logits)
            candidate.add(_draw(candidate, logits, rng))
        yield candidates
        rows = [row for row, (candidate, _) in enumerate(live) if not candidate.done]
        if not rows:
            return
        if len(rows) < len(live):
            cursor.select(rows)
            live = [live[row] for row in rows]
        context.advance([candidate for candidate, _ in live])


def _draw(candidate: Candidate, logits: NDArray[np.float32], rng: np.random.Generator) -> int:
    while True:
        tokens, chances = next_token_chances(logits, candidate.decoding)
        token = int(tokens[chances.cumsum()[:-1].searchsorted(rng.random(), "right")])
        if candidate.allows(token):
            return token
        logits[token] = -np.inf


def next_token_chances(
    logits: NDArray[np.float32], decoding: Decoding
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The tokens that top-k and top-p keep, likeliest first, and their probabilities."""
    if decoding.temperature == 0:
        return logits.argmax(0, keepdims=True), np.ones(1)
    tokens = best_indices(logits, decoding.top_k or len(logits))
    weights = np.exp((logits[tokens] - logits[tokens[0]]).astype(np.float64) / decoding.temperature)
    if decoding.top_p < 1:
        kept = weights.cumsum().searchsorted(decoding.top_p * weights.sum()) + 1
        tokens, weights = tokens[:kept], weights[:kept]
    return tokens, weights / weights.sum()


def best_indices(scores: NDArray[np.float32], count: int) -> NDArray[np.intp]:
    """Of the `count` highest finite scores, highest first."""
    # The count-th highest of every 16th score is a floor that leaves few to sort.
    sparse = scores[::16]
    floor = np.partition(sparse, -count)[-count] if count <= len(sparse) else -np.inf
    above = np.flatnonzero(scores >= max(floor, np.finfo(np.float32).min))
    return above[np.argsort(-scores[above], kind="stable")[:count]]

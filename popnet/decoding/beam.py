"""Beam search with the PopNet paper's brevity penalty (its section 4.3.2)."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from popnet.decoding.candidate import Candidate
from popnet.decoding.context import SlidingContext
from popnet.decoding.sampling import best_indices

_SPARE = 16  # tokens to fall back on, where the likeliest are not allowed


def brevity_penalty(tokens: int, target_tokens: int) -> int:
    return 3 * target_tokens - tokens if tokens < target_tokens else 0


def beam_search(context: SlidingContext, first: Candidate) -> Iterator[list[Candidate]]:
    """Yields the leading candidate after each token, and the winner last.

    A score is a sum of log-probabilities. Each finished candidate narrows the beam by one.
    """
    cursor, decoding = context.cursor, first.decoding
    live = [(0.0, first)]
    finished: list[tuple[float, Candidate]] = []
    while live:
        width = decoding.beams - len(finished)
        logits = cursor.logits
        logits -= logits.max(1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(1, keepdims=True))
        options = []
        for row, (score, candidate) in enumerate(live):
            candidate.steer(logits[row])
            penalty = brevity_penalty(len(candidate.tokens), decoding.target_tokens)
            logits[row, candidate.endings()] -= penalty
            tokens = islice(
                filter(candidate.allows, best_indices(logits[row], width + _SPARE).tolist()), width
            )
            options += [(score + float(logits[row, token]), row, token) for token in tokens]

        rows, parents, live = [], live, []
        for score, row, token in sorted(options, reverse=True)[:width]:
            child = parents[row][1].fork()
            child.add(token)
            (finished if child.done else live).append((score, child))
            rows += [row] * (not child.done)
        if live:
            yield [live[0][1]]
            cursor.select(rows)
            context.advance([candidate.tokens for _, candidate in live])
    yield [max(finished, key=lambda scored: (scored[1].ended, scored[0]))[1]]

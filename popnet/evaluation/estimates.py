"""A score over many songs, with its bootstrap interval."""

from collections.abc import Callable, Sequence
from typing import Any, TypedDict

import numpy as np
from xxhash import xxh3_64_intdigest

_RESAMPLES = 1000


class Estimate(TypedDict):
    value: float
    low: float  # the 95% interval
    high: float


def estimate(
    totals: Sequence[float],
    weights: Sequence[float] | None = None,
    transform: Callable[[Any], Any] = np.asarray,
) -> Estimate | None:
    """The sum of `totals` over the sum of `weights`, which is their mean if there are none.

    Songs are resampled whole, in sorted order, so the order that they came in changes nothing.
    """
    pairs = zip(totals, [1.0] * len(totals) if weights is None else weights, strict=True)
    rows = np.array(sorted(pairs), float).reshape(-1, 2)
    if not rows[:, 1].sum():
        return None
    rng = np.random.default_rng(0)
    sums = np.array(
        [rows[rng.integers(len(rows), size=len(rows))].sum(0) for _ in range(_RESAMPLES)]
    )
    sums = sums[sums[:, 1] > 0]
    low, high = np.percentile(transform(sums[:, 0] / sums[:, 1]), [2.5, 97.5])
    value = transform(rows[:, 0].sum() / rows[:, 1].sum())
    return Estimate(value=float(value), low=float(low), high=float(high))


def strangers(keys: Sequence[str]) -> list[int] | None:
    """For each key, the index of a different one, chosen by content and not by position.

    Scoring each text against a stranger's reference shows what unrelated texts get: the floor.
    """
    ring = sorted(set(keys), key=lambda key: xxh3_64_intdigest(key.encode(errors="replace")))
    if len(ring) < 2:
        return None
    index = {key: place for place, key in enumerate(keys)}
    following = dict(zip(ring, [*ring[1:], ring[0]], strict=True))
    return [index[following[key]] for key in keys]

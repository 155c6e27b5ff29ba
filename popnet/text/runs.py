"""Hashes of runs of consecutive words, the same in every process."""

import zlib
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

_MULTIPLIER = 0x9E3779B97F4A7C15


def hash_runs(words: Sequence[str], run_words: int) -> NDArray[np.uint64]:
    """One hash a run, in order; a text shorter than a run has none.

    Apostrophes are ignored, because transcribers disagree about them.
    """
    if len(words) < run_words:
        return np.empty(0, np.uint64)
    spellings = " ".join(words).replace("'", "").encode().split(b" ")
    codes = np.fromiter(map(zlib.crc32, spellings), np.uint64, len(spellings))
    return np.convolve(codes, _powers(run_words), "valid").astype(np.uint64, copy=False)


@cache
def _powers(count: int) -> NDArray[np.uint64]:
    return np.array([pow(_MULTIPLIER, n + 1, 2**64) for n in range(count)], np.uint64)

"""Hashes of runs of consecutive words, the same in every process."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def hash_runs(words: Sequence[str], run_words: int) -> NDArray[np.uint64]:
    """One hash a run, in order; a text shorter than a run is a single run.

    Apostrophes are ignored, because transcribers disagree about them.
    """
    spellings = " ".join(words).replace("'", "").encode().split()
    codes = np.fromiter(map(zlib.crc32, spellings), np.uint64, len(spellings))
    run_words = min(run_words, len(codes))
    hashes = np.zeros(len(codes) - run_words + 1, np.uint64)
    for offset in range(run_words):
        hashes = (hashes + codes[offset : offset + len(hashes)]) * _MULTIPLIER
    return hashes

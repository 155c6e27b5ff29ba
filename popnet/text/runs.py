"""Hashes of runs of consecutive words, the same in every process."""

import zlib
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

_MULTIPLIER = 0x9E3779B97F4A7C15


def word_codes(words: Sequence[str]) -> NDArray[np.uint64]:
    """Apostrophes are ignored, because transcribers disagree about them."""
    spellings = " ".join(words).replace("'", "").encode().split(b" ")
    return np.fromiter(map(zlib.crc32, spellings), np.uint64, len(spellings))


def hash_runs(words: Sequence[str], run_words: int) -> NDArray[np.uint64]:
    """One hash a run, in order; a text shorter than a run has none."""
    if len(words) < run_words:
        return np.empty(0, np.uint64)
    hashes = np.convolve(word_codes(words), _powers(run_words), "valid")
    return hashes.astype(np.uint64, copy=False)


def hash_pairs(first: str, seconds: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """What `hash_runs` gives for `first` and each of the words with these codes."""
    return seconds * _powers(2)[:1] + word_codes([first]) * _powers(2)[1:]


@cache
def _powers(count: int) -> NDArray[np.uint64]:
    return np.array([pow(_MULTIPLIER, n + 1, 2**64) for n in range(count)], np.uint64)

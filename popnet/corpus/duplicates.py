"""Find copies of a song (live, remixed, covered, transcribed again) by their runs of words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from popnet.corpus.titles import title_key
from popnet.song import Song
from popnet.text.runs import hash_runs
from popnet.text.words import song_words

RUN_WORDS = 6
_MIN_SHARE = 0.4
_MIN_SHARE_UNDER_ONE_TITLE = 0.12
_MIN_SHARE_TO_COMPARE = 0.05
# Two songs that both chant "la la la" share few distinct runs, however long they chant.
_MIN_SHARED_RUNS = 8

Runs = NDArray[np.uint64]


def find_duplicates(songs: Sequence[Song]) -> dict[int, int]:
    """Maps each copy's index to that of the earlier song that is kept in its place."""
    words = (song_words(song) or ["-"] for song in songs)
    runs = [hash_runs(sung, min(RUN_WORDS, len(sung))) for sung in words]
    earlier: dict[int, list[int]] = defaultdict(list)
    for first, second in _candidate_pairs(runs):
        earlier[second].append(first)
    copies: dict[int, int] = {}
    for index in sorted(earlier):
        # Comparing with kept songs only stops a medley from chaining two songs together.
        for kept in sorted({copies.get(other, other) for other in earlier[index]}):
            one_title = title_key(songs[index].title) == title_key(songs[kept].title)
            if _are_copies(runs[index], runs[kept], one_title):
                copies[index] = kept
                break
    return copies


def _candidate_pairs(runs: Sequence[Runs]) -> Iterator[tuple[int, int]]:
    """Pairs each holder of a run with the run's first holder and with the one just before.

    All pairs of holders would be quadratic in a phrase that thousands of songs share.
    """
    if not runs:
        return
    distinct = [np.unique(song_runs) for song_runs in runs]
    sizes = np.array([len(song_runs) for song_runs in distinct])
    # A run's high bits and its song's index share one integer, so one sort in place does it all.
    song_bits = np.uint64(len(runs).bit_length())
    entries = np.concatenate(distinct)
    del distinct
    entries >>= song_bits
    entries <<= song_bits
    entries |= np.repeat(np.arange(len(runs), dtype=np.uint32), sizes)
    entries.sort()
    later = np.flatnonzero((entries[1:] ^ entries[:-1]) >> song_bits == 0) + 1
    first = np.searchsorted(entries, entries[later] >> song_bits << song_bits)
    entries &= (np.uint64(1) << song_bits) - np.uint64(1)
    holders = entries.view(np.int64)
    pairs = np.concatenate([holders[first], holders[later - 1]]) * len(runs)
    pairs, votes = np.unique(pairs + np.tile(holders[later], 2), return_counts=True)
    left, right = np.divmod(pairs, len(runs))
    close = votes >= 2 * _MIN_SHARE_TO_COMPARE * np.minimum(sizes[left], sizes[right])
    yield from zip(left[close].tolist(), right[close].tolist(), strict=True)


def _are_copies(one: Runs, other: Runs, one_title: bool) -> bool:
    shared = np.intersect1d(one, other)
    if len(shared) < _MIN_SHARED_RUNS and not one_title:
        return np.array_equal(one, other)
    shares = [np.isin(runs, shared).mean() for runs in (one, other, *map(np.unique, (one, other)))]
    return bool(max(shares) >= (_MIN_SHARE_UNDER_ONE_TITLE if one_title else _MIN_SHARE))

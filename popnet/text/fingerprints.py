"""What a model remembers of its training lyrics for the copy guard: hashes, and no text."""

import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from popnet.errors import PopNetError
from popnet.song import Song
from popnet.storage import check_stamp, stamp
from popnet.text.runs import hash_pairs, hash_runs
from popnet.text.words import song_words

RUN_WORDS = 8
# 44 bits are kept: among two million runs, a new one is mistaken for old once in nine million.
_DROPPED_BITS = np.uint64(20)
_MIN_SONGS_FOR_STOCK = 4

Hashes = NDArray[np.uint64]


@dataclass(frozen=True, eq=False)
class Fingerprints:
    runs: Hashes  # of every run of RUN_WORDS words, sorted
    pairs: Hashes  # of the word pairs that several songs share, sorted
    pair_songs: NDArray[np.int64]  # how many songs hold each of those

    @classmethod
    def of(cls, songs: Iterable[Song], parent: "Fingerprints | None" = None) -> "Fingerprints":
        """A model that is tuned further can still recite what its `parent` learnt."""
        runs, pairs = [np.empty(0, np.uint64)], [np.empty(0, np.uint64)]
        for song in songs:
            words = song_words(song)
            runs.append(np.unique(run_prints(words)))
            pairs.append(np.unique(run_prints(words, 2)))
        if parent:
            runs.append(parent.runs)
        distinct, holders = np.unique(np.concatenate(pairs), return_counts=True)
        stock = holders >= _MIN_SONGS_FOR_STOCK
        distinct, holders = distinct[stock], holders[stock]
        # What is commonplace is judged by the larger corpus, so that a writer keeps their voice.
        if parent and len(parent.pairs) > len(distinct):
            distinct, holders = parent.pairs, parent.pair_songs
        return cls(np.unique(np.concatenate(runs)), distinct, holders)

    def known(self, prints: Hashes) -> NDArray[np.bool_]:
        return _find(self.runs, prints)[1]

    def copied_words(self, words: Sequence[str]) -> NDArray[np.bool_]:
        """For each word, whether it lies in a run from the training lyrics."""
        copied = np.zeros(len(words), bool)
        for start in np.flatnonzero(self.known(run_prints(words))):
            copied[start : start + RUN_WORDS] = True
        return copied

    def songs_with_pairs(self, words: Sequence[str]) -> NDArray[np.int64]:
        """For each pair of neighbouring words, how many training songs hold it; 0 for few."""
        return self._holders(run_prints(words, 2))

    def songs_with_followers(self, word: str, followers: Hashes) -> NDArray[np.int64]:
        """The same for the pairs of `word` and each of these word codes."""
        return self._holders(hash_pairs(word, followers) >> _DROPPED_BITS)

    def _holders(self, pairs: Hashes) -> NDArray[np.int64]:
        places, found = _find(self.pairs, pairs)
        songs = np.zeros(len(found), np.int64)
        songs[found] = self.pair_songs[places[found]]
        return songs

    def save(self, path: Path) -> None:
        runs, pairs = _pack(self.runs), _pack(self.pairs)
        header = stamp("fingerprints")
        np.savez_compressed(path, runs=runs, pairs=pairs, pair_songs=self.pair_songs, **header)

    @classmethod
    def load(cls, path: Path) -> "Fingerprints":
        try:
            with np.load(path, allow_pickle=False) as saved:
                header = {name: saved[name].item() for name in stamp("fingerprints")}
                check_stamp(header, "fingerprints", path)
                return cls(_unpack(saved["runs"]), _unpack(saved["pairs"]), saved["pair_songs"])
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise PopNetError(f"{path} is damaged, so the copy guard cannot work.") from error


def run_prints(words: Sequence[str], run_words: int = RUN_WORDS) -> Hashes:
    return hash_runs(words, run_words) >> _DROPPED_BITS


def _find(table: Hashes, prints: Hashes) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    places = table.searchsorted(prints)
    found = table.take(places, mode="clip") == prints if len(table) else np.zeros(len(prints), bool)
    return places, found


def _pack(ordered: Hashes) -> NDArray[np.uint8]:
    """The gaps between hashes, a row a byte: the high rows are zeros, which compress away."""
    gaps = np.diff(ordered, prepend=np.uint64(0)).astype("<u8")
    return np.ascontiguousarray(gaps.view(np.uint8).reshape(-1, 8).T)


def _unpack(rows: NDArray[np.uint8]) -> Hashes:
    return np.ascontiguousarray(rows.T).view("<u8").ravel().cumsum(dtype=np.uint64)

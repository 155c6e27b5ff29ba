"""Songs and artists set against the rest of a corpus."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from popnet.analysis.stems import count_stems
from popnet.corpus.selection import artist_key
from popnet.errors import PopNetError
from popnet.song import Song
from popnet.text.words import match_key

UNKNOWN = "(unknown)"


class CorpusAnalysis:
    def __init__(self, songs: Sequence[Song]) -> None:
        self.songs = songs
        self.stems = count_stems(songs)

    @cached_property
    def genres(self) -> dict[str, list[int]]:
        """Each genre's songs, largest genre first."""
        return _largest_first(
            [song.genre or UNKNOWN for song in self.songs], range(len(self.songs))
        )

    @cached_property
    def artists(self) -> dict[str, list[int]]:
        return self.artists_among(range(len(self.songs)))

    def artists_among(self, indices: Sequence[int]) -> dict[str, list[int]]:
        return _largest_first(self._artist_names, indices)

    def distinctive_words(self, indices: Sequence[int], count: int = 8) -> list[str]:
        """The stems that most of these songs hold and fewest others do.

        Counting songs, not uses, keeps one chorus from speaking for an artist.
        """
        stems, holders = np.unique(self.stems.counts[list(indices)].indices, return_counts=True)
        other_songs = len(self.songs) - len(indices)
        share = holders / len(indices)
        share_elsewhere = (self.stems.songs_with_stem[stems] - holders + 1) / (other_songs + 1)
        lift = np.log(np.maximum(share / share_elsewhere, 1))
        scores = share * lift**3 * (holders >= min(2, len(indices)))  # cubed, or "but" would win
        best = np.argsort(-scores, kind="stable")[:count]
        return [self.stems.spellings[stems[index]] for index in best if scores[index] > 0]

    def find_song(self, name: str) -> int:
        """By its title, or by "Artist - Title" where titles clash."""
        key = match_key(name)
        for index, song in enumerate(self.songs):
            title = match_key(song.title)
            if key.endswith(title) and key in (title, match_key(song.artist) + title):
                return index
        raise PopNetError(f"The corpus has no song called {name[:120]!r}.")

    def nearest(self, index: int, count: int = 10) -> list[tuple[Song, float]]:
        """By the cosine of their TF-IDF vectors."""
        likeness = self._unit_vectors @ self._unit_vectors[[index]].toarray()[0]
        order = [i for i in np.argsort(-likeness, kind="stable")[: count + 1] if i != index]
        return [(self.songs[i], float(likeness[i])) for i in order[:count]]

    @cached_property
    def _unit_vectors(self) -> csr_array:
        weights = self.stems.tfidf()
        weights.data /= np.repeat(np.sqrt(weights.power(2).sum(1)), np.diff(weights.indptr))
        return weights

    @cached_property
    def _artist_names(self) -> list[str]:
        """One spelling an artist: the shortest, which names no guest."""
        keys = {
            song.artist: artist_key(song) for song in {s.artist: s for s in self.songs}.values()
        }
        names = {keys[name]: name for name in sorted(keys, key=len, reverse=True)}
        return [names[keys[song.artist]] or UNKNOWN for song in self.songs]


def _largest_first(names: Sequence[str], indices: Sequence[int]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for index in indices:
        groups[names[index]].append(index)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))

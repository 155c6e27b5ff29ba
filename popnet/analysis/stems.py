"""How often each song uses each stem, and the thesis's scores of that."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
import Stemmer
from numpy.typing import NDArray
from scipy.sparse import csr_array

from popnet.song import Song
from popnet.text.words import song_words

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class StemCounts:
    counts: csr_array  # songs, stems
    stems: list[str]
    spellings: list[str]  # each stem's commonest word, which is easier to read
    distinct_words: int

    @cached_property
    def lengths(self) -> Scores:
        return np.asarray(self.counts.sum(1), np.float64)

    @cached_property
    def repetition_scores(self) -> Scores:
        """Distinct stems over all stems (equation 4.1): the lower, the more a song repeats."""
        return np.asarray(np.diff(self.counts.indptr) / np.maximum(self.lengths, 1))

    @cached_property
    def songs_with_stem(self) -> NDArray[np.intp]:
        return np.bincount(self.counts.indices, minlength=len(self.stems))

    def idf(self, songs_with_stem: NDArray[np.intp] | None = None) -> Scores:
        """Equation 4.3. The thesis writes log10, but its own table holds natural logs."""
        holders = self.songs_with_stem if songs_with_stem is None else songs_with_stem
        return np.asarray(np.log((len(self.lengths) + 1) / (holders + 1)) + 1)

    def tfidf(self) -> csr_array:
        """Equations 4.2 and 4.4."""
        weights = self.counts.astype(np.float64)
        weights.data *= self.idf()[weights.indices]
        weights.data /= np.repeat(self.lengths, np.diff(weights.indptr))
        return weights

    def song_scores(self, corpus: "StemCounts") -> Scores:
        """The sum of each song's TF-IDF weights, with rarity judged in `corpus`."""
        holders = dict(zip(corpus.stems, corpus.songs_with_stem, strict=True))
        idf = corpus.idf(np.array([holders.get(stem, 0) for stem in self.stems], np.intp))
        return np.asarray(self.counts @ idf / np.maximum(self.lengths, 1))


def count_stems(songs: Sequence[Song]) -> StemCounts:
    """Each distinct word is stemmed once, however often it is sung."""
    word_ids: dict[str, int] = defaultdict(count().__next__)
    columns, values, starts = array("i"), array("i"), [0]
    for song in songs:
        words = Counter(song_words(song))
        columns.extend(map(word_ids.__getitem__, words))
        values.extend(words.values())
        starts.append(len(columns))

    spellings = list(word_ids)
    stems, stem_of_word = np.unique(
        np.array(Stemmer.Stemmer("english").stemWords(spellings), object), return_inverse=True
    )
    uses = np.bincount(columns, values, len(spellings))
    commonest = {stem_of_word[word]: spellings[word] for word in np.argsort(uses, kind="stable")}
    stem_columns = stem_of_word.astype(np.int32)[np.asarray(columns)]
    counts = csr_array((values, stem_columns, starts), shape=(len(songs), len(stems)))
    counts.sum_duplicates()
    return StemCounts(
        counts, list(stems), [commonest[i] for i in range(len(stems))], len(spellings)
    )

"""The paper's "perplexity" (its section 4.2): how ordinary a text's words are, one at a time.

It is blind to word order, and is lowest for a text that repeats "you" and "I". It does not
measure a language model; bits per byte does.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from popnet.errors import PopNetError


class Unigrams:
    """Maximum likelihood, as NLTK's `MLE` with `unk_cutoff=2`.

    The words that training holds only once are pooled, and stand for every word that it lacks.
    """

    def __init__(self, words: Iterable[str]) -> None:
        counts = Counter(words)
        self._known = {word: count for word, count in counts.items() if count > 1}
        self._unknown, self._total = max(len(counts) - len(self._known), 1), counts.total()
        if not self._total:
            raise PopNetError("Unigram perplexity needs training songs, and there are none.")

    def nats(self, words: Sequence[str]) -> float:
        counts = (self._known.get(word, self._unknown) for word in words)
        return math.fsum(math.log(self._total / count) for count in counts)

"""Where lyrics share a run of words with a model's training songs."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from popnet.text.fingerprints import RUN_WORDS, Fingerprints
from popnet.text.words import blank_asides, find_words, split_words

LIMITS = (
    f"This finds runs of {RUN_WORDS} words from the songs that the model was tuned on. It cannot "
    "see what GPT-2 read before that, any other song, or a paraphrase."
)
NO_FINGERPRINTS = (
    "This model has no fingerprints to check against, because PopNet did not train it."
)


class Span(NamedTuple):
    line: int  # an index into the lines
    start: int  # and into that line's characters
    end: int


def copied_passages(lines: Sequence[str], fingerprints: Fingerprints) -> list[list[Span]]:
    """Each passage as one span a line."""
    found = [(index, word) for index, line in enumerate(lines) for word in find_words(line)]
    words = ["".join(split_words(word[0])) for _, word in found]
    copied = fingerprints.copied_words(words)
    masked = list(map(blank_asides, lines))
    main = np.flatnonzero([masked[index][word.start()] != " " for index, word in found])
    copied[main] |= fingerprints.copied_words([words[place] for place in main])

    passages = []
    for is_copied, places in groupby(range(len(found)), copied.__getitem__):
        if is_copied:
            by_line = groupby((found[place] for place in places), lambda entry: entry[0])
            runs = ((index, [word for _, word in entries]) for index, entries in by_line)
            passages.append([Span(index, run[0].start(), run[-1].end()) for index, run in runs])
    return passages


def passage_text(lines: Sequence[str], passage: Sequence[Span]) -> str:
    return " / ".join(lines[span.line][span.start : span.end] for span in passage)


def distinct_texts(lines: Sequence[str], passages: Sequence[Sequence[Span]]) -> list[str]:
    """A passage that is sung again is listed once."""
    return list(dict.fromkeys(passage_text(lines, passage) for passage in passages))

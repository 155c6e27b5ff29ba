"""What can be counted in a song without a model."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from popnet.song import Section, Song, sung_lines
from popnet.text.repeats import fresh_sections
from popnet.text.rhyme import REACH_LINES, last_word, rhymes
from popnet.text.words import split_words

_LOOP_WORDS = 4


def fresh_words(song: Song) -> list[str]:
    """With repeated sections aside."""
    return split_words(" ".join(sung_lines(fresh_sections(song.sections))))


def duplicate_line_share(song: Song) -> float:
    """Of the lines outside repeated sections, those that an earlier one already sang."""
    lines = [tuple(split_words(line)) for line in sung_lines(fresh_sections(song.sections))]
    return 1 - len(set(lines)) / len(lines) if lines else 0.0


def looping_share(song: Song) -> float:
    """Of the runs of four words outside repeated sections, those that came before."""
    words = fresh_words(song)
    runs = list(zip(*(words[start:] for start in range(_LOOP_WORDS)), strict=False))
    return 1 - len(set(runs)) / len(runs) if runs else 0.0


def rhymed_line_share(song: Song) -> float:
    """Of the lines outside repeated sections, those with a perfect rhyme near by in their own."""
    rhymed = [flag for section in fresh_sections(song.sections) for flag in _rhymed(section)]
    return sum(rhymed) / len(rhymed) if rhymed else 0.0


def _rhymed(section: Section) -> list[bool]:
    words = [last_word(line) for line in section.lines]
    return [
        any(rhymes(word, other) for other in words[max(i - REACH_LINES, 0) : i + REACH_LINES + 1])
        for i, word in enumerate(words)
    ]


def distinct_pair_credits(
    songs: Sequence[Song], references: Sequence[Song]
) -> tuple[list[float], list[float]]:
    """Each song's share of the distinct word pairs in all of them, and each reference's likewise.

    Repeated sections are set aside, and each song and its reference are cut to equal length.
    """
    words = [(fresh_words(s), fresh_words(r)) for s, r in zip(songs, references, strict=True)]
    return (
        _credits([set(pairwise(ours[: len(real)])) for ours, real in words]),
        _credits([set(pairwise(real[: len(ours)])) for ours, real in words]),
    )


def _credits(songs: list[set[tuple[str, str]]]) -> list[float]:
    holders = Counter(pair for pairs in songs for pair in pairs)
    return [math.fsum(1 / holders[pair] for pair in pairs) for pairs in songs]

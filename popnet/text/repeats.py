"""Which sections of a song say again what an earlier one said."""

from collections.abc import Sequence
from itertools import pairwise

from popnet.song import Section
from popnet.text.words import split_words

WordPairs = frozenset[tuple[str, str]]

# Choruses come back with a word changed or a line doubled, so a repeat need not be exact.
_MIN_SHARE_REPEATED = 0.8


def word_pairs(section: Section) -> WordPairs:
    return frozenset(pairwise(["", *split_words(" ".join(section.lines))]))


def find_repeats(sections: Sequence[Section]) -> list[bool]:
    """For each section, whether an earlier one with its label holds nearly all of its words."""
    written: dict[str, list[WordPairs]] = {}
    repeats = []
    for section in sections:
        pairs, earlier = word_pairs(section), written.setdefault(section.label, [])
        repeats.append(any(len(pairs & old) >= _MIN_SHARE_REPEATED * len(pairs) for old in earlier))
        if not repeats[-1]:
            earlier.append(pairs)
    return repeats


def fresh_sections(sections: Sequence[Section]) -> list[Section]:
    repeats = find_repeats(sections)
    return [section for section, repeat in zip(sections, repeats, strict=True) if not repeat]

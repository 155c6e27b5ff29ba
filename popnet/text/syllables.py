"""Syllable counts from the CMU Pronouncing Dictionary."""

import gzip
import re
from functools import cache
from pathlib import Path

from popnet.text.words import split_words

_DICTIONARY = Path(__file__).parent / "cmudict" / "cmudict.dict.gz"
_VOWEL_GROUP = re.compile(r"[aeiouy]+|\d")
_SILENT_ENDING = re.compile(r"(?:[^aeiouyl]e|[aeiouy]le|[^aeiouytd]ed|[^aeiouyscxzghl]es)$")


@cache
def pronunciations() -> dict[str, str]:
    """Each word's first pronunciation in ARPAbet, where every vowel ends in a stress digit."""
    entries = gzip.decompress(_DICTIONARY.read_bytes()).decode()
    return dict(re.findall(r"^([^ (\n]+) ([^#\n]+)", entries, re.MULTILINE))


def pronounce(word: str) -> str | None:
    """A dropped g ("lovin") is looked up as the full word."""
    known = pronunciations()
    return known.get(word) or (known.get(word + "g") if word.endswith("in") else None)


def count_syllables(line: str) -> int:
    return sum(map(_word_syllables, split_words(line)))


def _word_syllables(word: str) -> int:
    if phones := pronounce(word):
        return sum(map(str.isdigit, phones))
    return max(1, len(_VOWEL_GROUP.findall(word)) - bool(_SILENT_ENDING.search(word)))

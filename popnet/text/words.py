"""The one word splitter."""

import re
import unicodedata

from popnet.song import Song

_WORD = re.compile(r"[^\W_]+(?:['’‘`´][^\W_]+)*")
_OTHER_APOSTROPHE = re.compile("[’‘ʼ`´]")
_ASIDE = re.compile(r"\([^()]*\)")


def split_words(text: str) -> list[str]:
    """Lower-case words without punctuation. An apostrophe inside a word stays: "don't"."""
    return _WORD.findall(_OTHER_APOSTROPHE.sub("'", text.lower()))


def find_words(text: str) -> list[re.Match[str]]:
    """The same words, as they stand in `text`."""
    return list(_WORD.finditer(text))


def blank_asides(line: str) -> str:
    """With spaces for each "(oh yeah)". Training songs lose these, so one may hide a copy."""
    return _ASIDE.sub(lambda aside: " " * len(aside[0]), line)


def match_key(text: str) -> str:
    """What is left of a name or a line without its case, accents, spaces and punctuation."""
    decomposed = unicodedata.normalize("NFKD", text.lower().replace("&", "and"))
    return "".join(filter(str.isalnum, decomposed))


def song_words(song: Song) -> list[str]:
    return split_words(" ".join(song.lines))


def sings(line: str, title: str) -> bool:
    words = split_words(title)
    return bool(words) and f" {' '.join(words)} " in f" {' '.join(split_words(line))} "

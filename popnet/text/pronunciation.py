"""How a word sounds, in ARPAbet, where every vowel ends in its stress: 0, 1 or 2."""

import gzip
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from popnet.text.numbers import spell_out
from popnet.text.spelling import guess_phones
from popnet.text.words import split_words

_FOLDER = Path(__file__).parent
_ENTRY = re.compile(r"^([^ (#\n]+) ([^#\n]*[^#\s])", re.MULTILINE)
_ENDS_IN_IN = frozenset({"robin", "basin", "begin", "satin"})  # and has dropped no g
_ENDINGS = {"'ll": "AH0 L", "'d": "D", "'ve": "V", "ing": "IH0 NG", "in": "IH0 N"} | {
    "er": "ER0",
    "est": "AH0 S T",
    "ly": "L IY0",
    "less": "L AH0 S",
    "ness": "N AH0 S",
}
_MAX_WORD_LETTERS = 40
# A few consonants are initials ("TNT", "MCs"), unless they are a noise ("brr", "psst", "mhm").
_INITIALS = re.compile(r"(?!.*(?:[cgmst]h|hm|([flmnrsz])\1|skr))([b-df-hj-np-tv-xz]{2,4}?)('?s)?")


@cache
def dictionary() -> dict[str, str]:
    """The first pronunciation of each word in the CMU Pronouncing Dictionary."""
    entries = gzip.decompress((_FOLDER / "cmudict" / "cmudict.dict.gz").read_bytes())
    return dict(_ENTRY.findall(entries.decode()))


@cache
def _sung() -> dict[str, str]:
    return dict(_ENTRY.findall((_FOLDER / "sung.dict").read_text(encoding="utf-8")))


def spoken_words(line: str) -> list[str]:
    return split_words(spell_out(unicodedata.normalize("NFC", line)))


def in_dictionary(word: str) -> bool:
    """With a dropped g ("lovin") put back."""
    return word in dictionary() or (word.endswith("in") and word + "g" in dictionary())


def has_dropped_g(word: str) -> bool:
    may_have = word.endswith("in") and word not in _ENDS_IN_IN
    return may_have and dictionary().get(word + "g", "").endswith("IH0 NG")


@lru_cache(maxsize=2**16)
def pronounce(word: str) -> str:
    """For one of `spoken_words`. An unknown word is built from known parts, or else guessed."""
    if phones := _look_up(word):
        return phones
    plain = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    derived = _derive(plain) if len(plain) <= _MAX_WORD_LETTERS else ()
    return next(filter(None, derived), None) or guess_phones(word)


def _look_up(word: str) -> str | None:
    if has_dropped_g(word):  # CMU's own "lovin" is a surname
        return dictionary()[word + "g"].removesuffix("G")
    return _sung().get(word) or dictionary().get(word)


def _derive(word: str) -> Iterator[str | None]:
    yield _look_up(word)
    if re.search(r"(.)\1\1", word):  # "looove", "yeahhh"
        yield from (_look_up(re.sub(r"(.)\1{2,}", short, word)) for short in (r"\1\1", r"\1"))
    yield from (_look_up(f"{word[:-tail]}'{word[-tail:]}") for tail in (1, 2))  # "dont"
    yield _look_up(word.replace("'", "e"))  # "heav'n"
    if word.endswith("s") and (stem := _look_up(word[:-1].rstrip("'"))):
        yield _plural(stem)
    if word.endswith("ed") and (stem := _stem(word[:-2])):
        yield stem + (
            " IH0 D" if stem[-2:] in (" T", " D") else " T" if _ends_unvoiced(stem) else " D"
        )
    for ending, phones in _ENDINGS.items():
        if word.endswith(ending) and (stem := _stem(word.removesuffix(ending))):
            yield f"{stem} {phones}"
    for cut in range(len(word) - 4, 2, -1):  # "teardrops"
        if (head := _look_up(word[:cut])) and (tail := _look_up(word[cut:])):
            yield f"{head} {tail.replace('1', '2')}"
    if initials := _INITIALS.fullmatch(word):
        *first, last = (dictionary()[letter] for letter in initials[2])
        phones = f"{' '.join(first).replace('1', '2')} {last}"
        yield _plural(phones) if initials[3] else phones


def _stem(start: str) -> str | None:
    """The word behind "groov", "stunt", "thugg" or "loneli"."""
    spellings = (start + "e", re.sub(r"(.)\1$", r"\1", start), start, re.sub("i$", "y", start))
    return next(filter(None, map(_look_up, spellings)), None) if len(start) > 2 else None


def _plural(phones: str) -> str:
    hisses = phones.split()[-1] in ("S", "Z", "SH", "ZH", "CH", "JH")
    return phones + (" IH0 Z" if hisses else " S" if _ends_unvoiced(phones) else " Z")


def _ends_unvoiced(phones: str) -> bool:
    return phones.split()[-1] in ("P", "T", "K", "F", "TH", "S", "SH", "CH")

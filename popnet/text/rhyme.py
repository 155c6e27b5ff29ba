"""Which words rhyme, and the scheme that lines make."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from popnet.text.pronunciation import pronounce, spoken_words

REACH_LINES = 4  # a rhyme further back than this is no longer heard

_LAST_STRESS = re.compile(r"(?:.*\d )?(\D*?)(\w\w[12][^12]*)")
_UNSTRESSED = re.compile(r"(\D*?)(\w\w0.*)")
_NO_STRESS = str.maketrans("", "", "012")
# Many singers make no difference within each of these pairs.
_MERGED = {"AO": "AA", "IY R": "IH R", "AO R": "OW R", "UH R": "OW R"}
_NUCLEUS = re.compile(r"\w\w(?: R\b)?")


class Sound(NamedTuple):
    perfect: str  # from the last stressed vowel on: time, rhyme
    near: str  # that vowel, and the kind of ending after it: time, mine, light
    onset: str  # what leads into that vowel; "night" and "tonight" share it, and only repeat


def sound_of(word: str) -> Sound:
    phones = pronounce(word)
    found = _LAST_STRESS.fullmatch(phones) or _UNSTRESSED.fullmatch(phones)
    if not found:
        return Sound(phones, phones, "")
    perfect, weak_syllables = found[2].translate(_NO_STRESS), found[2][3:].count("0")
    vowel = "".join(_NUCLEUS.findall(perfect)[:1])
    if weak_syllables > 1 and perfect.endswith("IY"):  # sung, "memory" rhymes with "me"
        return Sound(perfect, "IY", found[1])
    ending = "" if not weak_syllables else " -y" if perfect.endswith("IY") else " -uh"
    return Sound(perfect, _MERGED.get(vowel, vowel) + ending, found[1])


def last_word(line: str) -> str:
    return "".join(spoken_words(line)[-1:])


def rhymes(word: str, other: str, near: bool = False) -> bool:
    """A word does not rhyme with itself, and a perfect rhyme is also a near one."""
    if word == other or not (word and other):
        return False
    first, second = sound_of(word), sound_of(other)
    return first.perfect == second.perfect or (near and first.near == second.near)


def rhyme_groups(lines: Sequence[str]) -> list[int | None]:
    """For each line of a section, the first line of its rhyme, perfect or near; None for none."""
    words = [last_word(line) for line in lines]
    groups = list(range(len(words)))
    for index, word in enumerate(words):
        earlier = range(index - 1, max(index - REACH_LINES, 0) - 1, -1)
        partners = [i for i in earlier if words[i] == word or rhymes(word, words[i], near=True)]
        groups[index] = groups[partners[0]] if partners else index
    members: dict[int, set[str]] = {}
    for group, word in zip(groups, words, strict=True):
        members.setdefault(group, set()).add(word)
    return [group if len(members[group]) > 1 else None for group in groups]

"""Turn lyrics into sections, with every repeat written out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from popnet.corpus.labels import Label, read_label, split_repeat_mark
from popnet.corpus.record import NotASongError
from popnet.song import Section
from popnet.text.repeats import find_repeats

_NOTE = re.compile(r"\[[^\[\]]*\]|\{[^{}]*\}|</?\w{1,6}>|^\*\w[^* ]* ?\w*\*$", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![\w*])\*+(\w[^*]{0,200})\*+(?![\w*])")
_STANZA_NUMBER = re.compile(r"^\d\d?\. (?=\D)")
_BETWEEN_NAMES = re.compile(r"[&+/,]| and | with ")
_ASIDE = re.compile(r"\([^()]{0,400}\)")
_GLUED_LABEL = re.compile(r"^( *\[[^\[\]\n]{3,60}\]:?) *(?=[^\n]*[^\W\dxX]{2})", re.MULTILINE)
_LOOSE_PUNCTUATION = re.compile(r" +(?=[,.!?;:](?: |$))|^[ ,;:]+|,(?= *,)")
_MAX_WORDS_BETWEEN_COMMAS = 15
# Repeat marks multiply, so a page of them can stand for millions of lines.
_MAX_SUNG_CHARACTERS, _SHORT_SONG_CHARACTERS, _MAX_GROWTH = 100_000, 3000, 20


@dataclass
class _Stanza:
    label: Label | None = None
    lines: list[str] = field(default_factory=list)
    times: int = 1


def read_sections(text: str, keep_asides: bool = False, as_typed: bool = False) -> list[Section]:
    """Stanzas that carry no label come back with an empty one.

    `as_typed` sings a line such as "Dear John:", which on a lyrics site would name a singer.
    """
    sections: list[Section] = []
    written: dict[tuple[str, int | None], Section] = {}
    stanzas = [s for s in _stanzas(_restore_line_breaks(text.strip()), as_typed) if s != _Stanza()]
    # Some writers leave a blank line under every label.
    spaced = any(
        s.label and s.label.name == "Verse" and not (s.lines or s.label.is_repeat) for s in stanzas
    )
    room = min(_MAX_SUNG_CHARACTERS, _SHORT_SONG_CHARACTERS + _MAX_GROWTH * len(text))
    for stanza, following in pairwise([*stanzas, _Stanza()]):
        before = len(sections)
        label = stanza.label or Label("")
        # Named alone, a chorus is sung again; a verse is only if its label says "repeat".
        returns = label.is_repeat or label.name.endswith(("Chorus", "Refrain"))
        earlier = written.get((label.name, label.number)) or written.get((label.name, None))
        recalled = earlier if returns else None
        times = max(stanza.times, label.times)
        if lines := _tidy(stanza.lines, keep_asides):
            section = Section(label.name, lines)
            written[label.name, label.number] = written[label.name, None] = section
            sections += [section] * times
        elif stanza.lines:  # nothing but asides
            continue
        elif not label.name:
            sections += sections[-1:] * (times - 1)
        elif _heads(label, following, recalled, spaced):
            following.label = label
        elif label.is_repeat or recalled:
            # With no earlier one, `infer_form` finds the section that was never labelled.
            sections += [recalled or Section(label.name, ())] * times
        room -= sum(len(line) for section in sections[before:] for line in section.lines)
        if room < 0:
            raise NotASongError("too long", "with its repeats written out")
    return sections


def _heads(label: Label, following: _Stanza, recalled: Section | None, spaced: bool) -> bool:
    """Whether a label with a blank line under it belongs to the next stanza."""
    if following.label or not following.lines or label.is_repeat:
        return False
    if spaced or label.name in ("Intro", "Interlude"):
        return spaced
    if recalled:
        return find_repeats([recalled, Section(label.name, tuple(following.lines))])[1]
    return True


def _restore_line_breaks(text: str) -> str:
    if "\n" not in text:
        if text.count("\\n") > 1:
            return text.replace("\\r", "").replace("\\n", "\n")
        if text.count(",") >= max(4, text.count(" ") / _MAX_WORDS_BETWEEN_COMMAS):
            return re.sub(r",(?!\d)", "\n", text)  # AZLyrics dumps join lines with commas
        return re.sub(" {2,}", "\n\n", text)
    text = re.sub(r" +$", "", re.sub(" {2,}", " ", text), flags=re.MULTILINE)
    if text.count("\n\n") > 3 and not re.search(r"[^\n]\n[^\n]", text):  # double-spaced
        return text.replace("\n\n", "\n")
    return text


def _stanzas(text: str, as_typed: bool) -> Iterator[_Stanza]:
    stanza = _Stanza()
    if "[" in text:
        text = _GLUED_LABEL.sub(_unglue, text)
    for line in map(str.strip, text.split("\n")):
        if not line:
            yield stanza
            stanza = _Stanza()
        elif (label := read_label(line)) and not (as_typed and _may_be_sung(line, label)):
            if not label.name:
                continue
            yield stanza
            stanza = _Stanza(label)
            if _is_sung(label.lyric):
                stanza.lines.append(label.lyric)
            elif label.is_repeat and label.times == 1:
                yield stanza
                stanza = _Stanza()
        else:
            line, times = split_repeat_mark(line)
            if line:
                stanza.lines += [line] * times
            else:
                stanza.times = times
    yield stanza


def _may_be_sung(line: str, label: Label) -> bool:
    return line[0].isalpha() and (not label.name or (" - " in line and _is_sung(label.lyric)))


def _unglue(found: re.Match[str]) -> str:
    label = read_label(found[1].strip())
    return f"{found[1]}\n" if label and label.name else found[0]


def _is_sung(after_label: str) -> bool:
    """Tells "Chorus: we ride at dawn" from "Chorus: Ana & Bo"."""
    names = [part.split() for part in _BETWEEN_NAMES.split(after_label)]
    marked = not after_label or read_label(f"Chorus {after_label}") is not None  # "repeat 2X"
    return not marked and any(len(name) > 3 or any(map(str.islower, name)) for name in names)


def _tidy(lines: list[str], keep_asides: bool) -> tuple[str, ...]:
    text = _NOTE.sub("", _STANZA_NUMBER.sub("", "\n".join(lines)))
    if "*" in text:
        text = _EMPHASIS.sub(r"\1", text)
    if not keep_asides and ("(" in text or ")" in text):
        for _ in range(2):  # an aside may hold another
            text = _ASIDE.sub(lambda aside: "\n" if "\n" in aside[0] else " ", text)
        text = text.replace("(", "").replace(")", "")
    text = text.replace("[", "").replace("]", "")
    return tuple(filter(None, map(_tidy_line, text.split("\n"))))


@lru_cache(maxsize=256)  # a song's repeated lines are tidied once, and share one string
def _tidy_line(line: str) -> str:
    line = _LOOSE_PUNCTUATION.sub("", " ".join(line.split()))
    return line if any(map(str.isalnum, line)) else ""

"""The song as the editor holds it, and the marks that stand beside its lines."""

from itertools import count, islice
from string import ascii_uppercase
from typing import Any

from popnet.composing.blueprint import MAX_LINES
from popnet.errors import PopNetError
from popnet.request import check_title
from popnet.song import LABELS, Section, Song
from popnet.text.copies import copied_passages
from popnet.text.fingerprints import Fingerprints
from popnet.text.rhyme import rhyme_groups
from popnet.text.syllables import count_syllables

MAX_LINE_CHARACTERS = 300

Sheet = dict[str, Any]  # {"title": str, "sections": [{"label": str, "lines": [str]}]}


def to_sheet(song: Song) -> Sheet:
    sections = [{"label": section.label, "lines": list(section.lines)} for section in song.sections]
    return {"title": song.title, "sections": sections}


def from_sheet(sheet: Any) -> Song:
    """It comes from a browser, so nothing about it is taken on trust."""
    try:
        sections = tuple(Section(s["label"], tuple(s["lines"])) for s in sheet["sections"])
        song = Song(check_title(sheet["title"]), sections)
    except (KeyError, TypeError):
        raise PopNetError("That is not a song: it needs a title, and sections of lines.") from None
    if max(len(song.lines), len(sections)) > MAX_LINES:
        raise PopNetError(f"The song has {len(song.lines):,} lines; the limit is {MAX_LINES}.")
    if any(section.label not in ("", *LABELS) for section in sections):
        raise PopNetError(f"A section's label must be one of {', '.join(LABELS)}.")
    for line in song.lines:
        if not isinstance(line, str) or len(line) > MAX_LINE_CHARACTERS or "\n" in line:
            raise PopNetError(f"A line is text of at most {MAX_LINE_CHARACTERS} characters.")
    return song


def line_marks(song: Song, fingerprints: Fingerprints | None) -> list[dict[str, Any]]:
    """For each sung line: its syllables, its rhyme's letter and colour, and its copied parts."""
    marks: list[dict[str, Any]] = []
    colours, firsts = count(), dict[tuple[str, ...], list[int]]()
    for section in song.sections:
        groups = rhyme_groups(section.lines)
        order = [group for group in dict.fromkeys(groups) if group is not None]
        if section.lines not in firsts:  # a chorus keeps its colours when it returns
            firsts[section.lines] = list(islice(colours, len(order)))
        for line, group in zip(section.lines, groups, strict=True):
            marks.append({"syllables": count_syllables(line), "rhyme": "", "copied": []})
            if group is not None:
                index = order.index(group)
                marks[-1]["rhyme"] = ascii_uppercase[index % len(ascii_uppercase)]
                marks[-1]["colour"] = firsts[section.lines][index]
    for passage in copied_passages(song.lines, fingerprints) if fingerprints else ():
        for span in passage:
            marks[span.line]["copied"].append([span.start, span.end])
    return marks

"""Find the title and artist of a file that holds one song: in its first lines, or its name."""

import re
from pathlib import Path

from popnet.corpus.formats.chords import is_chord_line
from popnet.corpus.labels import read_label
from popnet.corpus.page import split_heading
from popnet.corpus.record import Record
from popnet.corpus.titles import plain_title
from popnet.text.words import match_key

FIELD = re.compile(
    r"(title|artist|genre|album|year|date|key|tempo|bpm|capo|tuning|writers?) ?: *(.*)",
    re.IGNORECASE,
)
_BYLINE = re.compile(
    r"(?i:(?:written |(?:words|lyrics)(?: (?:and|&) music)? )?by):? ([A-Z].{0,60})"
)
_NOTE = re.compile(
    r"key of [A-G]\S*(?: m\w+)?|capo \d+\w*(?: fret)?|(?:\(c\)|©) ?\d{4}.*", re.IGNORECASE
)
_UNDERLINE = re.compile(r"[=_~*-]{3,}")
_FILING_PREFIX = re.compile(r"^(?:\d{4}-\d\d-\d\d[ _-]+|0\d[ ._-]+|\d\d?(?:\. | - ))(?=\S)")
_FILING_SUFFIX = re.compile(
    r"(?:[ -]+v\d+| - (?:final|draft|lyrics|chords)(?: \d+)?)+$", re.IGNORECASE
)
_HEADER_LINES = 20


def names_from_file(path: Path) -> tuple[str, str]:
    """The artist and title in a name such as "03 - Ana - Paper Moon v2.txt"."""
    name = path.name.removesuffix(".gz").rpartition(".")[0]
    name = path.resolve().parent.name if name.lower() == "lyrics" else name
    name = _FILING_SUFFIX.sub("", _FILING_PREFIX.sub("", name[:250]).replace("_", " ")) or name
    artist, dash, title = name.partition(" - ")
    return (artist, title) if dash and plain_title(name) != artist else ("", name)


def read_song_sheet(path: Path, text: str) -> Record:
    artist, title = names_from_file(path)
    _, text = split_heading(title, text)  # a file may be named anything, so it is never "wrong"
    lines = [line.strip() for line in text.strip().split("\n")]
    fields: dict[str, str] = {}
    start = 0
    for line, following in zip(lines[:_HEADER_LINES], [*lines[1:], ""], strict=False):
        if field := FIELD.fullmatch(line):
            fields[field[1].lower()] = field[2].strip(" \"'")
        elif (byline := _BYLINE.fullmatch(line)) and (fields or not line.lower().startswith("by")):
            fields.setdefault("artist", byline[1])  # at the very top, "By Monday" is a lyric
        elif start == 0 and _is_title(line, following, title):
            fields["title"] = line.strip(' "#*')
        elif line and not (_NOTE.fullmatch(line) or _UNDERLINE.fullmatch(line)):
            break
        start += 1
    sung = [line for line in lines[start:] if not is_chord_line(line)]
    return Record(
        fields.get("title") or title,
        "\n".join(sung),
        fields.get("artist") or artist,
        fields.get("genre", ""),
        str(path),
    )


def _is_title(line: str, following: str, file_title: str) -> bool:
    """A song may also open by singing its title, so the line must stand apart from the rest."""
    if not match_key(line) or read_label(line):
        return False
    named = match_key(file_title).startswith(match_key(line))
    if not following or read_label(following) or _BYLINE.fullmatch(following):
        return named
    return bool(_UNDERLINE.fullmatch(following) or FIELD.fullmatch(following))

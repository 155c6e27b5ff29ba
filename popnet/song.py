"""Songs, their sections, and the text form in which people read them."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from popnet.errors import PopNetError

Task = Literal["line", "verse", "song"]
TASKS: tuple[Task, ...] = get_args(Task)

UNTITLED = "Untitled"
LABELS = (
    "Intro",
    "Verse",
    "Pre-Chorus",
    "Chorus",
    "Post-Chorus",
    "Refrain",
    "Bridge",
    "Interlude",
    "Outro",
)
_LABEL_LINE = re.compile(rf"\[({'|'.join(LABELS)})(?: \d+)?\]")


@dataclass(frozen=True, slots=True)
class Section:
    label: str  # one of LABELS, or "" for a plain stanza
    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Song:
    title: str
    sections: tuple[Section, ...]
    artist: str = ""
    genre: str = ""

    @property
    def text(self) -> str:
        return render_sections(self.sections)

    @property
    def lines(self) -> list[str]:
        """The sung lines alone, repeats written out."""
        return sung_lines(self.sections)


def require_song(song: object) -> None:
    if not isinstance(song, Song):
        raise PopNetError("Give a draft or a song; `read_draft` makes one from text.")


def sung_lines(sections: Iterable[Section]) -> list[str]:
    return [line for section in sections for line in section.lines]


def render_sections(sections: Iterable[Section]) -> str:
    """Labels in brackets, verses numbered, and a blank line between sections."""
    verse_numbers = itertools.count(1)
    stanzas = []
    for section in sections:
        label = section.label
        if label == "Verse":
            label += f" {next(verse_numbers)}"
        stanzas.append("\n".join([f"[{label}]", *section.lines] if label else section.lines))
    return "\n\n".join(stanzas)


def parse_sections(text: str) -> tuple[Section, ...]:
    """The inverse of `render_sections`. Lyrics from elsewhere go through `read_songs`."""
    sections = []
    for stanza in filter(None, text.split("\n\n")):
        lines = stanza.split("\n")
        label = _LABEL_LINE.fullmatch(lines[0])
        sections.append(Section(label[1], tuple(lines[1:])) if label else Section("", tuple(lines)))
    return tuple(sections)

"""A model's text as a person sees it: no marker, and each repeat written out."""

import re
from dataclasses import dataclass
from typing import Any

from popnet.models.prompt import REPEAT
from popnet.song import LABELS, Section, Song, Task

_LABEL = re.compile(rf"\[({REPEAT})?({'|'.join(LABELS)})(?: \d+)?\]")
_UNSHOWN = re.compile(r"\[[^\]]*\]?|\]|(?<=\?)\?+|[\ufffd\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True, kw_only=True)
class Draft(Song):
    """What a model wrote, under the title, genre and artist that were asked for."""

    task: Task
    seed: int  # writes this draft again
    missed: tuple[str, ...] = ()  # a sentence for each thing asked for that it lacks

    def as_json(self) -> dict[str, Any]:
        fields = ("title", "task", "seed", "text", "lines")
        return {name: getattr(self, name) for name in fields} | {"missed": list(self.missed)}


def read_model_text(text: str, cut_off: bool = False) -> tuple[Section, ...]:
    """With `cut_off`, the last line is unfinished, and goes unless it is most of the text."""
    raw_lines = [line.strip() for line in text.split("\n")]
    if cut_off and sum(len(sung_part(line)) for line in raw_lines[:-1]) > len(raw_lines[-1]):
        raw_lines.pop()
    sections: list[Section] = []
    latest: dict[str, Section] = {}
    label = ""
    lines: list[str] = []
    for line in [*raw_lines, ""]:
        marker = _LABEL.fullmatch(line)
        if lines and (marker or not line):
            latest[label] = Section(label, tuple(lines))
            sections.append(latest[label])
            label, lines = "", []
        if marker and marker[1] and marker[2] in latest:
            sections.append(latest[marker[2]])
        elif marker and not marker[1]:
            label = marker[2]
        elif sung := sung_part(line):
            lines.append(sung)
    return tuple(sections)


def sung_part(line: str) -> str:
    line = " ".join(_UNSHOWN.sub("", line).split())
    return line if any(map(str.isalnum, line)) else ""

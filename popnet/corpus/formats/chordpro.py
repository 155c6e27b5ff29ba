"""ChordPro: lyrics with chords in brackets and directives in braces."""

import re
from collections.abc import Iterator
from pathlib import Path

from popnet.corpus.formats.columns import Columns
from popnet.corpus.formats.files import MAX_SONG_FILE_BYTES, open_text
from popnet.corpus.formats.song_sheet import names_from_file
from popnet.corpus.labels import read_label
from popnet.corpus.record import Record

_DIRECTIVE = re.compile(r"\{\s*([\w-]+)[\s:]*(.*)\}")
_NEW_SONG = re.compile(r"\{(?:new_song|ns)\}", re.IGNORECASE)
_BRACKETS = re.compile(r"\[[^\[\]]*\](?:-(?=\w))?")
_SYLLABLE_BREAK = re.compile(r"(?<=[a-z]) - (?=[a-z])")
_SUNG = re.compile(r"[^\W\dxX]|\d\d")  # bar lines and "x2" are not
_SHORT_FORMS = {"t": "title", "c": "comment", "ci": "comment", "cb": "comment"} | {
    f"{edge[0]}o{part[0]}": f"{edge}_of_{part}"
    for edge in ("start", "end")
    for part in ("chorus", "verse", "bridge", "tab", "grid")
}
_UNSUNG = ("tab", "grid", "abc", "ly", "svg")


def read_chordpro(path: Path, named: Columns) -> Iterator[Record]:
    artist, title = names_from_file(path)
    for sheet in filter(str.strip, _NEW_SONG.split(open_text(path, MAX_SONG_FILE_BYTES).read())):
        fields, lyrics = read_sheet(sheet)
        yield Record(
            fields.get("title", title), lyrics, fields.get("artist", artist), "", str(path)
        )


def read_sheet(sheet: str) -> tuple[dict[str, str], str]:
    fields, lines, sung = {}, [], True
    for line in map(str.strip, sheet.split("\n")):
        if directive := _DIRECTIVE.fullmatch(line):
            name, value = directive[1].lower(), directive[2].strip()
            name = _SHORT_FORMS.get(name, name)
            fields[name] = value
            if name.startswith("start_of_"):
                part = name.removeprefix("start_of_")
                sung = part not in _UNSUNG
                label = read_label(f"[{value}]") if value else None
                lines += ["", f"[{label.name if label and label.name else part}]"]
            elif name.startswith("end_of_"):
                sung = True
                lines.append("")
            elif name == "chorus":
                lines.append("[Repeat Chorus]")
            elif name.startswith("comment"):
                lines.append(f"[{value}]")
        elif sung and not line.startswith("#"):
            words = _SYLLABLE_BREAK.sub("", _BRACKETS.sub(_keep_if_label, line))
            only_chords = "[" in line and not _SUNG.search(words)
            if not only_chords:
                lines.append(words)
    return fields, "\n".join(lines)


def _keep_if_label(brackets: re.Match[str]) -> str:
    label = read_label(brackets[0])
    return brackets[0] if label and label.name else ""

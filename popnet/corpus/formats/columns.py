"""Find a song's fields among the columns of a table or the keys of an object."""

import ast
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from popnet.corpus.record import Record
from popnet.errors import PopNetError
from popnet.text.words import match_key

Columns = Mapping[str, str]  # field -> column name

# For each field: its own name, names that can mean only it, and names that may mean it.
_USUAL_NAMES = {
    "title": ("title", "songtitle songname tracktitle trackname song", "track name"),
    "lyrics": ("lyrics", "lyric songlyrics songtext plainlyrics", "text words body content"),
    "artist": ("artist", "artistname artists artistnames", "primaryartist singer performer band"),
    "genre": ("genre", "genres musictype", "tag style"),
}
FIELDS = tuple(_USUAL_NAMES)
_SLUG = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


def matching_columns(names: Iterable[str], field: str, named: Columns) -> list[str]:
    keys = [(name, match_key(name)) for name in names]
    for tier in [match_key(named[field])] if field in named else _USUAL_NAMES[field]:
        if found := [name for name, key in keys if key in tier.split()]:
            return found
    return []


def find_columns(names: list[str], named: Columns) -> dict[str, str]:
    columns = {}
    for field in FIELDS:
        found = matching_columns(names, field, named)
        if len(found) > 1:
            raise PopNetError(
                f"the {field} could be in {' or '.join(map(repr, found))}; "
                f"name one with --column {field}=NAME"
            )
        if found:
            columns[field] = found[0]
        elif field in named or field == "lyrics" or (field == "title" and len(names) > 1):
            raise _missing_column(field, names, named)
    return columns


def _missing_column(field: str, names: list[str], named: Columns) -> PopNetError:
    shown = ", ".join(name[:30] for name in names[:12] if name) or "none"
    wanted = repr(named[field]) if field in named else f"for the {field}"
    return PopNetError(
        f"it has no column {wanted} (it has: {shown}); name one with --column {field}=NAME"
    )


def make_record(row: Mapping[str, Any], columns: Columns, place: str, artist: str = "") -> Record:
    cells = {field: row.get(column) for field, column in columns.items()}
    title, lyrics = _text(cells.get("title")), _text(cells["lyrics"])
    artist = _first_name(cells.get("artist")) or artist
    if "-" in title + artist and _SLUG.fullmatch(title) and _SLUG.fullmatch(artist):
        title, artist = title.replace("-", " "), artist.replace("-", " ")  # MetroLyrics
    return Record(title, lyrics, artist, _first_name(cells.get("genre")), place)


def _text(cell: object) -> str:
    if isinstance(cell, list):
        return "\n".join(map(_text, cell))
    if isinstance(cell, dict):  # {"verse1": ..., "chorus": ...}
        return "\n\n".join(f"[{label}]\n{_text(lines)}" for label, lines in cell.items())
    if isinstance(cell, float):  # a spreadsheet stores the title 1989 as a number
        return "" if cell != cell else f"{cell:.15g}"
    return "" if cell is None else str(cell)


def _first_name(cell: object) -> str:
    """An artist may come as an object, a list, or a list that pandas printed."""
    if isinstance(cell, str) and cell.startswith(("['", '["', "[]")) and len(cell) < 2000:
        with suppress(ValueError, SyntaxError):
            cell = ast.literal_eval(cell)
    if isinstance(cell, list):
        cell = cell[0] if cell else None
    return _text(cell.get("name") if isinstance(cell, dict) else cell)

"""JSON and JSON Lines: LyricsGenius dumps of any age, lists of songs, and `{title: lyrics}`."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from popnet.corpus.formats.columns import Columns, find_columns, make_record, matching_columns
from popnet.corpus.formats.files import open_text
from popnet.corpus.record import Dropped, Record
from popnet.errors import PopNetError

_CONTAINERS = ("artists", "albums", "songs", "tracks", "song", "data")


def read_json(path: Path, named: Columns) -> Iterator[Record | Dropped]:
    try:
        document = json.load(open_text(path))
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
        return read_json_lines(path, named)  # `datasets` and pandas save JSON Lines as .json
    return _walk(document, str(path), named)


def read_json_lines(path: Path, named: Columns) -> Iterator[Record | Dropped]:
    for number, line in enumerate(open_text(path), 1):
        place = f"{path}, line {number}"
        try:
            yield from _walk(json.loads(line), place, named) if line.strip() else ()
        except json.JSONDecodeError as error:
            yield Dropped("unreadable", "", "", place, f"it is not JSON ({error.msg})")


def _walk(node: object, place: str, named: Columns, artist: str = "") -> Iterator[Record | Dropped]:
    if isinstance(node, list):
        for number, item in enumerate(node, 1):
            yield from _walk(item, f"{place}, item {number}", named, artist)
    elif not isinstance(node, dict):
        yield Dropped("unreadable", "", "", place, "it is not an object with a title and lyrics")
    elif inner := _container(node, named):
        owner = node.get("artist") or (node.get("name") if inner == "songs" else None) or artist
        owner = owner.get("name", "") if isinstance(owner, dict) else owner
        yield from _walk(node[inner], place, named, str(owner))
    else:
        try:
            yield make_record(node, _columns(tuple(node), tuple(named.items())), place, artist)
        except PopNetError as error:
            if not _is_keyed_by_title(node, named):
                yield Dropped("unreadable", str(node.get("title", "")), artist, place, str(error))
                return
            for title, lyrics in node.items():
                if title != "artist":
                    owner = node.get("artist") or artist
                    yield Record(title, lyrics or "", owner, place=f"{place}, {title[:60]!r}")


def _container(node: Mapping[str, object], named: Columns) -> str | None:
    inner = next((key for key in _CONTAINERS if isinstance(node.get(key), list | dict)), None)
    return inner if inner and not matching_columns(node, "lyrics", named) else None


@lru_cache(maxsize=64)
def _columns(keys: tuple[str, ...], named: tuple[tuple[str, str], ...]) -> Columns:
    return find_columns(list(keys), dict(named))


def _is_keyed_by_title(node: Mapping[str, object], named: Columns) -> bool:
    if named or {"title", "lyrics"} & set(node):
        return False
    texts = [value for value in node.values() if value is not None]
    songs = sum(isinstance(text, str) and len(text.split()) > 5 for text in texts)
    return all(isinstance(text, str) for text in texts) and 2 * songs > len(texts)

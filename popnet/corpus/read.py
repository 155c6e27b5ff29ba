"""Find the files in a source, and give each to the reader for its format."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from popnet.corpus.formats import chordpro, documents, json_songs, lrc, tables
from popnet.corpus.formats.columns import Columns
from popnet.corpus.formats.files import MAX_FILE_BYTES, check_size
from popnet.corpus.record import Dropped, Record
from popnet.downloads import dataset_bytes, download
from popnet.errors import PopNetError
from popnet.locate import is_on_hub
from popnet.storage import MANIFEST

Source = str | os.PathLike[str]

_READERS: dict[str, Callable[[Path, Columns], Iterator[Record | Dropped]]] = {
    ".json": json_songs.read_json,
    ".jsonl": json_songs.read_json_lines,
    ".ndjson": json_songs.read_json_lines,
    ".csv": tables.read_delimited,
    ".tsv": tables.read_delimited,
    ".xlsx": tables.read_workbook,
    ".parquet": tables.read_parquet,
    ".txt": documents.read_text,
    ".md": documents.read_markdown,
    ".docx": documents.read_word,
    ".lrc": lrc.read_lrc,
    **dict.fromkeys((".cho", ".chordpro", ".chopro", ".crd", ".pro"), chordpro.read_chordpro),
}
_PAPERWORK = ("readme", "license", "licence", "dataset_infos")


def locate_source(source: Source) -> Path:
    """A path as it is; a Hub dataset as the folder that it was downloaded to."""
    name = os.fspath(source)
    path = Path(name).expanduser()
    if name and path.exists():
        return path
    if not is_on_hub(name):
        raise PopNetError(f"There is no file or folder {name!r}.")
    patterns = [f"*{suffix}{packed}" for suffix in _READERS for packed in ("", ".gz")]
    if dataset_bytes(name, patterns) > MAX_FILE_BYTES:
        raise PopNetError(f"{name} holds more than the limit of {MAX_FILE_BYTES // 10**6:,} MB.")
    return download(name, "dataset", patterns)


def source_files(root: Path) -> list[Path]:
    """Hidden files, and those that Word and macOS leave behind, are not the user's songs."""
    if not root.is_dir():
        return [root]
    files: list[Path] = []
    closed: list[OSError] = []
    for folder, subfolders, names in os.walk(root, onerror=closed.append):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__MACOSX"))]
        if MANIFEST in names:  # PopNet's own output, inside the folder that it was made from
            subfolders.clear()
            files.append(Path(folder, MANIFEST))
            continue
        files += [Path(folder, name) for name in names if not name.startswith((".", "~$"))]
        files += [link for name in subfolders if (link := Path(folder, name)).is_symlink()]
    return sorted(files + [Path(error.filename) for error in closed])


def read_file(path: Path, columns: Columns) -> list[Record | Dropped]:
    """A file that cannot be read becomes one entry that says why."""
    reader = _READERS.get(Path(path.name.lower().removesuffix(".gz")).suffix)
    if path.name == MANIFEST:
        return [Dropped("not a lyrics file", "", "", str(path.parent), "PopNet wrote this folder")]
    if not path.is_file():
        return [Dropped("unreadable", "", "", str(path), "it is a link or a closed folder")]
    if reader is None or path.stem.lower() in _PAPERWORK:
        detail = (
            "it is paperwork" if reader else f"PopNet does not read {path.suffix or 'such'} files"
        )
        return [Dropped("not a lyrics file", "", "", str(path), detail)]
    try:
        check_size(path.stat().st_size, MAX_FILE_BYTES)
        return list(reader(path, columns)) or [Dropped("no lyrics", "", "", str(path), "no rows")]
    except Exception as error:  # each format's library raises its own kinds
        return [Dropped("unreadable", "", "", str(path), str(error) or type(error).__name__)]

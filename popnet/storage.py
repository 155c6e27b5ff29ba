"""Write files and folders whole or not at all, and stamp what is stored with its format."""

import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import xxhash

from popnet.errors import PopNetError

MANIFEST = "popnet.json"
FORMAT_VERSIONS = {
    "dataset": 1,
    "model": 1,
    "checkpoint": 1,
    "fingerprints": 1,
    "evaluation": 1,
    "report": 1,
    "votes file": 1,
    "vote": 1,
    "dry run": 1,
}


@contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = _sibling(path, "partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yields an empty folder that takes the place of `path` if the block succeeds."""
    path = path.resolve()
    partial, previous = _sibling(path, "partial"), _sibling(path, "previous")
    partial.mkdir(parents=True)
    try:
        yield partial
        if path.exists():
            path.rename(previous)
        partial.rename(path)
    finally:
        if previous.exists() and not path.exists():
            previous.rename(path)
        shutil.rmtree(partial, ignore_errors=True)
        shutil.rmtree(previous, ignore_errors=True)


def _sibling(path: Path, role: str) -> Path:
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.{role}")


def digest_files(paths: Iterable[Path]) -> str:
    digest, buffer = xxhash.xxh3_128(), memoryview(bytearray(2**18))
    for path in paths:
        digest.update(path.name.encode())
        with path.open("rb", buffering=0) as file:
            while size := file.readinto(buffer):
                digest.update(buffer[:size])
    return digest.hexdigest()


def stamp(kind: str) -> dict[str, Any]:
    return {"kind": kind, "format_version": FORMAT_VERSIONS[kind]}


def check_stamp(stored: dict[str, Any], kind: str, path: Path) -> None:
    if stored.get("kind") != kind:
        raise PopNetError(f"{path} is not a PopNet {kind}.")
    if stored.get("format_version") != FORMAT_VERSIONS[kind]:
        raise PopNetError(
            f"{path} is in {kind} format {stored.get('format_version')}, "
            "which this version cannot read; upgrade PopNet."
        )


def write_manifest(folder: Path, kind: str, contents: dict[str, Any]) -> None:
    """Lists the folder's files too, so that a later run can tell them from the user's."""
    files = {name: digest_files([folder / name]) for name in files_in(folder) if name != MANIFEST}
    manifest = stamp(kind) | contents | {"files": files}
    text = json.dumps(manifest, indent=2, ensure_ascii=False)
    (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")


def read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    try:
        manifest = dict(json.loads((folder / MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise PopNetError(f"{folder / MANIFEST} cannot be read: {error}.") from error
    check_stamp(manifest, kind, folder)
    return manifest


def check_replaceable(folder: Path, kind: str) -> None:
    """Passes only if replacing `folder` can lose nothing but PopNet's own earlier output."""
    if folder.is_file():
        raise PopNetError(f"{folder} is a file; name a new folder for the output.")
    if folder.resolve() == Path.cwd():
        raise PopNetError("The output cannot be the current folder; name a new one inside it.")
    ours = read_manifest(folder, kind)["files"] if (folder / MANIFEST).exists() else {}
    for name in files_in(folder):
        if name != MANIFEST and (name not in ours or ours[name] != digest_files([folder / name])):
            why = (
                "has been changed since PopNet wrote it" if name in ours else "PopNet did not write"
            )
            raise PopNetError(
                f"{folder} holds {name}, which {why}; move it or name a new folder for the output."
            )


def files_in(folder: Path) -> list[str]:
    """At any depth, less what macOS and Python leave behind."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
    return sorted(p.as_posix() for p in paths if {".DS_Store", "__pycache__"}.isdisjoint(p.parts))

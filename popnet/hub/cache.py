"""Converted models, kept by the content of what they were converted from."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from filelock import FileLock

from popnet.errors import PopNetError
from popnet.storage import digest_files

_KEPT_ENTRIES = 8
_SEAL = "digest"


def cache_folder() -> Path:
    return (
        Path(os.environ.get("POPNET_CACHE") or platformdirs.user_cache_dir("popnet")) / "converted"
    )


@contextmanager
def cache_entry(key: str, convert: Callable[[Path], None]) -> Iterator[Path]:
    """The entry's folder, converted first if it is missing, unfinished or damaged.

    No other process changes the cache until the block ends. The seal is written last.
    """
    root = cache_folder()
    entry = root / key
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / "lock"):
            seal = entry / _SEAL
            if not seal.exists() or seal.read_bytes() != _digest_entry(entry):
                _make_room(root, entry)
                entry.mkdir(exist_ok=True)
                convert(entry)
                seal.write_bytes(_digest_entry(entry))
            os.utime(entry)
            yield entry
    except OSError as error:
        raise PopNetError(
            f"The cache in {root} cannot be written ({error.strerror}); "
            "set POPNET_CACHE to another folder."
        ) from error


def _digest_entry(entry: Path) -> bytes:
    return digest_files(sorted(path for path in entry.iterdir() if path.name != _SEAL)).encode()


def _make_room(root: Path, entry: Path) -> None:
    others = [path for path in root.glob("v*-" + "[0-9a-f]" * 32) if path != entry]
    others.sort(key=os.path.getmtime, reverse=True)
    for stale in [entry, *others[_KEPT_ENTRIES - 1 :]]:
        shutil.rmtree(stale, ignore_errors=True)

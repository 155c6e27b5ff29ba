"""Open a file within the size limits."""

import gzip
import io
import zipfile
from pathlib import Path
from typing import TextIO

import charset_normalizer

from popnet.errors import PopNetError

MAX_FILE_BYTES = 1_000_000_000  # on disk and unpacked alike
MAX_SONG_FILE_BYTES = 20_000_000


def check_size(size_bytes: int, limit_bytes: int) -> None:
    if size_bytes > limit_bytes:
        raise PopNetError(f"it holds more than the limit of {limit_bytes // 10**6:,} MB")


def check_zip_size(path: Path, limit_bytes: int) -> None:
    with zipfile.ZipFile(path) as archive:
        parts = (part for part in archive.infolist() if "/media/" not in part.filename)
        check_size(sum(part.file_size for part in parts), limit_bytes)


def open_text(path: Path, limit_bytes: int = MAX_FILE_BYTES) -> TextIO:
    """Line endings come back as "\\n"."""
    check_size(path.stat().st_size, limit_bytes)
    if path.suffix.lower() == ".gz":
        with gzip.open(path) as packed:
            check_size(packed.seek(limit_bytes + 1), limit_bytes)
            packed.seek(0)
            data = packed.read()
    else:
        data = path.read_bytes()
    guess = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if guess is None:
        raise PopNetError("it is not text in UTF-8, UTF-16 or Windows-1252")
    encoding = "utf_8_sig" if guess.encoding == "utf_8" else guess.encoding
    return io.TextIOWrapper(io.BytesIO(data), encoding)

"""An evaluation's folder, which keeps every draft and score so that none is made twice."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from xxhash import xxh3_128_hexdigest

from popnet.errors import PopNetError
from popnet.storage import MANIFEST, atomic_file, read_manifest, stamp


class Store:
    """One small file an entry, written whole: a kill loses at most the entry in hand."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if (folder / MANIFEST).exists():
            read_manifest(folder, "evaluation")
        elif folder.is_file() or any(folder.glob("*")):
            raise PopNetError(f"{folder} holds other files; name a new folder for the output.")
        self.write(MANIFEST, json.dumps(stamp("evaluation")).encode())

    def remember(self, kind: str, key: Any, make: Callable[[], Any]) -> Any:
        """`key` holds all that the entry depends on."""
        name = f"{kind}/{digest(key)}.json"
        try:
            return json.loads((self.folder / name).read_bytes())
        except (FileNotFoundError, ValueError):
            made = make()
        self.write(name, json.dumps(made).encode())
        return made

    def write(self, name: str, content: bytes) -> None:
        with atomic_file(self.folder / name) as file:
            file.write(content)


def digest(value: Any) -> str:
    return xxh3_128_hexdigest(json.dumps(value, sort_keys=True).encode())

"""PopNet writes pop lyrics from a title."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from popnet.corpus.build import read_songs
    from popnet.corpus.drafts import read_draft
    from popnet.corpus.selection import Selection
    from popnet.decoding.draft import Draft
    from popnet.errors import PopNetError
    from popnet.exports import export
    from popnet.lyricist import Lyricist
    from popnet.song import Section, Song

__version__ = "0.1.0"
__all__ = [
    "Draft",
    "Lyricist",
    "PopNetError",
    "Section",
    "Selection",
    "Song",
    "export",
    "read_draft",
    "read_songs",
]

# Imported on first use: writing a verse should not wait for the corpus readers, nor the reverse.
_HOMES = {
    "Draft": "decoding.draft",
    "Lyricist": "lyricist",
    "PopNetError": "errors",
    "Section": "song",
    "Selection": "corpus.selection",
    "Song": "song",
    "export": "exports",
    "read_draft": "corpus.drafts",
    "read_songs": "corpus.build",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'popnet' has no attribute {name!r}")
    return getattr(import_module(f"popnet.{_HOMES[name]}"), name)

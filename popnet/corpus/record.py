"""What readers find, and what is said of each song that is left out."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Record:
    """A song as its source holds it, before any cleaning."""

    title: str
    lyrics: str
    artist: str = ""
    genre: str = ""
    place: str = ""  # the file, and the row where it has rows


@dataclass(frozen=True, slots=True)
class Dropped:
    reason: str
    title: str
    artist: str
    place: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}{f' ({self.detail})' if self.detail else ''}."


class NotASongError(Exception):
    """A cleaning step's verdict on one record."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

"""Read a song that someone is working on. Unlike a training song, it keeps its asides."""

import sys
from pathlib import Path

from popnet.corpus.characters import repair_characters, repair_name
from popnet.corpus.clean import MAX_SONG_CHARACTERS, clean_record
from popnet.corpus.formats.song_sheet import read_song_sheet
from popnet.corpus.read import read_file
from popnet.corpus.record import Dropped, NotASongError, Record
from popnet.corpus.sections import read_sections
from popnet.errors import PopNetError
from popnet.song import Section, Song


def read_draft(text: str, title: str = "Untitled") -> Song:
    if not isinstance(text, str):
        raise PopNetError(f"Lyrics must be text, not {type(text).__name__}.")
    if len(text) > MAX_SONG_CHARACTERS:
        raise PopNetError(
            f"The lyrics have {len(text):,} characters; the limit is {MAX_SONG_CHARACTERS:,}."
        )
    sections = [s for s in read_sections(repair_characters(text), keep_asides=True) if s.lines]
    if not sections:
        raise PopNetError("The lyrics have no words.")
    return Song(title, tuple(sections))


def read_tune(text: str) -> tuple[Section, ...]:
    """Pasted lyrics, without page junk or backing vocals, and with their chorus found."""
    read_draft(text)
    try:
        return clean_record(read_song_sheet(Path("Untitled.txt"), repair_characters(text))).sections
    except NotASongError as verdict:
        raise PopNetError(f"The tune cannot be read as lyrics ({verdict.reason}).") from verdict


def read_draft_records(name: str) -> list[Record]:
    """From any file that `prepare` reads, or from standard input if `name` is "-"."""
    if name == "-":
        return [read_song_sheet(Path("Untitled.txt"), repair_characters(sys.stdin.read()))]
    if not Path(name).expanduser().is_file():
        raise PopNetError(f"There is no file {name!r}.")
    records = []
    for record in read_file(Path(name).expanduser(), {}):
        if isinstance(record, Dropped):
            raise PopNetError(str(record))
        records.append(record)
    return records


def read_draft_file(name: str) -> Song:
    records = read_draft_records(name)
    if len(records) != 1:
        raise PopNetError(f"{name} holds {len(records):,} songs; give a file with one.")
    return read_draft(records[0].lyrics, repair_name(records[0].title) or "Untitled")

"""Read a song that someone is working on. Unlike a training song, it keeps its asides."""

import re
import sys
import tempfile
from pathlib import Path

from popnet.corpus.characters import repair_characters, repair_name
from popnet.corpus.clean import MAX_NAME_CHARACTERS, MAX_SONG_CHARACTERS, clean_record
from popnet.corpus.form import infer_form
from popnet.corpus.formats.chordpro import read_sheet
from popnet.corpus.formats.files import MAX_SONG_FILE_BYTES
from popnet.corpus.formats.song_sheet import FIELD, read_song_sheet
from popnet.corpus.page import strip_page_junk
from popnet.corpus.read import read_file
from popnet.corpus.record import Dropped, NotASongError, Record
from popnet.corpus.sections import read_sections
from popnet.errors import PopNetError
from popnet.song import UNTITLED, Section, Song, sung_lines

_CHORDPRO = re.compile(r"^\{(?:t|title|start_of_\w+|so[cv])\b", re.MULTILINE)


def read_draft(text: str, title: str | None = None) -> Song:
    """Lyrics as typed, pasted or exported. With no `title`, a heading in them may name one."""
    _check_size(text)
    if _CHORDPRO.search(text):
        fields, text = read_sheet(repair_characters(text))
        title = title or fields.get("title")
    elif FIELD.match(text.lstrip("\ufeff \r\n")):
        record = _as_sheet(text)
        title, text = title or record.title, record.lyrics
    sections = typed_sections(strip_page_junk(repair_characters(text)))
    title = title or UNTITLED
    if len(title) > MAX_NAME_CHARACTERS:
        raise PopNetError(f"The title has over {MAX_NAME_CHARACTERS} characters.")
    return Song(title, infer_form(title, list(sections)) if len(sections) > 1 else sections)


def typed_sections(text: str) -> tuple[Section, ...]:
    _check_size(text)
    try:
        sections = read_sections(repair_characters(text), keep_asides=True, as_typed=True)
    except NotASongError as verdict:
        raise PopNetError("The lyrics are too long with their repeats written out.") from verdict
    if not sung_lines(sections):
        raise PopNetError("The lyrics have no words.")
    return tuple(section for section in sections if section.lines)


def read_tune(text: str) -> tuple[Section, ...]:
    """Pasted lyrics, without chords or backing vocals, and with their chorus found."""
    _check_size(text)
    try:
        return clean_record(
            _as_sheet(read_draft(text).text if _CHORDPRO.search(text) else text)
        ).sections
    except NotASongError as verdict:
        raise PopNetError(f"The tune cannot be read as lyrics ({verdict.reason}).") from verdict


def _check_size(text: object) -> None:
    if not isinstance(text, str):
        raise PopNetError(f"Lyrics must be text, not {type(text).__name__}.")
    if len(text) > MAX_SONG_CHARACTERS:
        raise PopNetError(
            f"The lyrics have {len(text):,} characters; the limit is {MAX_SONG_CHARACTERS:,}."
        )


def _as_sheet(text: str) -> Record:
    return read_song_sheet(Path(f"{UNTITLED}.txt"), repair_characters(text))


def read_draft_records(name: str) -> list[Record]:
    """From any file that `prepare` reads, or from standard input if `name` is "-"."""
    if name == "-":
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"{UNTITLED}.txt")
            path.write_bytes(sys.stdin.buffer.read(MAX_SONG_FILE_BYTES + 1))
            return read_draft_records(str(path))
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
    title = repair_name(records[0].title)
    return read_draft(records[0].lyrics, None if title == UNTITLED else title)

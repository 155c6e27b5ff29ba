"""One record in, one song out, or the reason why it is not a song."""

from popnet.corpus.characters import repair_characters, repair_name
from popnet.corpus.form import infer_form
from popnet.corpus.page import check_heading, check_is_lyrics, split_heading, strip_page_junk
from popnet.corpus.record import NotASongError, Record
from popnet.corpus.sections import read_sections
from popnet.corpus.titles import plain_title
from popnet.song import UNTITLED, Section, Song, sung_lines

MAX_SONG_CHARACTERS = 50_000
MAX_NAME_CHARACTERS = 300
_MIN_WORDS_PASTED_TWICE = 60


def clean_record(record: Record, keep_asides: bool = False) -> Song:
    """Raises `NotASongError` for a record that holds no song."""
    if len(record.lyrics) > MAX_SONG_CHARACTERS:
        raise NotASongError("too long", f"over {MAX_SONG_CHARACTERS:,} characters")
    if max(map(len, (record.title, record.artist, record.genre))) > MAX_NAME_CHARACTERS:
        raise NotASongError("too long", f"a name of over {MAX_NAME_CHARACTERS} characters")
    title = repair_name(record.title)
    heading, text = split_heading(title, repair_characters(record.lyrics))
    if heading and title:
        check_heading(title, heading)
    text = strip_page_junk(text)
    check_is_lyrics(title, text)
    title = plain_title(title)
    sections = _once(read_sections(text, keep_asides))
    if not sung_lines(sections):
        raise NotASongError("no lyrics")
    artist, genre = repair_name(record.artist), repair_name(record.genre).lower()
    return Song(title or UNTITLED, infer_form(title, sections), artist, genre)


def _once(sections: list[Section]) -> list[Section]:
    """Undo a song pasted twice. A short song that is simply sung twice stays as it is."""
    lines = sung_lines(sections)
    half = lines[: len(lines) // 2]
    if lines != half * 2 or len(" ".join(set(half)).split()) < _MIN_WORDS_PASTED_TWICE:
        return sections
    kept, lines_left = [], len(half)
    for section in sections:
        if lines_left > 0:
            kept.append(Section(section.label, section.lines[:lines_left]))
        lines_left -= len(section.lines)
    return kept

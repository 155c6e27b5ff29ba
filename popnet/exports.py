"""A song in the forms that other programs take."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from popnet.errors import PopNetError, require_one_of
from popnet.song import Section, Song, render_sections, require_song

_NO_TAGS = str.maketrans("[]{}", "()()")
_CHORUSES = ("Chorus", "Post-Chorus", "Refrain")
_MAX_CHARACTERS = {"suno": 5000, "ace-step": 4096}


def export(song: Song, format: str = "text") -> str:
    """As "text", "chordpro", "suno", "ace-step" or "yue". Every repeat is written out."""
    require_song(song)
    require_one_of("format", format, FORMATS)
    text = FORMATS[format](song) + "\n"
    if len(text) > _MAX_CHARACTERS.get(format, len(text)):
        raise PopNetError(
            f"The song has {len(text):,} characters, and {format} takes "
            f"{_MAX_CHARACTERS[format]:,}; cut a section."
        )
    return text


def _text(song: Song) -> str:
    return f"Title: {song.title}\n\n{song.text}"


def _tagged(song: Song) -> str:
    return render_sections(_sections(song))


def _yue(song: Song) -> str:
    """YuE drops, without a word, any section whose tag is not one of its four."""
    stanzas = []
    for section in _sections(song):
        tag = section.label if section.label in ("Bridge", "Outro") else _kind(section)
        stanzas.append("\n".join([f"[{tag.lower()}]", *section.lines]))
    return "\n\n".join(stanzas)


def _chordpro(song: Song) -> str:
    stanzas = [f"{{title: {song.title.translate(_NO_TAGS)}}}"]
    for section in _sections(song):
        kind = "bridge" if section.label == "Bridge" else _kind(section)
        # A line that starts with # would be a comment.
        lines = (f"＃{line[1:]}" if line.startswith("#") else line for line in section.lines)
        stanzas.append(
            "\n".join([f"{{start_of_{kind}: {section.label}}}", *lines, f"{{end_of_{kind}}}"])
        )
    return "\n\n".join(stanzas)


def _kind(section: Section) -> str:
    return "chorus" if section.label in _CHORUSES else "verse"


def _sections(song: Song) -> Iterator[Section]:
    """Each with a label, and with nothing in its lines that could pass for a tag or a chord."""
    for section in song.sections:
        lines = tuple(line.translate(_NO_TAGS) for line in section.lines)
        yield replace(section, label=section.label or "Verse", lines=lines)


FORMATS: dict[str, Callable[[Song], str]] = {
    "text": _text,
    "chordpro": _chordpro,
    "suno": _tagged,
    "ace-step": _tagged,
    "yue": _yue,
}

"""One song a file: plain text, Markdown and Word."""

import re
from collections.abc import Iterator
from pathlib import Path

from popnet.corpus.formats.columns import Columns
from popnet.corpus.formats.files import MAX_SONG_FILE_BYTES, check_zip_size, open_text
from popnet.corpus.labels import read_label
from popnet.corpus.page import split_heading
from popnet.corpus.record import Record
from popnet.corpus.titles import plain_title
from popnet.text.words import match_key

_TRACK_NUMBER = re.compile(r"^(?:0\d[ ._-]+|\d\d?(?:\. | - ))(?=\S)")
_FIELD = re.compile(r"\s*(title|artist|genre|album|year|key|tempo|bpm|capo) ?: *(.*)\n?", re.I)
_FRONT_MATTER = re.compile(r"\A\s*---\n(.{0,2000}?)\n---\n", re.DOTALL)
_BYLINE = re.compile(r"\s*[Bb]y:? ((?:[A-Z][\w.'&-]* ?){1,5})\n")
_CHORD = r"[A-G][#b]?(?:m|maj|min|dim|aug|sus|add)?\d{0,2}(?:sus\d)?(?:/[A-G][#b]?)?"
_CHORD_LINE = re.compile(rf"^[ |]*{_CHORD}(?:[ |]+{_CHORD})+[ |]*\n", re.MULTILINE)


def read_text(path: Path, named: Columns) -> Iterator[Record]:
    yield _record(path, open_text(path, MAX_SONG_FILE_BYTES).read())


def read_markdown(path: Path, named: Columns) -> Iterator[Record]:
    from markdown_it import MarkdownIt

    text = open_text(path, MAX_SONG_FILE_BYTES).read().replace("\0", "")
    blocks = []
    if front := _FRONT_MATTER.match(text):
        blocks = [line for line in front[1].split("\n") if _FIELD.match(line)]
        text = text[front.end() :]
    tokens = MarkdownIt().disable(["lheading", "reference"]).parse(text)
    for opening, token in zip([None, *tokens], tokens, strict=False):
        if token.type in ("fence", "code_block"):
            blocks.append(token.content)
        elif token.type == "inline":
            parts = ("\n" if "break" in p.type else p.content for p in token.children or ())
            is_heading = opening is not None and opening.type == "heading_open"
            blocks.append(_heading("".join(parts), blocks) if is_heading else "".join(parts))
    yield _record(path, "\n\n".join(blocks))


def read_word(path: Path, named: Columns) -> Iterator[Record]:
    import docx

    check_zip_size(path, MAX_SONG_FILE_BYTES)
    blocks: list[str] = []
    for paragraph in docx.Document(str(path)).paragraphs:
        style = paragraph.style.name if paragraph.style else ""
        is_heading = paragraph.text.strip() and style.startswith(("Title", "Heading"))
        blocks.append(_heading(paragraph.text, blocks) if is_heading else paragraph.text)
    # With soft line breaks, a paragraph is a stanza; without them, it is a line.
    yield _record(path, "\n".join(f"{block}\n" if "\n" in block else block for block in blocks))


def names_from_file(path: Path) -> tuple[str, str]:
    """The artist and title in a name such as "03 - Ana - Paper Moon.txt"."""
    name = _TRACK_NUMBER.sub("", path.name.removesuffix(".gz").rpartition(".")[0]).replace("_", " ")
    if plain_title(name) == name.partition(" - ")[0]:  # "Paper Moon - Demo"
        return "", name
    artist, dash, title = name.partition(" - ")
    return (artist, title) if dash else ("", name)


def _heading(text: str, blocks_above: list[str]) -> str:
    opens = not any(block.strip() and not _FIELD.match(block) for block in blocks_above)
    return f"Title: {text}" if opens and text.strip() and not read_label(text) else f"[{text}]"


def _record(path: Path, text: str) -> Record:
    artist, title = names_from_file(path)
    fields = {}
    while field := _FIELD.match(text):
        fields[field[1].lower()] = field[2].strip(" \"'")
        text = text[field.end() :]
    _, text = split_heading(title, text)  # a file may be named anything, so it is never "wrong"
    first, _, rest = text.lstrip().partition("\n")
    stands_apart = rest.lstrip(" ").startswith(("\n", "[")) or _BYLINE.match(rest)
    if "title" not in fields and stands_apart and match_key(first) == match_key(title):
        title, text = first.strip(' "#*'), rest
    if byline := _BYLINE.match(text):
        artist, text = byline[1], text[byline.end() :]
    return Record(
        fields.get("title") or title,
        _CHORD_LINE.sub("", text),
        fields.get("artist") or artist,
        fields.get("genre", ""),
        str(path),
    )

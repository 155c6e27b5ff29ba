"""One song a file: plain text, Markdown and Word."""

import re
from collections.abc import Iterator
from pathlib import Path

from popnet.corpus.formats.columns import Columns
from popnet.corpus.formats.files import MAX_SONG_FILE_BYTES, check_zip_size, open_text
from popnet.corpus.formats.song_sheet import FIELD, read_song_sheet
from popnet.corpus.labels import read_label
from popnet.corpus.record import Record

_FRONT_MATTER = re.compile(r"\A\s*---\n(.{0,2000}?)\n---\n", re.DOTALL)
_HTML = re.compile(r"<!--[^>]*>|</?(?!br)\w[^<>]*>")


def read_text(path: Path, named: Columns) -> Iterator[Record]:
    yield read_song_sheet(path, open_text(path, MAX_SONG_FILE_BYTES).read())


def read_markdown(path: Path, named: Columns) -> Iterator[Record]:
    from markdown_it import MarkdownIt

    text = open_text(path, MAX_SONG_FILE_BYTES).read().replace("\0", "")
    blocks = []
    if front := _FRONT_MATTER.match(text):
        blocks = [line for line in front[1].split("\n") if FIELD.fullmatch(line)]
        text = text[front.end() :]
    tokens = MarkdownIt().disable(["lheading", "reference"]).parse(text)
    for opening, token in zip([None, *tokens], tokens, strict=False):
        if token.type in ("fence", "code_block", "html_block"):
            blocks.append(_HTML.sub("", token.content))
        elif token.type == "inline":
            parts = ("\n" if "break" in p.type else p.content for p in token.children or ())
            block = _HTML.sub("", "".join(parts))
            blocks.append(_heading(block, blocks) if opening and opening.tag[:1] == "h" else block)
    yield read_song_sheet(path, "\n\n".join(blocks))


def read_word(path: Path, named: Columns) -> Iterator[Record]:
    import docx

    check_zip_size(path, MAX_SONG_FILE_BYTES)
    blocks: list[str] = []
    # Through the XML, since `Document.paragraphs` leaves out tables and tracked insertions.
    for paragraph in docx.Document(str(path)).element.body.xpath(".//w:p"):
        text = "".join(
            run.text for run in paragraph.xpath("./w:r | ./*[not(self::w:moveFrom)]/w:r")
        )
        is_heading = (paragraph.style or "").startswith(("Title", "Subtitle", "Heading"))
        is_heading = is_heading and text.strip() and not text.lower().startswith("by ")
        blocks.append(_heading(text, blocks) if is_heading else text)
    # With soft line breaks, a paragraph is a stanza; without them, it is a line.
    yield read_song_sheet(path, "\n".join(f"{b}\n" if "\n" in b else b for b in blocks))


def _heading(text: str, blocks_above: list[str]) -> str:
    """The first heading is the title; the others are labels or notes."""
    above = filter(str.strip, blocks_above)
    opens = all(FIELD.fullmatch(block) and not block.startswith("Title") for block in above)
    return f"Title: {text}" if opens and text.strip() and not read_label(text) else f"[{text}]"

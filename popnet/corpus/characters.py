"""Repair the characters that scraping and copying damage."""

import html
import re
from functools import lru_cache

import ftfy

_FORMATTING = re.compile(r"</?(?:[biup]|em|strong)>|\x1b\[[\d;]*m", re.IGNORECASE)
_INVISIBLE = re.compile("[\u00ad\u200b\u200c\u200e\u200f\u2060\ufeff\x00-\x08\x0e-\x1f\x7f]")
_ODD_SPACE = re.compile(r"[^\S \n]")
_LINE_BREAK = re.compile(r"\r{1,2}\n|[\r\v\f\u2028\u2029]|<br ?/?>\n?", re.IGNORECASE)
_LOST_APOSTROPHE = re.compile(r"\?(?<=[a-zI]\?)(?=(?:[stmd]|ll|re|ve)\b)")
_ENTITY = re.compile(r"&#?\w{1,8};")
# Lyrics sites watermark their pages with Cyrillic letters that look Latin.
_LOOKALIKES = str.maketrans("аеорсухіАЕОРСХ", "aeopcyxiAEOPCX")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_WORD = re.compile(r"[\w']+")


def repair_characters(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _LINE_BREAK.sub("\n", text))
    text = _LOST_APOSTROPHE.sub("'", _FORMATTING.sub("", text))
    if not text.isascii():
        text = "\n".join(
            line if line.isascii() else _repair_line(line) for line in text.split("\n")
        )
    return _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))


def repair_name(name: str) -> str:
    """A title, an artist or a genre, on one line."""
    return " ".join(repair_characters(name).split())


@lru_cache(maxsize=256)
def _repair_line(line: str) -> str:
    line = ftfy.fix_text(line, unescape_html=False)
    return _WORD.sub(_restore_latin, line) if _CYRILLIC.search(line) else line


def _restore_latin(word: re.Match[str]) -> str:
    latin = word[0].translate(_LOOKALIKES)
    return latin if re.search("[A-Za-z]", word[0]) and not _CYRILLIC.search(latin) else word[0]

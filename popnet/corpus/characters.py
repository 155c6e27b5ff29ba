"""Repair the characters that scraping and copying damage."""

import html
import re

import ftfy

_INVISIBLE = re.compile("[\u00ad\u200b\u200c\u200e\u200f\u2060\ufeff\x00-\x08\x0e-\x1f\x7f]")
_ODD_SPACE = re.compile(r"[^\S \n]")
_LINE_BREAK = re.compile(r"\r*\n|[\r\v\f\u2028\u2029]|<br ?/?>\n?", re.IGNORECASE)
_DAMAGED_LINE = re.compile(r"^.*[^\x00-\x7f].*$", re.MULTILINE)
_ENTITY = re.compile(r"&#?\w{1,8};")
# Lyrics sites watermark their pages with Cyrillic letters that look Latin.
_LOOKALIKES = str.maketrans("аеорсухіАЕОРСХ", "aeopcyxiAEOPCX")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_WORD = re.compile(r"[\w']+")


def repair_characters(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _LINE_BREAK.sub("\n", text))
    if not text.isascii():
        text = _DAMAGED_LINE.sub(lambda line: ftfy.fix_text(line[0], unescape_html=False), text)
    if _CYRILLIC.search(text):
        text = _WORD.sub(_restore_latin, text)
    return _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))


def repair_name(name: str) -> str:
    """A title, an artist or a genre, on one line."""
    return " ".join(repair_characters(name).split())


def _restore_latin(word: re.Match[str]) -> str:
    latin = word[0].translate(_LOOKALIKES)
    return latin if re.search("[A-Za-z]", word[0]) and not _CYRILLIC.search(latin) else word[0]

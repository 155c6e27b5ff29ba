"""Recognise the lines of a chord sheet that nobody sings."""

import re

_CHORD = re.compile(
    r"\(?[A-G][#b]?(?:m|maj|min|dim|aug|sus|add|M|[#b+-]?\d{1,2}){0,4}(?:/[A-G][#b]?)?\)?|N\.?C\.?"
)
_FILLER = re.compile(r"[|/:.,%-]+|\(?(?:x\d|\dx)\)?")
_TABLATURE = re.compile(r" *[A-Ga-g]?[|:]-[-\d|hpbrx/\\~ ]{4,}")
_LEAD_IN = re.compile(r"^ *(?:intro|outro|solo|instrumental|chords|break) ?:", re.IGNORECASE)


def is_chord_line(line: str) -> bool:
    symbols = [word for word in _LEAD_IN.sub("", line).split() if not _FILLER.fullmatch(word)]
    return bool(_TABLATURE.fullmatch(line) or (symbols and all(map(_CHORD.fullmatch, symbols))))

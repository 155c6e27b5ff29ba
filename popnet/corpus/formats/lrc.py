"""LRC: timed lyrics, in which a line may carry every time at which it is sung."""

import re
from collections.abc import Iterator
from pathlib import Path

from popnet.corpus.formats.columns import Columns
from popnet.corpus.formats.files import MAX_SONG_FILE_BYTES, check_size, open_text
from popnet.corpus.formats.song_sheet import names_from_file
from popnet.corpus.record import Record
from popnet.corpus.titles import title_key

_TIME = re.compile(r"\[(\d{1,3}):(\d\d?)(?:[.:](\d{1,3}))?\]")
_WORD_TIME = re.compile(r"<\d{1,3}:\d\d?(?:[.:]\d{1,3})?>")
_TAG = re.compile(r"^\s*\[(ti|ar):([^\]\n]*)\]", re.IGNORECASE | re.MULTILINE)
_TRANSLATION = re.compile(r"「.*」")


def read_lrc(path: Path, named: Columns) -> Iterator[Record]:
    text = open_text(path, MAX_SONG_FILE_BYTES).read()
    tags = {name.lower(): value.strip() for name, value in _TAG.findall(text)}
    artist, title = names_from_file(path)
    title = tags.get("ti") or title
    if tags.get("ar", "").lower() not in ("", "various", "various artists"):
        artist = tags["ar"]

    timed = []
    for line in text.split("\n"):
        words = _WORD_TIME.sub("", _TIME.sub("", line)).strip()
        times = [int(m) * 60 + float(f"{s}.{fraction}0") for m, s, fraction in _TIME.findall(line)]
        # A blank line stamped over and over clears the display; stamped once, it ends a stanza.
        if (words or len(times) == 1) and not _TRANSLATION.fullmatch(words):
            timed += [(seconds, words) for seconds in times]
    check_size(sum(len(words) for _, words in timed), MAX_SONG_FILE_BYTES)
    lines = [words for _, words in sorted(timed, key=lambda entry: entry[0])]
    if lines and " - " in lines[0] and title_key(title) in map(title_key, lines[0].split(" - ")):
        del lines[0]  # "Title - Artist"
    yield Record(title, "\n".join(lines), artist, place=str(path))

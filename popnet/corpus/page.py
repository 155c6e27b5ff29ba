"""Remove what a lyrics page adds around the lyrics, and recognise pages that hold none."""

import re
from difflib import SequenceMatcher

from popnet.corpus.record import NotASongError
from popnet.corpus.titles import title_key
from popnet.text.words import match_key

_HEADING = re.compile(
    r"\s*(?P<site>\d+ Contributors?|Translations(?=\S))?(?P<name>.{0,900}?) Lyrics"
)
_BLURB = re.compile(r"\A.{0,1500}?(?:…|\.\.\.) ?Read More *", re.DOTALL)
_ADVERT = re.compile(r"See [^\n]{1,80}? LiveGet tickets as low as \$\d+")
# Sung, these words go on after a space or a comma; the site's are glued to whatever follows.
_SUGGESTION = re.compile(r"You might also like(?! +\S|[,.?!]|ly\b)")
_EMBED = re.compile(r"(?:\d{1,4}(?:\.\dK)?)?Embed(?:Share URLCopyEmbedCopy)? *$", re.MULTILINE)
_LATER_HEADING = re.compile(r"^\d+ Contributor.{0,900}? Lyrics", re.MULTILINE)
_CREDIT = re.compile(
    r"^[ (*]*(?:(?:(?:written|produced|composed|transcribed|submitted) by ?[:：]"
    r"|(?:lyrics|words|music|words (?:and|&) music) by ?[:：]"
    r"|(?:(?:song)?writer|publisher)(?:s|\(s\))?:"
    r"|copyright (?:©|\(c\)|\d{4})|©|https?://|www\.|submit corrections|this lyrics is not for)"
    r"|(?:written|produced|composed|transcribed|lyrics|words (?:and|&) music) by "
    r"(?-i:[A-Z][\w.']+ [A-Z])).*(?:\n(?:and|&) (?-i:[A-Z][\w.']+ [A-Z]).*)?\n?",
    re.IGNORECASE | re.MULTILINE,
)
_PLACEHOLDER = re.compile(
    r"\W*(?:(?:this (?:song|track) is (?:an )?)?instrumental|(?:no )?lyrics not (?:found|available)"
    r"|lyrics for this song have yet to be.*|unfortunately, we are not licensed.*)\W*",
    re.IGNORECASE | re.DOTALL,
)
_LIST_ENTRY = re.compile(r"^ *\d{1,4}[.)] |\w ?[-–—~] [\"']?[A-Z0-9]|\((?:feat|ft)\.|\d:\d\d\)? *$")
_NOT_A_SONG = re.compile(
    r"\b(commentary|liner notes|booklet|set ?list|track ?list)[)\]]", re.IGNORECASE
)
_MIN_LIST_LINES = 10


def split_heading(title: str, text: str) -> tuple[str, str]:
    """The name in a page's "Title Lyrics" heading, if there is one, and the text after it."""
    heading = _HEADING.match(text)
    if heading is None:
        return "", text
    rest = text[heading.end() :]
    if heading["site"] or rest.startswith("[") or title_key(heading["name"]) == title_key(title):
        return heading["name"].strip(), _BLURB.sub("", rest)
    return "", text


def check_heading(title: str, heading: str) -> None:
    """A search for a song sometimes lands on a playlist or a book that mentions it."""
    wanted, found = title_key(title), match_key(heading)
    if wanted in found or title_key(heading) in match_key(title):
        return
    if SequenceMatcher(None, wanted, found[-len(wanted) - 2 :]).ratio() < 0.7:
        raise NotASongError("wrong page", f"the page is headed {heading[-60:]!r}")


def strip_page_junk(text: str) -> str:
    text = _SUGGESTION.sub("", _ADVERT.sub("", text))
    if "Embed" in text:
        text = _LATER_HEADING.sub("\n", _EMBED.sub("", text))
    return _CREDIT.sub("", text)


def check_is_lyrics(title: str, text: str) -> None:
    if kind := _NOT_A_SONG.search(title):
        raise NotASongError("wrong page", f"its title says {kind[1]!r}")
    if _PLACEHOLDER.fullmatch(text):
        raise NotASongError("no lyrics", "a placeholder")
    lines = [line for line in dict.fromkeys(text.split("\n")) if line.strip() and line[0] != "["]
    lines = lines[:: 1 + len(lines) // (2 * _MIN_LIST_LINES)]  # a sample tells as much
    entries = sum(bool(_LIST_ENTRY.search(line)) and _is_mostly_names(line) for line in lines)
    if len(lines) >= _MIN_LIST_LINES and entries > 0.6 * len(lines):
        raise NotASongError("wrong page", "a list of tracks")


def _is_mostly_names(line: str) -> bool:
    words = line.split()
    return 2 * sum(map(str.islower, words)) < len(words)

"""Tell a song's own title from what a release adds to it."""

import re

from popnet.text.words import match_key

_VERSION_WORDS = (
    r"remix|re-?master(?:ed)?|version|edit|mix|acoustic|demo|dub|bootleg|unplugged|mono|stereo"
    r"|explicit|bonus track|a ?cappella|instrumental|cover|live (?:at|in|from|on)|soundtrack"
)
_VERSION = rf"(?:[^()\[\]]*\b(?:{_VERSION_WORDS})\b[^()\[\]]*|live(?: \d+)?|from [\"'].*)"
_GUESTS = r"(?:feat\b|ft\.|featuring )[^()\[\]]*"
_VERSION_NOTE = re.compile(rf" ?[(\[]{_VERSION}[)\]]| - {_VERSION}$| remix$", re.IGNORECASE)
# "(with Ana)" names a guest, but "(With You)" and "(with you)" are part of the title.
_GUEST_NOTE = re.compile(
    rf" ?[(\[](?:(?i:{_GUESTS})|with (?!You|Me\b)[A-Z][^()\[\]]*)[)\]]| (?i:feat|ft)\. .*"
)


def plain_title(title: str) -> str:
    """The title without "(Live)", "- 2011 Remaster" or "(feat. Ana)"."""
    return _VERSION_NOTE.sub("", _GUEST_NOTE.sub("", title)).strip() or title


def is_other_version(title: str) -> bool:
    return bool(_VERSION_NOTE.search(title))


def title_key(title: str) -> str:
    """The same for every version and spelling of a title."""
    title = plain_title(title)
    return match_key(re.sub(r"\([^()]*\)|\[[^\[\]]*\]| - .*", "", title)) or match_key(title)

"""Tell a song's own title from what a release adds to it."""

import re

from popnet.text.words import match_key

_ANYWHERE = r"remix|re-?master(?:ed)?|acoustic|unplugged|bootleg|soundtrack|live (?:at|in|from|on)"
# These are everyday words too, so they count only at the end: "(Radio Edit)", not "(Cover Me)".
_AT_THE_END = (
    r"version|edit|mix|demo|dub|mono|stereo|explicit|bonus track|a ?cappella|instrumental"
    r"|(?<!for )(?<!take )cover"
)
_VERSION = (
    rf"(?:[^()\[\]]*\b(?:(?:{_ANYWHERE})\b[^()\[\]]*|(?:{_AT_THE_END})(?: \d+)?)"
    r"|live(?: \d+)?|from [\"'].*)"
)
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
    return bool(_VERSION_NOTE.search(title)) or "/" in title or "medley" in title.lower()


def title_key(title: str) -> str:
    """The same for every version and spelling of a title."""
    title = plain_title(title)
    return match_key(re.sub(r"\([^()]*\)|\[[^\[\]]*\]| - .*", "", title)) or match_key(title)

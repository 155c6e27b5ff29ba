"""Read section labels and repeat marks, in the many ways that people write them."""

import re
from dataclasses import dataclass

_SPELLINGS = {
    "Pre-Chorus": r"pre[- ]?(?:chorus|hook|coro|refrain|estribillo)|pre$",
    "Post-Chorus": r"post[- ]?(?:chorus|hook|coro|refrain|estribillo)",
    "Chorus": r"chorus|chrous|hook|coro|estribillo|refrão|ch$",
    "Refrain": r"refrain|refrán",
    "Verse": r"verse|verso|couplet|strophe|v(?=\d$)",
    "Bridge": r"bridge|middle (?:8|eight)|puente",
    "Intro": r"intro(?:duction)?",
    "Outro": r"outro|coda",
    "Interlude": r"interlud(?:e|io)",
}
# Songs sing these words too, so they count as labels only inside square brackets.
_BRACKETED_INTERLUDE = re.compile(r"(?:break(?:down)?|drop|skit|spoken)\b", re.IGNORECASE)
_NUMBERS = {
    word: number
    for words in ("one two three four five", "first second third fourth fifth", "i ii iii iv v")
    for number, word in enumerate(words.split(), 1)
}
_TIMES = r"(?:[x×] ?(\d\d?)|(\d\d?) ?(?:[x×]|times)|(twice|(?:two|three|four) times))"
_TIMES_ANYWHERE = re.compile(rf"(?<![a-z0-9]){_TIMES}(?![a-z0-9])", re.IGNORECASE)
_LABEL = re.compile(
    r"(?:(?:repeat:?|back to) (?:the )?)?"
    r"(?:(?P<before>first|second|third|fourth|fifth|\d)(?:st|nd|rd|th)? |(?:final|last|spoken) )?"
    rf"(?P<name>{'|'.join(_SPELLINGS.values())})"
    r"(?:[ -]?#?(?P<after>\d\d?|one|two|three|four|five|i{1,3}|iv|v)[ab]?)?"
    r"\b(?P<rest>.*)",
    re.IGNORECASE,
)
_LABEL_WORD = re.compile(
    rf"\d|repeat|back to|(?:\w+ )?(?:{'|'.join(_SPELLINGS.values())})", re.IGNORECASE
)
_PLAIN_REST = re.compile(
    r"[\W_]*(?:repeat(?:s|ed)?|again)?"
    r"(?: ?(?:to|and(?: then)?|until|till?) (?:fade|end)(?: out)?)?[\W_]*"
    r"|[ )]?:.*| +w/.*| ?\(.*| [-–] .*",
    re.IGNORECASE,
)
_REPEAT_MARK = re.compile(
    r"(?:[(\[{*] ?(?:repeat:? ?)?" + _TIMES + r" ?[)\]}*]|[(\[{*] ?repeat ?[)\]}*]"
    # Bare, "x2" is a mark but "my X5" is a car and "love me 2 times" is a lyric.
    r"|(?:^|(?<=[ ,.!?)-]))(?:repeat:? ?)?(?:(?-i:[x×]|X(?=[24])) ?(\d\d?)|(\d)[x×])"
    r"|^(?:repeat:? ?)?X ?(\d\d?)) *$",
    re.IGNORECASE,
)
_DIRECTION = re.compile(
    r"repeat(?: \d\b.{0,15}| (?:to|and|until|till?) fade.*)"
    r"|instrumental(?: break)?|(?:guitar|sax|piano|drum) solo",
    re.IGNORECASE,
)
_SINGER = re.compile(r"(?:(?:[A-Z][\w.'$-]+|and|&),? ){0,5}(?!Sa(?:id|y)\b)[A-Z][\w.'$-]+:")
_INLINE = re.compile(r"(?:\**:| [-–] )[ *]*(.+)")
_RECALL = re.compile("repeat|again|back to", re.IGNORECASE)
_DECORATION = " []{}()<>*#_=~-"
MAX_TIMES = 16


@dataclass(frozen=True, slots=True)
class Label:
    name: str  # one of song.LABELS, or "" for a note such as "[Ana]" or "[Guitar Solo]"
    number: int | None = None
    times: int = 1
    is_repeat: bool = False
    lyric: str = ""  # what follows "Chorus:" on the same line, which may be a singer's name


def read_label(line: str) -> Label | None:
    """None for a sung line."""
    bracketed = line[0] == "[" and line.rstrip(": ")[-1] == "]" and line.count("]") == 1
    bare = line.strip(_DECORATION)
    times = _TIMES_ANYWHERE.search(bare) if _LABEL_WORD.match(bare) else None
    bare = bare.replace(times[0], "").strip(_DECORATION) if times else bare
    found = _LABEL.match(bare)
    if found and (bracketed or _PLAIN_REST.fullmatch(found["rest"])):
        name = next(
            n for n, s in _SPELLINGS.items() if re.match(s, bare[found.start("name") :], re.I)
        )
        word = (found["before"] or found["after"] or "").lower()
        inline = None if line[0] in "[({" else _INLINE.match(found["rest"])
        return Label(
            name,
            number=int(word) if word.isdigit() else _NUMBERS.get(word),
            times=_count(times),
            is_repeat=bool(_RECALL.search(bare[: len(bare) - len(inline[1])] if inline else bare)),
            lyric=inline[1] if inline else "",
        )
    if _DIRECTION.fullmatch(bare) or (line[-1] == ":" and _SINGER.fullmatch(line)):
        return Label("")
    if bracketed and line != "[?]" and not _REPEAT_MARK.fullmatch(line):
        return Label("Interlude" if _BRACKETED_INTERLUDE.match(bare) else "")
    return None


def split_repeat_mark(line: str) -> tuple[str, int]:
    """A line without its closing "x2" or "(repeat)", and how many times it is sung."""
    if line[-1] not in ")]}*xX×0123456789":
        return line, 1
    mark = _REPEAT_MARK.search(line, max(0, len(line) - 24))
    return (line[: mark.start()].rstrip(" -,"), _count(mark)) if mark else (line, 1)


def _count(mark: re.Match[str] | None) -> int:
    if mark is None:
        return 1
    number = next(filter(None, mark.groups()), "2").split()[0].lower()
    return min(max(int(number), 1), MAX_TIMES) if number.isdigit() else _NUMBERS.get(number, 2)

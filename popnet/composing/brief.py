"""Read what a user asks of a song's form, rhyme and metre."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from popnet.composing.blueprint import MAX_SECTIONS, MAX_SYLLABLES
from popnet.corpus.labels import read_label
from popnet.errors import PopNetError, require_between
from popnet.song import LABELS

MAX_SECTION_LINES = 24
UNRHYMED = "X"
_MAX_CHARACTERS = 1000
_SHORT = {"i": "intro", "v": "verse", "p": "pre-chorus", "pc": "pre-chorus", "c": "chorus"} | {
    "b": "bridge",
    "o": "outro",
}
_SECTION = re.compile(
    r"(?:(?:final|last) )?(?P<name>middle (?:8|eight)|(?:p(?:re|ost)[- ]?)?[^\W\d_]+)"
    r"(?: ?(?P<number>\d+)\b)?(?: ?[:=(] ?(?P<lines>\d+)(?: lines)?\)?)?"
    r"(?: ?\(?[x×] ?(?P<times>\d+))?"
)
_NAMED = re.compile(
    rf"\b((?:p(?:re|ost)[- ]?)?(?:{'|'.join(LABELS)})|[a-z]+(?= ?[:=]))(?: \d(?= ?[:=]))? ?[:=]?",
    re.IGNORECASE,
)

Form = Sequence[tuple[str, int | None]]  # each section's label, and its lines if they are set


@dataclass(frozen=True)
class Brief:
    """Schemes and counts are by section label, where "" stands for every section."""

    form: Form = ()
    schemes: dict[str, str] = field(default_factory=dict)
    counts: dict[str, list[int]] = field(default_factory=dict)
    near: bool = False

    def scheme(self, label: str) -> str:
        return self.schemes.get(label, self.schemes.get("", ""))

    def syllables(self, label: str) -> list[int]:
        return self.counts.get(label, self.counts.get("", []))

    def lines(self, label: str) -> int | None:
        """How many lines the scheme and the counts make; the shorter of the two comes round."""
        short, long = sorted((len(self.scheme(label)), len(self.syllables(label))))
        if short and long % short:
            raise PopNetError(
                f"The rhyme scheme has {len(self.scheme(label))} lines and the syllables "
                f"{len(self.syllables(label))}; give as many of each."
            )
        return long if long > 1 else None


def read_brief(form: object, rhyme: object, syllables: object, near: bool) -> Brief:
    schemes = {label: _scheme(text) for label, text in _by_label("rhyme", rhyme).items()}
    counts = {label: _counts(text) for label, text in _by_label("syllables", syllables).items()}
    return Brief(_form(_as_text("form", form)), schemes, counts, near)


def _as_text(name: str, value: object) -> str:
    items = value if isinstance(value, list | tuple) else [] if value is None else [value]
    if not all(isinstance(item, str | int) for item in items):
        raise PopNetError(f"{name} must be text or a list, not {value!r}.")
    text = " ".join(map(str, items))
    if len(text) > _MAX_CHARACTERS:
        raise PopNetError(f"{name} has {len(text):,} characters; the limit is {_MAX_CHARACTERS:,}.")
    return " ".join(text.split())


def _form(text: str) -> Form:
    text = text.lower()
    if re.fullmatch("a[abc ,-]+", text):  # as songwriting books spell forms: ABABCB, AABA
        second = "b" if text.startswith(("aa", "a a", "a-a")) and "c" not in text else "c"
        text = text.translate(str.maketrans("abc", f"v{second}b"))
    if re.fullmatch("[ivpcbo]+", text):
        text = " ".join(text)
    form: list[tuple[str, int | None]] = []
    for found in _SECTION.finditer(text):
        label = _label(_SHORT.get(found["name"], found["name"]))
        # In "verse 2" the number counts verses, and in "verse 8" it can only count lines.
        is_ordinal = int(found["number"] or 0) <= 1 + sum(name == label for name, _ in form)
        size = found["lines"] or (None if is_ordinal else found["number"])
        require_between("A section's lines", int(size or 1), 1, MAX_SECTION_LINES)
        form += [(label, int(size) if size else None)] * min(int(found["times"] or 1), 99)
    if text and not 1 <= len(form) <= MAX_SECTIONS:
        raise PopNetError(f"A form has 1 to {MAX_SECTIONS} sections, not {len(form)}.")
    return form


def _label(name: str) -> str:
    label = read_label(f"[{name}]")
    if not (label and label.name):
        raise PopNetError(f"Unknown section {name!r}; choose from {', '.join(LABELS).lower()}.")
    return label.name


def _by_label(name: str, value: object) -> dict[str, str]:
    """Reads "ABAB" and "verse: ABAB chorus: AABB" alike."""
    everywhere, *named = _NAMED.split(_as_text(name, value))
    parts = {_label(label): text for label, text in zip(named[::2], named[1::2], strict=True)}
    return parts | ({"": everywhere} if everywhere.strip() else {})


def _scheme(text: str) -> str:
    scheme = re.sub(r"[\s,;/-]", "", text).upper()
    # A scheme's letters are neighbours in the alphabet, which tells it from a word.
    letters = sorted(map(ord, set(scheme) - {UNRHYMED}))
    is_word = any(second - first > 2 for first, second in pairwise(letters))
    if is_word or not re.fullmatch(f"[A-Z]{{1,{MAX_SECTION_LINES}}}", scheme):
        raise PopNetError(
            f"A rhyme scheme is 1 to {MAX_SECTION_LINES} letters, such as ABAB, with X for a line "
            f"that need not rhyme; {text.strip()!r} is not."
        )
    return scheme


def _counts(text: str) -> list[int]:
    text = text.strip(" ,;.")
    # "8-6-8-6" and a hymn's "8.6.8.6" are lists, but "8-10" and "7.5" are not.
    numbers = re.split(r"[.-]" if re.fullmatch(r"\d+([.-]\d+){2,}", text) else r"[\s,;/]+", text)
    if not all(map(str.isdecimal, numbers)) or len(numbers) > MAX_SECTION_LINES:
        raise PopNetError(
            f"Syllables are 1 to {MAX_SECTION_LINES} whole numbers, such as 8,6,8,6; "
            f"{text.strip()!r} is not."
        )
    for number in numbers:
        require_between("A line's syllables", int(number), 1, MAX_SYLLABLES)
    return list(map(int, numbers))

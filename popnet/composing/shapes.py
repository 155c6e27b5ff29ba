"""The forms and stanza shapes that a song takes when the user names none.

A shape has a character a line. Equal letters rhyme, X need not, * is the hook, H rhymes with it,
and = is the chorus's last other line, sung again.
"""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

HOOK, HOOK_RHYME, ECHO = "*", "H", "="
VERSE_LINES = 4  # of a verse on its own
HOOK_HOMES = ("Chorus", "Refrain")
RETURNING = ("Pre-Chorus", "Chorus", "Post-Chorus", "Refrain")

# The commonest forms with a chorus among the starter models' training songs.
FORMS = {
    "Verse Chorus Verse Chorus Bridge Chorus": 1,
    "Verse Chorus Verse Chorus Bridge Chorus Outro": 4,
    "Verse Pre-Chorus Chorus Verse Pre-Chorus Chorus Bridge Chorus": 1,
    "Verse Pre-Chorus Chorus Verse Pre-Chorus Chorus Bridge Chorus Outro": 2,
    "Verse Chorus Verse Chorus Verse Chorus Outro": 1,
    "Verse Chorus Verse Chorus Outro": 1,
}
_QUATRAINS = {"XAXA": 3, "AABB": 2, "ABAB": 1}
_SHAPES: dict[str, Mapping[str, int]] = {
    "Verse": {"XAXABB": 3, "AAXBXB": 2, "AABBCC": 2, "XAXAXBXB": 3, "AABBXCXC": 3},
    "Chorus": {
        "*AA*": 1,
        "*H*AA*": 1,
        "*AAXH*": 2,
        "*A*ABB": 1,
        "*AABB*": 1,
        "XAXA**": 1,
        "*A*ABBH*": 1,
    },
    "Pre-Chorus": {"AA": 1, "XAA": 1, "XAXA": 1, "AABB": 1},
    "Post-Chorus": {"X*": 1},
    "Refrain": {"X*": 1},
    "Intro": {"XX": 1},
    "Interlude": {"XX": 1},
    "Outro": {"*X*": 1, "X**": 1, "=**": 2, "*=*": 2, "*X=*": 1, "=*=*": 2},
}

Choice = TypeVar("Choice")


def choose(weights: Mapping[Choice, int], rng: np.random.Generator) -> Choice:
    chances = np.array(list(weights.values()), float)
    return list(weights)[rng.choice(len(chances), p=chances / chances.sum())]


def draw_shape(label: str, lines: int | None, rng: np.random.Generator) -> str:
    shapes = _SHAPES.get(label, _QUATRAINS)
    fitting = {shape: weight for shape, weight in shapes.items() if lines in (None, len(shape))}
    if fitting or lines is None:
        return choose(fitting, rng)
    quatrain = choose(_QUATRAINS, rng)
    return repeat_scheme(quatrain, lines - lines % 4) + ("", "X", "aa", "Xaa")[lines % 4]


def repeat_scheme(scheme: str, lines: int) -> str:
    """ABAB goes on as CDCD: each round has rhymes of its own."""
    return "".join(
        letter if letter == "X" else chr(ord(letter) + 256 * (line // len(scheme)))
        for line, letter in zip(range(lines), scheme * lines, strict=False)
    )

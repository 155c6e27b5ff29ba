"""Put the title in a song."""

import re
import unicodedata
from collections import Counter

from popnet.composing.blueprint import Blueprint, Slot
from popnet.composing.shapes import HOOK_HOMES
from popnet.text.banned import is_slur
from popnet.text.syllables import count_syllables
from popnet.text.words import sings, split_words

_LONGEST_SYLLABLES = 14
_UNSUNG = frozenset('"“”()[]{}<>|*_?#~\\\u200d\ufe0f')


def place_hook(blueprint: Blueprint, title: str, required: bool) -> None:
    """Puts the title in the line that is sung most, of those with room for it."""
    marked = [slot for slot in blueprint.slots if slot.hook]
    for slot in marked:
        slot.hook = ""
    hook = hook_words(title)
    is_sung = any(sings(slot.text or slot.opening, title) for slot in blueprint.slots)
    if not hook or (is_sung and not marked):
        return
    if any(map(is_slur, split_words(hook))):
        blueprint.notes.append("The title is not sung, because PopNet writes no slurs.")
        return
    # With no chorus, a verse ends on it.
    lines = [slot for part in blueprint.parts if part.label in HOOK_HOMES for slot in part.slots]
    lines = lines or [slot for part in blueprint.parts for slot in reversed(part.slots)]
    size, times = count_syllables(hook), Counter(blueprint.sung)
    free = [slot for slot in lines if not (slot.text or slot.opening)]
    if roomy := [slot for slot in free if (slot.syllables or size) >= size]:
        # A rhyme that has not begun can follow the title's last word; one that has may refuse it.
        max(roomy, key=lambda s: (s in marked, times[s], _leads(blueprint, s))).hook = hook
    elif required and not is_sung:
        why = f"its {size} syllables fit no line" if free else "no line is left for it"
        blueprint.notes.append(f"The title is not sung, because {why}.")


def _leads(blueprint: Blueprint, slot: Slot) -> bool:
    order = blueprint.slots.index
    return all(not s.text and order(s) > order(slot) for s in blueprint.partners(slot))


def hook_words(title: str) -> str:
    """The title as a line can hold it: without brackets, quotes or emoji."""
    if count_syllables(title) > _LONGEST_SYLLABLES:  # a subtitle goes first
        title = re.sub(r"(?<=\S) \([^()]*\)", "", title)
    kept = "".join(
        " " if c in _UNSUNG or unicodedata.category(c) in ("So", "Sk") else c for c in title
    )
    return " ".join(kept.split()).strip(" ,.!:;/-") if split_words(kept) else ""

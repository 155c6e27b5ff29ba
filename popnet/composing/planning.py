"""From a title and a brief to a blueprint."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from popnet.composing import shapes
from popnet.composing.blueprint import MAX_LINES, Blueprint, Part, Rhyme, Slot
from popnet.composing.brief import UNRHYMED, Brief, Form
from popnet.composing.lexicon import can_end_line
from popnet.errors import PopNetError
from popnet.song import Section, Task
from popnet.text.banned import is_slur
from popnet.text.rhyme import last_word
from popnet.text.syllables import count_syllables
from popnet.text.words import split_words

_FULL_LINE_SYLLABLES = 8
_LONGEST_HOOK_SYLLABLES = 14
_HOOK_HOMES = ("Chorus", "Refrain")


def plan(task: Task, brief: Brief, start: Sequence[Section], rng: np.random.Generator) -> Blueprint:
    """The hook's place is marked with HOOK; `place_hook` puts the title there."""
    if task == "song":
        form = brief.form or [(label, None) for label in shapes.choose(shapes.FORMS, rng).split()]
        form = _after_start(form, start, keep_whole=bool(brief.form))
    elif brief.form:
        raise PopNetError(f"A form is for a song, not a {task}.")
    elif len(start) > 1:
        raise PopNetError(f"The start has {len(start)} stanzas, too many for a {task}.")
    else:
        form = [("", None)]
    if task == "line" and (brief.lines("") or sum(len(section.lines) for section in start) > 1):
        raise PopNetError("That is several lines; ask for a verse or a song.")

    planner = _Planner(brief, rng)
    parts = []
    for index, (label, lines) in enumerate(form):
        given = start[index].lines if index < len(start) else ()
        is_open = index == len(start) - 1
        lines = 1 if task == "line" else len(given) if given and not is_open else lines
        parts.append(planner.part(label, lines, given, is_open))
    blueprint = Blueprint(parts)
    if len(blueprint.sung) > MAX_LINES:
        raise PopNetError(f"That song has {len(blueprint.sung)} lines; the limit is {MAX_LINES}.")
    return blueprint


def _after_start(form: Form, start: Sequence[Section], keep_whole: bool) -> Form:
    """The user's sections take the place of the form's first ones."""
    begun, rest = [], list(form)
    for section in start:
        labels = [label for label, _ in rest]
        label = section.label or (labels[0] if rest else "Verse")
        begun.append(rest[labels.index(label)] if label in labels else (label, None))
        if label in labels[: 1 if keep_whole else 3]:
            del rest[: labels.index(label) + 1]
    return [*begun, *(rest or ([] if keep_whole else [("Chorus", None)]))]


class _Planner:
    def __init__(self, brief: Brief, rng: np.random.Generator) -> None:
        self._brief, self._rng = brief, rng
        self._first: dict[str, tuple[str, Part]] = {}  # by label: its shape, and the part
        self._hook = Slot(hook=shapes.HOOK)

    def part(self, label: str, lines: int | None, given: Sequence[str], is_open: bool) -> Part:
        first_shape, first = self._first.get(label, ("", None))
        if first and label in shapes.RETURNING and not given and lines in (None, len(first.slots)):
            return first
        if first and lines in (None, len(first.slots)) and len(given) <= len(first.slots):
            shape = first_shape
        else:
            shape, first = self._shape(label, lines, len(given)), None
        part = Part(label, self._slots(label, shape, len(given), first))
        for index, (slot, line) in enumerate(zip(part.slots, given, strict=False)):
            _give(slot, line, is_open and index == len(given) - 1)
        self._first.setdefault(label, (shape, part))
        return part

    def _shape(self, label: str, lines: int | None, given: int) -> str:
        brief, kind = self._brief, label or "Verse"
        lines = lines or brief.lines(kind)
        if lines is None and not label:
            lines = 4
        if lines is None and (brief.scheme(kind) or given):
            lines = len(shapes.draw_shape(kind, None, self._rng))
        if lines is not None and lines < given:
            lines *= -(-given // lines)
        if (scheme := brief.scheme(kind)) and lines:
            return shapes.repeat_scheme(scheme, lines)
        return shapes.draw_shape(kind, lines, self._rng)

    def _slots(self, label: str, shape: str, given: int, first: Part | None) -> tuple[Slot, ...]:
        brief, kind = self._brief, label or "Verse"
        counts, asked = brief.syllables(kind), bool(brief.scheme(kind))
        sizes = Counter(shape)
        sounds: dict[str, Rhyme] = {}
        slots = []
        for index, letter in enumerate(shape):
            count = counts[index % len(counts)] if counts else None
            hook_placed = any(self._hook in part.slots for _, part in self._first.values())
            hook_placed |= self._hook in slots
            can_hook = self._hook.syllables == count if hook_placed else label in _HOOK_HOMES
            if letter == shapes.HOOK and index >= given and can_hook:
                self._hook.syllables = count
                slots.append(self._hook)
                continue
            chorus = self._first["Chorus"][1].slots if "Chorus" in self._first else ()
            echoes = [slot for slot in chorus if not slot.hook and slot.syllables == count]
            if letter == shapes.ECHO and index >= given and echoes:
                slots.append(echoes[-1])
                continue
            slot = Slot(syllables=count, like=first.slots[index] if first else None)
            if letter == shapes.HOOK_RHYME and not asked:
                slot.rhyme = self._hook.rhyme = self._hook.rhyme or Rhyme(near=True)
            elif letter not in (UNRHYMED, shapes.HOOK, shapes.ECHO) and sizes[letter] > 1:
                slot.rhyme = sounds.setdefault(letter, Rhyme(brief.near or not asked, asked))
            slots.append(slot)
        return tuple(slots)


def begin_with(blueprint: Blueprint, lines: Sequence[str]) -> None:
    if len(lines) > len(blueprint.sung):
        raise PopNetError("The start has more lines than the tune.")
    for index, (slot, line) in enumerate(zip(blueprint.sung, lines, strict=False)):
        _give(slot, line, index == len(lines) - 1)


def _give(slot: Slot, line: str, may_go_on: bool) -> None:
    count = count_syllables(line)
    if slot.syllables is None:
        ends = line[-1] in ".!?" or count >= _FULL_LINE_SYLLABLES
        unfinished = not ends or not can_end_line(last_word(line))
    elif may_go_on and count > slot.syllables:
        raise PopNetError(
            f"The opening words have {count} syllables, and their line is to have {slot.syllables}."
        )
    else:
        unfinished = count < slot.syllables
    if may_go_on and unfinished:
        slot.opening = line
    else:
        slot.text, slot.given = line, True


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
    homes = [p for p in blueprint.parts if p.label in _HOOK_HOMES] or blueprint.parts
    lines = [
        s for part in homes for s in (part.slots if part.label in _HOOK_HOMES else part.slots[::-1])
    ]
    size, times = count_syllables(hook), Counter(blueprint.sung)
    free = [slot for slot in lines if not (slot.text or slot.opening)]
    if roomy := [slot for slot in free if (slot.syllables or size) >= size]:
        # A rhyme that has not begun can follow the title's last word; one that has may refuse it.
        best = max(roomy, key=lambda s: (s in marked, times[s], _leads(blueprint, s)))
        best.hook = hook
    elif required and not is_sung:
        why = f"its {size} syllables fit no line" if free else "no line is left for it"
        blueprint.notes.append(f"The title is not sung, because {why}.")


def _leads(blueprint: Blueprint, slot: Slot) -> bool:
    order = blueprint.slots.index
    return all(not s.text and order(s) > order(slot) for s in blueprint.partners(slot))


def hook_words(title: str) -> str:
    """The title as a line can hold it: without brackets, quotes or emoji."""
    if count_syllables(title) > _LONGEST_HOOK_SYLLABLES:  # a subtitle goes first
        title = re.sub(r"(?<=\S) \([^()]*\)", "", title)
    kept = re.sub(r"[^\w'’,.&$%:/-]|_", " ", title)
    return " ".join(kept.split()).strip(" ,.:/-") if split_words(kept) else ""


def sings(line: str, title: str) -> bool:
    words = split_words(title)
    return bool(words) and f" {' '.join(words)} " in f" {' '.join(split_words(line))} "

"""From a title and a brief to a blueprint."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice

import numpy as np

from popnet.composing import shapes
from popnet.composing.blueprint import Blueprint, Part, Rhyme, Slot
from popnet.composing.brief import UNRHYMED, Brief, Form
from popnet.composing.start import Start, begin_with
from popnet.errors import PopNetError
from popnet.song import Section, Task, sung_lines


def plan(task: Task, brief: Brief, start: Start, rng: np.random.Generator) -> Blueprint:
    """The hook's place is marked with HOOK; `place_hook` puts the title there."""
    begun, named = start.sections, {*brief.schemes, *brief.counts} - {""}
    if task == "song":
        forms = {form: n for form, n in shapes.FORMS.items() if named <= set(form.split())}
        usual = [(label, None) for label in shapes.choose(forms or shapes.FORMS, rng).split()]
        form = _after_start(brief.form or usual, begun, keep_whole=bool(brief.form))
    elif brief.form:
        raise PopNetError(f"A form is for a song, not a {task}.")
    elif len(begun) > 1:
        raise PopNetError(f"The start has {len(begun)} stanzas, too many for a {task}.")
    else:
        form = [("", None)]
    if task == "line" and (brief.lines("") or len(sung_lines(begun)) > 1):
        raise PopNetError("That is several lines; ask for a verse or a song.")
    if absent := named - {label or "Verse" for label, _ in form}:
        raise PopNetError(f"There is no {min(absent).lower()} to shape; name one in the form.")

    planner, parts = _Planner(brief, rng), []
    for index, (label, lines) in enumerate(form):
        given = begun[index].lines if index < len(begun) else ()
        is_whole = index < len(begun) - 1
        parts.append(
            planner.part(
                label, 1 if task == "line" else len(given) if is_whole else lines, len(given)
            )
        )
    blueprint = Blueprint(parts)
    begin_with(blueprint, start)
    return blueprint


def _after_start(form: Form, start: Sequence[Section], keep_whole: bool) -> Form:
    """The user's sections take the place of the form's first ones."""
    begun, rest = [], list(form)
    for number, section in enumerate(start, 1):
        labels = [label for label, _ in rest]
        label = section.label or (labels[0] if rest else "Verse")
        if keep_whole and labels[:1] != [label]:
            raise PopNetError(f"Section {number} of the start is a {label}, but not in the form.")
        begun.append(rest[labels.index(label)] if label in labels else (label, None))
        if label in labels[:3]:
            del rest[: labels.index(label) + 1]
    return [*begun, *(rest or ([] if keep_whole else [("Chorus", None)]))]


class _Planner:
    def __init__(self, brief: Brief, rng: np.random.Generator) -> None:
        self._brief, self._rng = brief, rng
        self._first: dict[str, tuple[str, Part]] = {}  # by label: its shape, and the part
        self._hook = Slot(hook=shapes.HOOK)

    def part(self, label: str, lines: int | None, given: int) -> Part:
        """Its first `given` lines are the user's."""
        first_shape, first = self._first.get(label, ("", None))
        if first and label in shapes.RETURNING and not given:
            return Part(label, tuple(islice(cycle(first.slots), lines or len(first.slots))))
        if first and lines in (None, len(first.slots)) and given <= len(first.slots):
            shape = first_shape
        else:
            shape, first = self._shape(label, lines, given), None
        part = Part(label, self._slots(label, shape, given, first))
        self._first.setdefault(label, (shape, part))
        return part

    def _shape(self, label: str, lines: int | None, given: int) -> str:
        brief, kind = self._brief, label or "Verse"
        lines = lines or brief.lines(kind)
        if lines is None and not label:
            lines = shapes.VERSE_LINES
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
            can_hook = self._hook.syllables == count if hook_placed else label in shapes.HOOK_HOMES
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

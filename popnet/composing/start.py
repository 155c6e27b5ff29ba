"""Lay the user's opening words over a blueprint."""

from dataclasses import dataclass

from popnet.composing.blueprint import USUAL_SYLLABLES, Blueprint, Slot
from popnet.composing.lexicon import can_end_line
from popnet.errors import PopNetError
from popnet.song import Section, sung_lines
from popnet.text.rhyme import last_word
from popnet.text.syllables import count_syllables


@dataclass(frozen=True)
class Start:
    sections: tuple[Section, ...] = ()
    is_closed: bool = False  # by a line break after its last line


def begin_with(blueprint: Blueprint, start: Start) -> None:
    lines = sung_lines(start.sections)
    if len(lines) > len(blueprint.sung):
        raise PopNetError("The start has more lines than the tune.")
    for number, (slot, line) in enumerate(zip(blueprint.sung, lines, strict=False), 1):
        if slot.text not in ("", line):
            raise PopNetError(f"Line {number} of the tune is a repeat, but the start's is not.")
        if number == len(lines) and not start.is_closed and _goes_on(slot, lines):
            slot.opening = line
        else:
            slot.text, slot.given = line, True


def _goes_on(slot: Slot, lines: list[str]) -> bool:
    *whole, count = map(count_syllables, lines)
    if slot.text or lines[-1][-1] in ".!?":
        return False
    if slot.syllables is None:
        return count < min([USUAL_SYLLABLES, *whole]) or not can_end_line(last_word(lines[-1]))
    if count > slot.syllables:
        raise PopNetError(
            f"The opening words have {count} syllables, and their line is to have {slot.syllables}."
        )
    return count < slot.syllables

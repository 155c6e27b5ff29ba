"""Blueprints taken from lyrics that exist: a tune to fit, or a draft to rewrite in part."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from popnet.composing.blueprint import MAX_SYLLABLES, Blueprint, Part, Rhyme, Slot
from popnet.composing.hook import hook_words
from popnet.composing.shapes import RETURNING
from popnet.errors import PopNetError, require_between
from popnet.song import Section, sung_lines
from popnet.text.rhyme import last_word, rhyme_groups, rhymes
from popnet.text.syllables import count_syllables
from popnet.text.words import sings, split_words

_SKETCH_WORDS = 4

Item = TypeVar("Item")
Numbers = int | Collection[int] | None


def fit_tune(tune: Sequence[Section], near: bool) -> Blueprint:
    """Its form, counts and scheme, with a line coming back wherever the tune's does."""
    if len(set(split_words(" ".join(sung_lines(tune))))) > _SKETCH_WORDS:
        return _borrow(tune, set(map(_key, sung_lines(tune))), near)
    # A tune sketched in "da da dum" has counts and a chorus, but no lines or rhymes of its own.
    parts: dict[object, Part] = {}
    keys = [section if section.label in RETURNING else index for index, section in enumerate(tune)]
    for key, section in zip(keys, tune, strict=True):
        parts.setdefault(key, Part(section.label, tuple(map(_open_slot, section.lines))))
    return Blueprint([parts[key] for key in keys])


def chosen_lines(
    song: Sequence[Section], sections: Numbers, lines: Numbers, keep: Numbers
) -> set[str]:
    """The lines that these numbers name, or all if none do; a kept line is kept everywhere."""
    sung = sung_lines(song)
    named = sung_lines(_pick("section", sections, song)) + _pick("line", lines, sung)
    kept = set(map(_key, _pick("line", keep, sung)))
    if chosen := {line for line in named or sung if _key(line) not in kept}:
        return chosen
    raise PopNetError("Every one of those lines is locked, so there is nothing to rewrite.")


def _pick(what: str, numbers: Numbers, items: Sequence[Item]) -> list[Item]:
    wanted = numbers if isinstance(numbers, Collection) else [] if numbers is None else [numbers]
    for number in wanted:
        require_between(what, number, 1, len(items))
    return [items[number - 1] for number in wanted]


def reopen(
    sections: Sequence[Section], lines: Collection[str], near: bool, title: str = ""
) -> Blueprint:
    """A draft with `lines` to write again, wherever they are sung. One of them keeps the title."""
    blueprint = _borrow(sections, set(map(_key, lines)), near)
    sung = blueprint.sung
    hooks = [slot for slot in blueprint.slots if sings(slot.replaces, title)]
    for slot in hooks:
        if _key(slot.replaces) == _key(title):
            slot.text, slot.given = slot.replaces, True
            blueprint.notes.append(f"Line {sung.index(slot) + 1} is the title, so it stays.")
    most_sung = max(hooks, key=sung.count, default=None)
    if most_sung and not most_sung.text:
        most_sung.hook = hook_words(title)
    return blueprint


def _borrow(sections: Sequence[Section], open_keys: set[str], near: bool) -> Blueprint:
    opened: dict[str, Slot] = {}
    kept: dict[str, Slot] = {}
    parts = []
    for section in sections:
        slots = [
            opened.setdefault(_key(line), _open_slot(line))
            if _key(line) in open_keys
            else kept.setdefault(line, Slot(text=line, given=True))
            for line in section.lines
        ]
        _copy_scheme(section.lines, slots, near)
        parts.append(Part(section.label, tuple(slots)))
    return Blueprint(parts)


def _open_slot(line: str) -> Slot:
    count = count_syllables(line)
    if count > MAX_SYLLABLES:
        raise PopNetError(
            f"The line that starts {line[:30]!r} has {count} syllables, and the limit is "
            f"{MAX_SYLLABLES}; break it in two."
        )
    return Slot(syllables=max(count, 1), replaces=line)


def _copy_scheme(lines: Sequence[str], slots: Sequence[Slot], near: bool) -> None:
    groups: dict[int, dict[Slot, str]] = {}
    for group, slot, line in zip(rhyme_groups(lines), slots, lines, strict=True):
        if group is not None:
            groups.setdefault(group, {})[slot] = last_word(line)
    for words in groups.values():
        # Of kept lines that end alike, one speaks for all, or they would be told that they miss.
        speakers = {(slot.given and word) or slot: slot for slot, word in words.items()}.values()
        first = next(iter(words.values()))
        perfect = all(word == first or rhymes(word, first) for word in words.values())
        earlier = next((slot.rhyme for slot in speakers if slot.rhyme), None)
        rhyme = earlier or Rhyme(near or not perfect, asked=not all(s.given for s in speakers))
        for slot in speakers:
            slot.rhyme = slot.rhyme or rhyme


def _key(line: str) -> str:
    return " ".join(split_words(line)) or line

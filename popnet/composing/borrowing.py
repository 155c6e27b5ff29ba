"""Blueprints taken from lyrics that exist: a tune to fit, or a draft to rewrite in part."""

from collections.abc import Collection, Sequence

from popnet.composing.blueprint import MAX_LINES, MAX_SYLLABLES, Blueprint, Part, Rhyme, Slot
from popnet.composing.planning import hook_words, sings
from popnet.errors import PopNetError, require_between
from popnet.song import Section, sung_lines
from popnet.text.rhyme import last_word, rhyme_groups, rhymes
from popnet.text.syllables import count_syllables
from popnet.text.words import split_words


def fit_tune(tune: Sequence[Section], near: bool) -> Blueprint:
    """Its form, counts and scheme, with a line coming back wherever the tune's does."""
    return _borrow(tune, set(map(_key, sung_lines(tune))), near)


def chosen_lines(
    song: Sequence[Section],
    sections: Collection[int],
    lines: Collection[int],
    keep: Collection[int],
) -> set[str]:
    """The lines that these numbers name, or all if none do; a kept line is kept everywhere."""
    sung = sung_lines(song)
    for number in sections:
        require_between("section", number, 1, len(song))
    for number in (*lines, *keep):
        require_between("line", number, 1, len(sung))
    named = sung_lines(song[number - 1] for number in sections) + [sung[n - 1] for n in lines]
    kept = {_key(sung[number - 1]) for number in keep}
    if chosen := {line for line in named or sung if _key(line) not in kept}:
        return chosen
    raise PopNetError("Every one of those lines is locked, so there is nothing to rewrite.")


def reopen(
    sections: Sequence[Section], lines: Collection[str], near: bool, title: str = ""
) -> Blueprint:
    """A draft with `lines` to write again, wherever they are sung. One of them keeps the title."""
    blueprint = _borrow(sections, set(map(_key, lines)), near)
    hooks = [slot for slot in blueprint.slots if sings(slot.replaces, title)]
    for slot in hooks:
        if _key(slot.replaces) == _key(title):  # the title alone has no other wording
            slot.text, slot.given = slot.replaces, True
    if hooks and not hooks[0].text:
        hooks[0].hook = hook_words(title)
    return blueprint


def _borrow(sections: Sequence[Section], open_keys: set[str], near: bool) -> Blueprint:
    if (count := len(sung_lines(sections))) > MAX_LINES:
        raise PopNetError(f"Those lyrics have {count:,} lines; the limit is {MAX_LINES}.")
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

"""A song before its words: which lines it has, where each is sung, and what each must do."""

from dataclasses import dataclass, field
from itertools import takewhile

from popnet.errors import PopNetError
from popnet.song import Section
from popnet.text.fingerprints import RUN_WORDS
from popnet.text.rhyme import last_word, rhymes
from popnet.text.syllables import count_syllables
from popnet.text.words import split_words

MAX_SECTIONS = 40
MAX_LINES = 300
MAX_SYLLABLES = 30
USUAL_SYLLABLES = 8
PHRASE_WORDS = 4


@dataclass(eq=False)
class Rhyme:
    """One rhyme sound, shared by the slots that hold this object."""

    near: bool = False
    asked: bool = False  # by the user, who is told if it is missed


@dataclass(eq=False)
class Slot:
    """One line, however often it is sung."""

    text: str = ""  # empty until it is written
    given: bool = False  # the user's own words
    opening: str = ""  # the user's first words for it
    syllables: int | None = None  # exactly these
    like: "Slot | None" = None  # or about as many as this line of an earlier verse
    rhyme: Rhyme | None = None
    hook: str = ""  # words that it must sing
    replaces: str = ""  # the line that stood here, which it must not repeat

    @property
    def is_asked(self) -> bool:
        return self.syllables is not None or bool(self.rhyme and self.rhyme.asked)


@dataclass(frozen=True)
class Part:
    label: str
    slots: tuple[Slot, ...]


@dataclass
class Blueprint:
    parts: list[Part]
    notes: list[str] = field(default_factory=list)  # what planning already had to give up

    def __post_init__(self) -> None:
        if len(self.sung) > MAX_LINES:
            raise PopNetError(f"That song has {len(self.sung):,} lines; the limit is {MAX_LINES}.")

    @property
    def sung(self) -> list[Slot]:
        return [slot for part in self.parts for slot in part.slots]

    @property
    def slots(self) -> list[Slot]:
        return list(dict.fromkeys(self.sung))

    def partners(self, slot: Slot) -> list[Slot]:
        """The other lines of its rhyme."""
        return [s for s in self.slots if slot.rhyme and s.rhyme is slot.rhyme and s is not slot]

    def usual_syllables(self, slot: Slot) -> int | None:
        """Those of the line that it answers: its like in the first verse, or its rhyme."""
        models = (line.text for line in (slot.like, *self.partners(slot)) if line and line.text)
        return next(map(count_syllables, models), None)

    def given_after(self, slot: Slot) -> str:
        """The next line of its section, if the user has fixed that."""
        part = next(part for part in self.parts if slot in part.slots)
        after = part.slots[part.slots.index(slot) + 1 :]
        return after[0].text if after and after[0].given else ""

    def text_beside(self, place: int, line: str = "") -> tuple[str, str]:
        """The written lines that a run could take in on each side, if `line` were sung there."""
        sung = self.sung
        texts = [line if slot is sung[place] else slot.text for slot in sung]
        above = list(takewhile(bool, texts[:place][::-1][:RUN_WORDS]))[::-1]
        return " ".join(above), " ".join(takewhile(bool, texts[place + 1 :][:RUN_WORDS]))

    def sections(self) -> tuple[Section, ...]:
        """The song up to its first unwritten line, whose section is there even if empty."""
        sections = []
        for part in self.parts:
            texts = (slot.text for slot in part.slots)
            sections.append(Section(part.label, tuple(takewhile(bool, texts))))
            if len(sections[-1].lines) < len(part.slots):
                break
        return tuple(sections)

    def phrases(self) -> set[tuple[str, ...]]:
        """What no new line may say again: a run of PHRASE_WORDS words, or a shorter hook."""
        lines = [tuple(split_words(slot.text or slot.hook)) for slot in self.slots]
        runs = {line[i : i + PHRASE_WORDS] for line in lines for i in range(len(line))}
        hooks = {tuple(split_words(slot.hook)) for slot in self.slots}
        return {run for run in runs if len(run) == PHRASE_WORDS} | hooks

    def own_texts(self) -> list[str]:
        """Each stretch of the user's own words."""
        marked = (slot.text if slot.given else f"{slot.opening}\n" for slot in self.sung)
        return [text for text in " ".join(marked).split("\n") if text.strip()]

    def missed(self) -> tuple[str, ...]:
        """Read from the finished words, not from what the decoder meant to write."""
        missed, sung = list(self.notes), self.sung
        firsts: dict[Rhyme, Slot] = {}
        for slot in sorted(self.slots, key=lambda slot: not slot.given):
            line, count = f"Line {sung.index(slot) + 1}", count_syllables(slot.text)
            if slot.syllables not in (None, count):
                missed.append(f"{line} has {count} syllables, not {slot.syllables}.")
            if slot.rhyme and slot.rhyme.asked:
                first = firsts.setdefault(slot.rhyme, slot)
                word, other = last_word(slot.text), last_word(first.text)
                if first is not slot and not rhymes(word, other, slot.rhyme.near):
                    how = "only nearly rhymes" if rhymes(word, other, True) else "does not rhyme"
                    missed.append(f"{line} {how} with line {sung.index(first) + 1}.")
        return tuple(missed)

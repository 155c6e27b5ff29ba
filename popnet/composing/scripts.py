"""The parts of a line that are settled before the model writes: its plan, opening and hook."""

import re
from dataclasses import dataclass

from popnet.composing.attempt import Goal, Script
from popnet.composing.blueprint import Slot
from popnet.models.prompt import inert, line_plan
from popnet.text.syllables import count_syllables
from popnet.text.words import split_words

_ALWAYS_CAPITAL = re.compile(r"[iI]\b|\w\.\w")


@dataclass(frozen=True)
class ScriptWriter:
    goal: Goal
    slot: Slot
    spaced: bool

    def scripts(self, last_words: list[str], closes_on_hook: bool) -> list[Script]:
        """One a try. A last word is empty for a model that does not plan its lines."""
        if not self.slot.hook:
            typed = self._encode(" " * self.spaced + inert(self.slot.opening))
            forced = [[typed]] if self.slot.opening else []
            return [Script(self._plan(word), forced, [], 0, self.spaced) for word in last_words]

        hook, size = self.slot.hook, count_syllables(self.slot.hook)
        ending = split_words(hook)[-1] if any(last_words) else ""
        if size >= self.goal.most:
            return [Script(self._plan(ending), self._spellings(0), [], 0, self.spaced)]
        if closes_on_hook:
            closing = Script(self._plan(ending), [], self._spellings(1), size, self.spaced)
            return [closing] * len(last_words)
        opening = self._spellings(0)
        return [Script(self._plan(word), opening, [], 0, self.spaced) for word in last_words]

    def _plan(self, word: str) -> list[int]:
        """The count is on the page already."""
        return self._encode(line_plan(0, word).removeprefix(line_plan(0)))

    def _spellings(self, words_before: int) -> list[list[list[int]]]:
        """The model chooses each word's case, since only it can tell "Jolene" from "Again"."""
        spellings = []
        for index, word in enumerate(self.slot.hook.split(), words_before):
            capital = word[0].upper() + word[1:]
            cases = [word.lower().capitalize(), capital]
            if index and not _ALWAYS_CAPITAL.match(word):
                cases.append(word.lower())
            space = " " * (self.spaced or index > 0)
            spellings.append([self._encode(space + case) for case in dict.fromkeys(cases)])
        return spellings

    def _encode(self, text: str) -> list[int]:
        return self.goal.lexicon.vocabulary.encode(text)


def tidy(text: str, slot: Slot) -> str:
    """A line as a lyric sheet sets it, with the user's opening exactly as they typed it."""
    line = text.strip().rstrip(",-")
    if slot.opening:
        return slot.opening + line[len(inert(slot.opening)) :]
    start = len(line) - len(line.lstrip("'"))
    return line[:start] + line[start : start + 1].upper() + line[start + 1 :]

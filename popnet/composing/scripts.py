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
        """One a try. A last word is empty where the line has no plan."""
        hook, lead = self._hook(), " " * self.spaced
        opening = _capitalised(hook) or inert(self.slot.opening)
        forced = self._encode(lead + opening) if opening else []
        size = count_syllables(hook)
        if hook and (closes_on_hook or size >= self.goal.most):
            plan = self._plan(split_words(hook)[-1] if any(last_words) else "")
            if size >= self.goal.most:
                return [Script(plan, forced, [], 0, self.spaced)]
            return [Script(plan, [], self._encode(f" {hook}"), size, self.spaced)] * len(last_words)
        return [Script(self._plan(word), forced, [], 0, self.spaced) for word in last_words]

    def _plan(self, word: str) -> list[int]:
        """The count is on the page already."""
        return self._encode(line_plan(0, word).removeprefix(line_plan(0)))

    def _hook(self) -> str:
        """Out of title case, names aside."""
        words = self.slot.hook.split()
        cased: list[str] = []
        for word in reversed(words):
            is_acronym = word[1:] != word[1:].lower() and not self.slot.hook.isupper()
            starts_name = word == "New" and bool(cased) and cased[-1][0].isupper()
            if _ALWAYS_CAPITAL.match(word) or is_acronym or starts_name:
                cased.append(_capitalised(word))
            else:
                cased.append(word.capitalize() if self._is_name(word) else word.lower())
        return " ".join(reversed(cased))

    def _is_name(self, word: str) -> bool:
        """By the vocabulary, which gives a commoner spelling fewer tokens, or a far lower one."""
        capital, lower = (self._encode(f" {case}") for case in (word.capitalize(), word.lower()))
        return word[0].isupper() and (len(capital), 3 * capital[0]) < (len(lower), lower[0])

    def _encode(self, text: str) -> list[int]:
        return self.goal.lexicon.vocabulary.encode(text)


def tidy(text: str, slot: Slot) -> str:
    """A line as a lyric sheet sets it, with the user's opening exactly as they typed it."""
    line = text.strip()
    if slot.opening:
        return slot.opening + line[len(inert(slot.opening)) :].rstrip(",.")
    return _capitalised(line.rstrip(",."))


def _capitalised(text: str) -> str:
    return re.sub(r"\w", lambda letter: letter[0].upper(), text, count=1)

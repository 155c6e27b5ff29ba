"""One batch of tries at a line."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from popnet.composing.attempt import Attempt, Goal
from popnet.composing.blueprint import USUAL_SYLLABLES, Blueprint, Slot
from popnet.composing.endings import Endings
from popnet.composing.page import Page
from popnet.composing.reading import Reading, reading_of, softmax
from popnet.composing.scripts import ScriptWriter, tidy
from popnet.composing.taste import FUNCTION_TOKENS, Taste
from popnet.decoding.guard import Guard
from popnet.decoding.sampling import next_token_chances, sample
from popnet.decoding.settings import Decoding
from popnet.models.engine import Logits
from popnet.models.prompt import inert, line_plan
from popnet.text.fingerprints import RUN_WORDS
from popnet.text.rhyme import last_word
from popnet.text.syllables import count_syllables
from popnet.text.words import split_words

_HOPELESS_NATS = 10.0  # a try with so unlikely a token is not worth finishing, once another has
_ENOUGH_FINISHED = 3  # with this many, the last try is not waited for: it seldom wins
_COMMON_RHYME = 0.003  # a sound whose other words are this likely is as easy to rhyme as any
_LAST_WORDS = 400
_SHORTEST_HOOK_LINE = 5


@dataclass(frozen=True)
class Demands:
    perfect: bool = True
    rhyme: bool = True
    count: bool = True


@dataclass(frozen=True)
class Tries:
    """A free line is written from the plain page, where it ends as the model likes.

    One that must hit a rhyme or a count is written from the planned page, with its last word
    chosen first. There the model will tack any word on, so the plain page then reads each try.
    """

    blueprint: Blueprint
    plain: Page
    planned: Callable[[], Page] | None  # None for a model that does not plan its lines
    decoding: Decoding
    guard: Guard
    taste: Taste
    candidates: int
    rng: np.random.Generator

    def batch(
        self, slot: Slot, demands: Demands, turn: int, stands: Callable[[str], bool]
    ) -> dict[str, Reading]:
        lexicon, sections = self.taste.lexicon, self.blueprint.sections()
        endings = Endings(lexicon, self.blueprint, slot, demands.rhyme, demands.perfect)
        if not endings.tokens.any():
            return {}
        target, slack = self._syllables(slot, demands)
        closes_on_hook = bool(slot.hook) and turn % 2 == 0 and endings.suit(last_word(slot.hook))
        is_bound = endings.closes_rhyme or closes_on_hook or not slack or not endings.near
        page = self.planned() if self.planned and is_bound else self.plain
        plans = page is not self.plain
        logits = page.show(sections, line_plan(target) if plans else "")
        before = split_words(self.blueprint.text_beside(self.blueprint.sung.index(slot))[0])
        goal = Goal(
            lexicon,
            self.decoding,
            self.guard,
            before[-RUN_WORDS:],
            max(target - slack, 1),
            target + slack,
            endings,
            page.line_tokens,
            self.taste.tilt(self.blueprint),
            self.taste.freshness(slot, self.blueprint),
            set() if slot.hook else self.blueprint.phrases(),
        )
        words = self._last_words(slot, logits, goal) if plans else [""] * self.candidates
        writer = ScriptWriter(goal, slot, spaced=plans or page.is_blank)
        attempts = [Attempt(goal, script) for script in writer.scripts(words, closes_on_hook)]
        if attempts:
            self._write(page, attempts)
        lines = {tidy(a.text, slot): a.reading for a in attempts if a.finished}
        lines = {line: reading for line, reading in lines.items() if stands(line)}
        following = self.blueprint.given_after(slot)
        return self._read(list(lines), following) if lines and (plans or following) else lines

    def _write(self, page: Page, attempts: list[Attempt]) -> None:
        for _ in sample(page.context(), attempts, [self.rng] * len(attempts)):
            finished = sum(attempt.finished for attempt in attempts)
            live = [attempt for attempt in attempts if not attempt.done]
            for attempt in live:
                stumbled = max(attempt.reading.tokens, default=0) > _HOPELESS_NATS
                straggles = len(live) == 1 and finished >= _ENOUGH_FINISHED
                attempt.failed = straggles or (stumbled and finished > 0)

    def _read(self, lines: list[str], following: str) -> dict[str, Reading]:
        lexicon, page = self.taste.lexicon, self.plain
        page.show(self.blueprint.sections())
        encode, room = lexicon.vocabulary.encode, page.line_tokens
        after = encode(f"\n{inert(following)}")[: room // 4] if following else []
        texts = [encode(" " * page.is_blank + inert(line))[: room - len(after)] for line in lines]
        logits = page.read([text + after[:-1] for text in texts])
        return {
            line: reading_of(text, after, around, lexicon)
            for line, text, around in zip(lines, texts, logits, strict=True)
        }

    def _syllables(self, slot: Slot, demands: Demands) -> tuple[int, int]:
        """The count to aim for, and how far from it a line may end."""
        if slot.syllables and demands.count:
            return slot.syllables, 0
        fixed = count_syllables(slot.hook or slot.opening)
        slack = 2 if demands.count else 4
        if slot.hook:
            added = max(_SHORTEST_HOOK_LINE - fixed, len(self.blueprint.slots) == 1)
            is_whole_line = fixed >= USUAL_SYLLABLES and len(self.blueprint.slots) > 1
            # Sung twice running, a title may be a training song's chorus, and need more words.
            is_whole_line &= demands.count
            return (fixed, 0) if is_whole_line else (fixed + slack + added, slack)
        usual = slot.syllables or self.blueprint.usual_syllables(slot) or USUAL_SYLLABLES
        return max(min(max(usual, 7), 10), fixed + 1 + slack), slack

    def _last_words(self, slot: Slot, logits: Logits, goal: Goal) -> list[str]:
        """One for each try, drawn from what the model would plan here."""
        lexicon, weights, endings = self.taste.lexicon, self.taste.weights, goal.endings
        logits = logits[: len(lexicon.texts)]
        scores = logits + goal.tilt + np.float32(weights.perfect_tilt) * endings.perfect_tokens
        scores[:FUNCTION_TOKENS] -= weights.easy_ending
        if endings.opens_rhyme:
            chances, sounds = softmax(logits), lexicon.sounds[int(endings.near)]
            others = np.bincount(sounds, chances)[sounds] - chances
            scores += weights.rhymability * np.log(others.clip(1e-12, _COMMON_RHYME))
        room = goal.most - count_syllables(slot.opening or slot.hook)
        scores[~endings.tokens | (lexicon.syllables > max(room, 1))] = -np.inf
        words: list[str] = []
        while len(words) < self.candidates:
            tokens, odds = next_token_chances(scores, replace(self.decoding, top_k=_LAST_WORDS))
            if not len(tokens):
                break
            for token in self.rng.choice(tokens, self.candidates - len(words), p=odds):
                word = lexicon.texts[token].strip()
                if self.guard.allows([word]):
                    words.append(word)
                else:
                    scores[token] = -np.inf
        return words

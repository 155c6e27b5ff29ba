"""One text in the making: what may come next in it, and when it is over."""

import re
from collections import defaultdict
from copy import copy

import numpy as np
from numpy.typing import NDArray

from popnet.decoding.draft import read_model_text, sung_part
from popnet.decoding.guard import Guard
from popnet.decoding.sampling import draw
from popnet.decoding.settings import Decoding
from popnet.models.prompt import REPEAT
from popnet.models.vocabulary import Vocabulary
from popnet.song import Task, sung_lines
from popnet.text.fingerprints import RUN_WORDS
from popnet.text.words import split_words

_LOOP_CONTEXT_TOKENS = 3
_MAX_WORDLESS_TOKENS = 8
_WORDLIKE = re.compile(r"\A(?=.*[^\W_])[^<>|\[\]\n]*\Z")
_MARKER = r"[<>|]|\?\?|\A\Z|([^\w\s]|_)\1{3}"  # the prompt's own, special tokens, and rulers


class TokenKinds:
    """A vocabulary, sorted once by what each token's text can do to a draft."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.end_id, self.texts = vocabulary.end_id, vocabulary.token_texts()
        self.is_word = np.array([bool(_WORDLIKE.search(text)) for text in self.texts])
        self._others = {t: self.texts[t] for t in np.flatnonzero(~self.is_word).tolist()}
        self._others.pop(self.end_id, None)
        self.markers = np.array(self._matching(_MARKER), np.intp)
        self.brackets = np.array(self._matching(r"[\[\]]"), np.intp)
        self.breaks = self._matching(r"\n")
        self.blank_lines = self._matching(r"\n\s*\n")

    def _matching(self, pattern: str) -> list[int]:
        return [token for token, text in self._others.items() if re.search(pattern, text)]


class Candidate:
    def __init__(
        self, kinds: TokenKinds, task: Task, decoding: Decoding, source: list[int], guard: Guard
    ) -> None:
        self.kinds, self.task, self.decoding = kinds, task, decoding
        self.tokens: list[int] = []
        self.ended = False  # by the model's choice, rather than at the token limit
        self._source, self._guard = source, guard
        self._line, self._line_start = "", 0
        self._sung: list[str] = []  # the words of the lines above, repeats written out
        self._wordless_tokens = 0
        self._has_word = self._after_blank_line = False
        self._followers: dict[tuple[int, ...], tuple[int, ...]] = defaultdict(tuple)

    @property
    def done(self) -> bool:
        return self.ended or len(self.tokens) >= self.decoding.max_tokens

    def step(self, logits: NDArray[np.float32], rng: np.random.Generator) -> None:
        self.steer(logits)
        token = draw(logits, self.decoding, self.allows, rng)
        self.add(self.kinds.end_id if token is None else token)

    def steer(self, logits: NDArray[np.float32]) -> None:
        """Applies the penalties to the next token's logits, and rules out what cannot follow."""
        kinds, decoding = self.kinds, self.decoding
        if (penalty := decoding.repetition_penalty) != 1:
            seen = np.array(self._source + self.tokens, np.intp)
            logits[seen] *= np.where(logits[seen] < 0, penalty, 1 / penalty)
        for token in self._followers.get(tuple(self.tokens[-_LOOP_CONTEXT_TOKENS:]), ()):
            logits[token] -= decoding.loop_penalty

        logits[len(kinds.texts) :] = logits[kinds.markers] = -np.inf
        if self.task != "song":
            logits[kinds.brackets] = -np.inf
        if self._wordless_tokens >= _MAX_WORDLESS_TOKENS:
            logits[: len(kinds.texts)][~kinds.is_word] = -np.inf
        if not self._line.strip() and (self._after_blank_line or not self._has_word):
            logits[kinds.breaks] = -np.inf
        if len(self.tokens) < decoding.min_tokens or not self._has_word:
            logits[self.endings()] = -np.inf

    def allows(self, token: int) -> bool:
        if token in self.endings():
            return True
        # Decoded together, because a letter's bytes may lie in several tokens.
        text = self.kinds.vocabulary.decode([*self.tokens[self._line_start :], token])
        line = text.rpartition("\n")[2]
        before = self._sung[-RUN_WORDS:]
        refers = f"[{REPEAT[:3]}" in line
        if refers and not self.decoding.references:
            return False
        if refers and line.rstrip().endswith("]"):
            # A repeat brings words together that were never written side by side.
            recalled = self._sung_words([*self.tokens, token])[len(self._sung) :]
            if self._guard.copies(before + recalled):
                return False
        words = split_words(sung_part(line))
        return not words or self._guard.allows(before + words)

    def endings(self) -> list[int]:
        """The tokens that would end it now: a line ends at its break, a verse at a blank line."""
        if self.task == "song":
            return [self.kinds.end_id]
        any_break_ends = self.task == "line" or not self._line.strip()
        return [
            self.kinds.end_id,
            *(self.kinds.breaks if any_break_ends else self.kinds.blank_lines),
        ]

    def add(self, token: int) -> None:
        if token in self.endings():
            self.ended = True
            return
        text = self.kinds.texts[token]
        *complete, self._line = (self._line + text).split("\n")
        if complete:
            self._after_blank_line = not complete[-1].strip()
        self._wordless_tokens = 0 if self.kinds.is_word[token] else self._wordless_tokens + 1
        if self.kinds.is_word[token] and "[" not in self._line:
            self._has_word = True
            if self.decoding.loop_penalty:
                self._followers[tuple(self.tokens[-_LOOP_CONTEXT_TOKENS:])] += (token,)
        self.tokens.append(token)
        if complete:
            self._line_start, self._sung = len(self.tokens) - 1, self._words_above()

    def fork(self) -> "Candidate":
        twin = copy(self)
        twin.tokens, twin._followers = self.tokens.copy(), copy(self._followers)
        return twin

    def _words_above(self) -> list[str]:
        text = self.kinds.vocabulary.decode(self.tokens[self._line_start :])
        finished = text.split("\n")[bool(self._line_start) : -1]
        if any(REPEAT in line for line in finished):
            return self._sung_words(self.tokens)
        return self._sung + split_words(" ".join(map(sung_part, finished)))

    def _sung_words(self, tokens: list[int]) -> list[str]:
        sections = read_model_text(self.kinds.vocabulary.decode(tokens))
        return split_words(" ".join(sung_lines(sections)))

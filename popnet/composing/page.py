"""Keep a model's cursor at the end of the lyrics written so far."""

from collections.abc import Iterator, Sequence

import numpy as np

from popnet.decoding.context import SlidingContext
from popnet.decoding.settings import MAX_LINE_TOKENS
from popnet.models.engine import Cursor, Logits
from popnet.models.prompt import PromptFormat, inert, written_line
from popnet.models.vocabulary import Vocabulary
from popnet.song import Section

_TOKENS_A_READ = 128  # each has its own logits, of 200 KB


class Page:
    def __init__(
        self,
        cursor: Cursor,
        vocabulary: Vocabulary,
        layout: PromptFormat,
        plan: bool,
        room_tokens: int,
    ) -> None:
        self._cursor, self._vocabulary, self._layout, self._plan = cursor, vocabulary, layout, plan
        self.line_tokens = min(2 * MAX_LINE_TOKENS, room_tokens // 2)  # kept free for a line
        self._room = room_tokens - self.line_tokens
        self._logits = cursor.logits[:1].copy()
        self._blank = self._logits
        self._shown: list[int] = []
        self._dropped = 0

    @property
    def is_blank(self) -> bool:
        """If so, the next token starts with a space, as all do that follow the prompt."""
        return not self._shown

    def show(self, sections: Sequence[Section], begun: str = "") -> Logits:
        """The next token's logits, where the last section's next line has `begun`.

        Only what differs from the last call is fed. Once the context is full, the prompt and the
        latest half of the lyrics stay.
        """
        tokens = self._vocabulary.encode((self._text(sections) + begun).rstrip(" "))
        if not self._dropped < len(tokens) <= self._dropped + self._room:
            self._dropped = len(tokens) - self._room // 2 if len(tokens) > self._room else 0
        tokens = tokens[self._dropped :]
        pairs = enumerate(zip(tokens, self._shown, strict=False))
        shared = next(
            (i for i, (new, old) in pairs if new != old), min(len(tokens), len(self._shown))
        )
        self._cursor.select([0])
        if tokens == self._shown or not tokens:
            self._cursor.rewind(len(tokens))
            self._logits = self._logits if tokens else self._blank
        else:
            shared = min(shared, len(tokens) - 1)
            self._cursor.rewind(shared)
            self._cursor.feed([tokens[shared:]])
            self._logits = self._cursor.logits
        self._shown, self._cursor.logits = tokens, self._logits.copy()
        return np.array(self._logits[0])

    def read(self, texts: Sequence[Sequence[int]]) -> Iterator[list[Logits]]:
        """For each text that might follow what is shown, the logits around each of its tokens."""
        step = max(_TOKENS_A_READ // max(map(len, texts)), 1)
        for start in range(0, len(texts), step):
            for after in self._cursor.read(texts[start : start + step]):
                yield [self._logits[0], *after]

    def context(self) -> SlidingContext:
        """For rows of at most `line_tokens` tokens."""
        return SlidingContext(self._cursor, self.line_tokens)

    def _text(self, sections: Sequence[Section]) -> str:
        *earlier, current = (Section(s.label, tuple(map(inert, s.lines))) for s in sections)
        lines = [f"[{current.label}]"] if current.label else []
        lines += [written_line(line, self._plan) for line in current.lines]
        above = self._layout.target(earlier, self._plan) + "\n\n" if earlier else " "
        return above + "".join(f"{line}\n" for line in lines)

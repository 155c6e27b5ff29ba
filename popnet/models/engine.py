"""The one way to step through a model, whatever runs it."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Logits = NDArray[np.float32]  # rows, vocabulary


class Cursor(Protocol):
    """One call's place in the lyrics: one row at first, and more after `select`."""

    logits: Logits  # for each row's next token; the caller may overwrite them

    def feed(self, tokens: Sequence[Sequence[int]]) -> None:
        """Appends equally many tokens to each row."""

    def read(self, texts: Sequence[Sequence[int]]) -> list[Logits]:
        """For each text, the logits after each of its tokens, had the only row gone on with it."""

    def select(self, rows: Sequence[int]) -> None:
        """Keeps these rows in this order; naming one twice forks it. `logits` follows."""

    def rewind(self, tokens: int) -> None:
        """Keeps only the first `tokens` of what was fed. Feed again before reading `logits`."""


class Engine(Protocol):
    """A loaded model. It is read-only, so any number of calls may share it."""

    seq2seq: bool
    context_tokens: int  # the source and all that is fed must fit in it

    def start(self, source: Sequence[int], also_writable: Sequence[int] = ()) -> Cursor:
        """An engine that scores only part of the vocabulary adds `also_writable` to that part."""

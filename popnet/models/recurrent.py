"""The cursor of an LSTM, whichever runtime takes its steps."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from popnet.models.engine import Logits

State = tuple[NDArray[np.float32], ...]  # hidden, cell and fed-back output, one row a candidate
Step = Callable[[NDArray[np.int64], State], tuple[Logits, State]]

UNLIMITED_CONTEXT = 10**9


class RecurrentCursor:
    """An LSTM has no cache to cut, so a rewind goes back to the last fork and runs on from it."""

    def __init__(self, step: Step, first_state: State, start_id: int) -> None:
        self._step = step
        self.logits, self._state = step(np.array([start_id]), first_state)
        self._forks = {0: self._state}  # by the tokens fed, the state that all later rows came from
        self._fed = np.empty((1, 0), np.int64)

    def feed(self, tokens: Sequence[Sequence[int]]) -> None:
        ids = np.array(tokens, np.int64)
        for column in ids.T:
            self.logits, self._state = self._step(np.ascontiguousarray(column), self._state)
        self._fed = np.hstack([self._fed, ids])

    def read(self, texts: Sequence[Sequence[int]]) -> list[Logits]:
        state, steps = tuple(part.repeat(len(texts), 0) for part in self._state), []
        for column in zip_longest(*texts, fillvalue=0):
            logits, state = self._step(np.array(column), state)
            steps.append(logits)
        return [rows[: len(text)] for rows, text in zip(np.stack(steps, 1), texts, strict=True)]

    def select(self, rows: Sequence[int]) -> None:
        if len(self._fed) == 1:
            self._forks[self._fed.shape[1]] = self._state
        index = np.array(rows)
        self.logits, self._fed = self.logits[index], self._fed[index]
        self._state = tuple(part[index] for part in self._state)

    def rewind(self, tokens: int) -> None:
        self._forks = {fed: state for fed, state in self._forks.items() if fed <= tokens}
        start = max(self._forks)
        kept, self._fed = self._fed[:, start:tokens], self._fed[:, :start]
        self._state = tuple(part.repeat(len(kept), 0) for part in self._forks[start])
        self.feed(kept.tolist())

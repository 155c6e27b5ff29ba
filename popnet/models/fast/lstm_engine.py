"""Step through a converted LSTM."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from popnet.models.engine import Cursor, Logits
from popnet.models.fast.runtime import open_session
from popnet.models.recurrent import UNLIMITED_CONTEXT, RecurrentCursor, State


class LSTMEngine:
    seq2seq = True
    context_tokens = UNLIMITED_CONTEXT

    def __init__(self, folder: Path, start_id: int) -> None:
        self._encoder = open_session(folder / "encoder.onnx")
        self._decoder = open_session(folder / "step.onnx")
        self._embedding = np.load(folder / "token_embedding.npy")
        self._start_id = start_id

    def start(self, source: Sequence[int], also_writable: Sequence[int] = ()) -> Cursor:
        embedded = self._embedding[list(source), None]
        memory, hidden, cell = self._encoder.run(None, {"embedded": embedded})

        def step(tokens: NDArray[np.int64], state: State) -> tuple[Logits, State]:
            inputs = dict(zip(("hidden", "cell", "output"), state, strict=True))
            inputs |= {"embedded": self._embedding[tokens], "memory": memory}
            logits, *after = self._decoder.run(None, inputs)
            return logits, tuple(after)

        return RecurrentCursor(step, (hidden, cell, np.zeros_like(embedded[0])), self._start_id)

"""Step through a model in torch: the reference, and the path for GPUs and other architectures."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache

from popnet.models.engine import Cursor, Engine, Logits
from popnet.models.lstm import DecoderState, LyricLSTM
from popnet.models.recurrent import UNLIMITED_CONTEXT, RecurrentCursor, State


def torch_engine(model: Any) -> Engine:
    return _LSTMEngine(model) if isinstance(model, LyricLSTM) else _CausalEngine(model)


class _CausalEngine:
    seq2seq = False

    def __init__(self, model: Any) -> None:
        self._model = model
        self.context_tokens = getattr(model.config, "max_position_embeddings", 1024)

    def start(self, source: Sequence[int], also_writable: Sequence[int] = ()) -> Cursor:
        return _CausalCursor(self._model, source)


class _CausalCursor:
    logits: Logits

    def __init__(self, model: Any, source: Sequence[int]) -> None:
        self._model, self._source_tokens = model, len(source)
        self._cache = DynamicCache(config=model.config)
        self.feed([source])

    @torch.no_grad()
    def feed(self, tokens: Sequence[Sequence[int]]) -> None:
        ids = torch.tensor(tokens, device=self._model.device)
        output = self._model(input_ids=ids, cache=self._cache, use_cache=True, logits_to_keep=1)
        self.logits = _to_numpy(output.logits[:, -1])

    @torch.no_grad()
    def read(self, texts: Sequence[Sequence[int]]) -> list[Logits]:
        ids = pad_sequence([torch.tensor(text) for text in texts], batch_first=True)
        self._cache.batch_repeat_interleave(len(texts))
        output = self._model(
            input_ids=ids.to(self._model.device), cache=self._cache, use_cache=True
        )
        self._cache.crop(-ids.shape[1])
        self._cache.reorder_cache(torch.LongTensor([0]))
        return [_to_numpy(row[: len(text)]) for row, text in zip(output.logits, texts, strict=True)]

    def select(self, rows: Sequence[int]) -> None:
        self._cache.reorder_cache(torch.LongTensor(rows))
        self.logits = self.logits[list(rows)]

    def rewind(self, tokens: int) -> None:
        if surplus := self._cache.get_seq_length() - self._source_tokens - tokens:
            self._cache.crop(-surplus)


class _LSTMEngine:
    seq2seq = True
    context_tokens = UNLIMITED_CONTEXT

    def __init__(self, model: LyricLSTM) -> None:
        self._model = model

    @torch.no_grad()
    def start(self, source: Sequence[int], also_writable: Sequence[int] = ()) -> Cursor:
        model = self._model
        ids = torch.tensor([source], device=model.device)
        mask = torch.ones_like(ids)
        encoded = model.encoder(ids, mask).last_hidden_state

        @torch.no_grad()
        def step(tokens: NDArray[np.int64], state: State) -> tuple[Logits, State]:
            fed, *parts = (torch.from_numpy(part).to(model.device) for part in (tokens, *state))
            rows = len(fed)
            outputs, after = model.decode(
                fed,
                [rows],
                encoded.expand(rows, -1, -1),
                mask.expand(rows, -1),
                DecoderState(*parts),
            )
            return _to_numpy(model.logits(outputs)), _as_arrays(after)

        first_state = _as_arrays(model.first_state(encoded, mask))
        return RecurrentCursor(step, first_state, model.config.decoder_start_token_id)


def _as_arrays(state: DecoderState) -> State:
    return tuple(map(_to_numpy, (state.hidden, state.cell, state.output)))


def _to_numpy(values: torch.Tensor) -> NDArray[np.float32]:
    return values.float().cpu().numpy()

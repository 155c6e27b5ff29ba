"""Step through a converted GPT-2, with its cache updated in place."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from popnet.models.engine import Cursor, Logits
from popnet.models.fast.runtime import open_session

_CACHE_GROWTH_TOKENS = 128


def is_plain_gpt2(config: Mapping[str, Any]) -> bool:
    """Whether the graph computes what transformers would for this configuration."""
    usual = {
        "activation_function": "gelu_new",
        "scale_attn_weights": True,
        "scale_attn_by_inverse_layer_idx": False,
        "tie_word_embeddings": True,
    }
    return (
        config.get("model_type") == "gpt2"
        and all(config.get(key, value) == value for key, value in usual.items())
        and config.get("n_embd", 768) % (8 * config.get("n_head", 12)) == 0
    )


class GPT2Engine:
    seq2seq = False

    def __init__(self, folder: Path) -> None:
        self.session = open_session(folder / "step.onnx")
        self.tokens = np.load(folder / "tokens.npy")
        self.token_embedding = np.asarray(np.load(folder / "token_embedding.npy", mmap_mode="r"))
        self.position_embedding = np.load(folder / "position_embedding.npy")
        self.context_tokens = len(self.position_embedding)
        caches = [node for node in self.session.get_inputs() if node.name.startswith("past_")]
        self.caches, (_, self.heads, _, self.head_width) = len(caches), caches[0].shape

    def start(self, source: Sequence[int], also_writable: Sequence[int] = ()) -> Cursor:
        return _GPT2Cursor(self, source, np.setdiff1d(np.array(also_writable, int), self.tokens))


class _GPT2Cursor:
    logits: Logits

    def __init__(self, engine: GPT2Engine, source: Sequence[int], extra: NDArray[np.intp]) -> None:
        self._engine, self._source_tokens, self._length = engine, len(source), 0
        self._extra, self._extra_rows = extra, engine.token_embedding[extra].astype(np.float32)
        self._cache = self._empty_cache(1, 0)  # caches, rows, heads, capacity, head width
        self._binding: Any = None
        self.feed([source])

    def feed(self, tokens: Sequence[Sequence[int]]) -> None:
        ids = np.array(tokens)
        # The attention kernel takes several tokens or several rows, but not both.
        for part in [ids] if len(ids) == 1 else np.hsplit(ids, ids.shape[1]):
            self._step(part)

    def select(self, rows: Sequence[int]) -> None:
        self._move(rows, self._cache.shape[3])
        self.logits = self.logits[list(rows)]

    def rewind(self, tokens: int) -> None:
        self._length = self._source_tokens + tokens

    def _step(self, ids: NDArray[np.intp]) -> None:
        engine = self._engine
        rows, end = len(ids), self._length + ids.shape[1]
        if end > self._cache.shape[3]:
            self._move(range(rows), end + -end % _CACHE_GROWTH_TOKENS)
        inputs = {
            "embedded": engine.token_embedding[ids] + engine.position_embedding[self._length : end],
            "last_positions": np.full(rows, end - 1, np.int32),
            "length": np.array([end], np.int32),
        }
        if self._binding is None:
            self._bind()
        for name, value in inputs.items():
            self._binding.bind_cpu_input(name, value)
        engine.session.run_with_iobinding(self._binding)
        self._length = end

        self.logits = np.full((rows, len(engine.token_embedding)), -np.inf, np.float32)
        for row, scored in zip(self.logits, self._scored, strict=True):
            row[engine.tokens] = scored
        if len(self._extra):
            # Not BLAS, whose threads would spin on the cores that the next step needs.
            self.logits[:, self._extra] = np.einsum("rw,tw->rt", self._state, self._extra_rows)

    def _move(self, rows: Sequence[int], capacity: int) -> None:
        old, self._cache = self._cache, self._empty_cache(len(rows), capacity)
        for new_row, row in enumerate(rows):
            self._cache[:, new_row, :, : self._length] = old[:, row, :, : self._length]
        self._binding = None

    def _empty_cache(self, rows: int, capacity: int) -> NDArray[np.float32]:
        engine = self._engine
        return np.zeros(
            (engine.caches, rows, engine.heads, capacity, engine.head_width), np.float32
        )

    def _bind(self) -> None:
        """Past and present share one buffer, so a step appends to the cache and copies nothing."""
        engine, rows = self._engine, self._cache.shape[1]
        self._scored = np.empty((rows, len(engine.tokens)), np.float32)
        self._state = np.empty((rows, engine.token_embedding.shape[1]), np.float32)
        self._binding = engine.session.io_binding()
        outputs = {"logits": self._scored, "state": self._state}
        for index, cache in enumerate(self._cache):
            self._binding.bind_cpu_input(f"past_{index}", cache)
            outputs[f"present_{index}"] = cache
        for name, array in outputs.items():
            self._binding.bind_output(
                name, "cpu", 0, array.dtype.type, array.shape, array.ctypes.data
            )

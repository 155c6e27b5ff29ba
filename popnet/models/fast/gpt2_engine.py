"""Step through a converted GPT-2, with its cache updated in place."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from popnet.models.engine import Cursor, Logits
from popnet.models.fast.runtime import open_session

_SPARE_SLOTS = 64
_SEEN, _UNSEEN = np.float32(0), np.float32(-1e9)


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
    """All rows lie in one cache, and a mask shows each row its own slots.

    So a fork copies nothing, and a step reads the lyrics that the rows share only once.
    """

    logits: Logits

    def __init__(self, engine: GPT2Engine, source: Sequence[int], extra: NDArray[np.intp]) -> None:
        self._engine, self._source_tokens = engine, len(source)
        self._extra, self._extra_rows = extra, engine.token_embedding[extra].astype(np.float32)
        self._sees = np.empty((1, 0), bool)  # rows, slots in use
        self._position = 0
        self._cache = np.empty((engine.caches, 1, engine.heads, 0, engine.head_width), np.int8)
        self._binding = engine.session.io_binding()
        self.feed([source])

    def feed(self, tokens: Sequence[Sequence[int]]) -> None:
        count = len(tokens[0])
        self.logits, self._sees = self._run(tokens, np.arange(1, len(tokens) + 1) * count - 1)
        self._position += count

    def read(self, texts: Sequence[Sequence[int]]) -> list[Logits]:
        ends = np.cumsum([len(text) for text in texts])
        return np.split(self._run(texts, np.arange(ends[-1]))[0], ends[:-1])

    def _run(
        self, texts: Sequence[Sequence[int]], scored_places: NDArray[np.int64]
    ) -> tuple[Logits, NDArray[np.bool_]]:
        """Lays `texts` end to end in the free slots, and also gives the slots that each sees."""
        engine, counts = self._engine, [len(text) for text in texts]
        if self._sees.shape[1] + sum(counts) > self._cache.shape[3]:
            self._make_room(sum(counts))
        above = np.broadcast_to(self._sees, (len(texts), self._sees.shape[1]))
        sees = np.hstack([above, np.eye(len(texts), dtype=bool).repeat(counts, 1)])
        ids = [token for text in texts for token in text]
        positions = [self._position + place for count in counts for place in range(count)]
        inputs = {
            "embedded": (engine.token_embedding[ids] + engine.position_embedding[positions])[None],
            # The kernel itself hides later tokens from earlier ones.
            "unseen": np.where(sees, _SEEN, _UNSEEN).repeat(counts, 0)[None, None],
            "scored_places": scored_places,
            "last_slot": np.array([sees.shape[1] - 1], np.int32),
            "length": np.array([sees.shape[1]], np.int32),
        }
        for name, value in inputs.items():
            self._binding.bind_cpu_input(name, value)
        rows, (vocabulary, width) = len(scored_places), engine.token_embedding.shape
        scored = self._bind_output("logits", np.empty((rows, len(engine.tokens)), np.float32))
        state = self._bind_output("state", np.empty((rows, width), np.float32))
        engine.session.run_with_iobinding(self._binding)

        logits = np.full((rows, vocabulary), -np.inf, np.float32)
        for row, values in zip(logits, scored, strict=True):
            row[engine.tokens] = values
        if len(self._extra):
            # Not BLAS, whose threads would spin on the cores that the next step needs.
            logits[:, self._extra] = np.einsum("rw,tw->rt", state, self._extra_rows)
        return logits, sees

    def select(self, rows: Sequence[int]) -> None:
        self._sees, self.logits = self._sees[list(rows)], self.logits[list(rows)]

    def rewind(self, tokens: int) -> None:
        self._position = self._source_tokens + tokens
        self._sees &= self._sees.cumsum(1) <= self._position
        self._drop_unseen()

    def _drop_unseen(self) -> None:
        kept = np.flatnonzero(self._sees.any(0))
        moved = np.flatnonzero(kept != np.arange(len(kept)))
        self._cache[:, :, :, moved] = self._cache[:, :, :, kept[moved]]
        self._sees = self._sees[:, kept]

    def _make_room(self, tokens: int) -> None:
        self._drop_unseen()
        old, used = self._cache, self._sees.shape[1]
        needed = used + tokens + _SPARE_SLOTS
        if needed <= old.shape[3]:
            return
        self._cache = np.zeros((*old.shape[:3], 2 * needed, old.shape[4]), np.int8)
        self._cache[:, :, :, :used] = old[:, :, :, :used]
        # Past and present share one buffer, so a step appends to the cache and copies nothing.
        for index, cache in enumerate(self._cache):
            self._binding.bind_cpu_input(f"past_{index}", cache)
            self._bind_output(f"present_{index}", cache)

    def _bind_output(self, name: str, array: NDArray[Any]) -> NDArray[Any]:
        self._binding.bind_output(name, "cpu", 0, array.dtype, array.shape, array.ctypes.data)
        return array

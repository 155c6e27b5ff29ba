"""A pretrained encoder's vector for each token of a text, however long the text is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

from popnet.cores import on_zero_gpu
from popnet.evaluation.linear import use_onednn
from popnet.hub.saved import find_model
from popnet.hub.weights import quietly

_TOKENS_A_BATCH = 2048
_WINDOW_TOKENS = 510


@dataclass(frozen=True)
class Embedded:
    vectors: torch.Tensor  # tokens, width
    is_text: torch.Tensor  # tokens: False for the markers at each window's ends


class Encoder:
    """Read-only, so threads may share one."""

    def __init__(self, name: str, layers: int | None) -> None:
        folder = find_model(name).folder
        depth: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
        with quietly():
            model = AutoModel.from_pretrained(folder, dtype=torch.float32, **depth)
        gpu = None if on_zero_gpu() else torch.accelerator.current_accelerator(check_available=True)
        self._device = gpu or "cpu"
        self._model = model.eval().to(self._device)
        if self._device == "cpu":
            use_onednn(model)
        # RoBERTa spells a text's first word as it does the others only if it follows a space.
        tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True
        self._ends = tokenizer.cls_token_id, tokenizer.sep_token_id

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> list[Embedded]:
        """Only windows of one length share a batch, so nothing is ever padded."""
        windows = [self._windows(text) for text in texts]
        by_length = defaultdict(list)
        for window in dict.fromkeys(window for text in windows for window in text):
            by_length[len(window)].append(window)
        states: dict[tuple[int, ...], torch.Tensor] = {}
        for length, alike in by_length.items():
            size = max(1, _TOKENS_A_BATCH // length)
            for batch in (alike[start : start + size] for start in range(0, len(alike), size)):
                output = self._model(input_ids=torch.tensor(batch, device=self._device))
                states.update(zip(batch, output.last_hidden_state.cpu(), strict=True))
        return [
            Embedded(
                torch.cat([states[window] for window in text]),
                torch.tensor([0 < i < len(w) - 1 for w in text for i in range(len(w))]),
            )
            for text in windows
        ]

    def _windows(self, text: str) -> list[tuple[int, ...]]:
        """Of equal length, so that the last is not a stub with no context."""
        ids = self._tokenizer.encode(text.strip(), add_special_tokens=False).ids
        count = max(1, -(-len(ids) // _WINDOW_TOKENS))
        cuts = [len(ids) * part // count for part in range(count + 1)]
        first, last = self._ends
        return [(first, *ids[cuts[part] : cuts[part + 1]], last) for part in range(count)]


@lru_cache(maxsize=2)
def load_encoder(name: str, layers: int | None = None) -> Encoder:
    return Encoder(name, layers)

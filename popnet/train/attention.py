"""Attention over songs packed into one row, for CPUs.

torch's fused CPU kernel does not reach the speed of bf16 matrix products, and under a mask it
computes every pair of positions. This takes the row in blocks of a few fixed shapes, and skips
the blocks that lie in the future or in an earlier song.
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

BLOCK_TOKENS = 128
# Their attention is a plain softmax: no window, cap or sink.
_PLAIN_ARCHITECTURES = ("gpt2", "llama")


def use_block_attention(model: Any) -> None:
    if model.config.model_type in _PLAIN_ARCHITECTURES:
        AttentionInterface.register("popnet_blocks", _block_attention)
        model.set_attn_implementation("popnet_blocks")


def _block_attention(
    module: nn.Module,
    query: Tensor,  # 1, heads, tokens, width
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    dropout: float,
    scaling: float,
    first_blocks: list[int] | None = None,  # for each block, where its first token's song starts
    **kwargs: Any,
) -> tuple[Tensor, None]:
    if first_blocks is None or attention_mask is None:  # writing a sample
        return sdpa_attention_forward(module, query, key, value, attention_mask, dropout, scaling)
    if (shared := query.shape[1] // key.shape[1]) > 1:
        key, value = key.repeat_interleave(shared, 1), value.repeat_interleave(shared, 1)
    queries, keys, values = (part[0].split(BLOCK_TOKENS, 1) for part in (query, key, value))
    masks = attention_mask[0, 0].split(BLOCK_TOKENS)
    outputs = []
    for last, first in enumerate(first_blocks):
        mask = masks[last][:, first * BLOCK_TOKENS : (last + 1) * BLOCK_TOKENS]
        seen_keys, seen_values = (torch.cat(part[first : last + 1], 1) for part in (keys, values))
        weights = torch.baddbmm(mask, queries[last].contiguous(), seen_keys.mT, alpha=scaling)
        weights = nn.functional.dropout(weights.softmax(-1), dropout)
        outputs.append(torch.bmm(weights, seen_values).transpose(0, 1))
    return torch.cat(outputs)[None], None

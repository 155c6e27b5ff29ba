"""Convert GPT-2 from torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from popnet.models.fast.graph import Array, Graph

_PRECISE_TOKENS = 8192
_CACHE_HEADROOM = 1.25  # over the widest keys and values of the calibration


@torch.no_grad()
def convert_gpt2(
    model: Any, calibration: list[int], writable: Sequence[int] | None, folder: Path
) -> None:
    """`calibration` is some lyrics, as ids.

    The output layer keeps only the `writable` tokens, which come commonest first. With none
    named it keeps all, in the order of their ids, which BPE gave by frequency too.
    """
    body, config = model.transformer, model.config
    graph = Graph()
    stream = graph.input("embedded", np.float32, [1, "tokens", config.n_embd])
    graph.input("unseen", np.float32, [1, 1, "tokens", "slots"])
    graph.input("scored_places", np.int64, ["rows"])
    graph.input("last_slot", np.int32, [1])
    graph.input("length", np.int32, [1])

    # The fused SkipLayerNormalization takes twice as long as an Add and this.
    def norm(gain: Array, bias: Array) -> str:
        return graph.op("LayerNormalization", stream, gain, bias, epsilon=body.ln_f.eps)

    def linear(value: str, layer: Any, shift: Array | float = 0) -> str:
        weight, bias = _pair(layer)
        return graph.linear(value, weight.T, bias + shift)

    output = body(torch.tensor([calibration]), use_cache=True)
    for index, block in enumerate(body.h):
        # Keys and values are cached in 8 bits, so each channel is centred. Attention ignores a
        # shift of all keys, and passes one of all values on to the projection, which undoes it.
        centres, reaches = _ranges(output.cache.layers[index])
        shifts = np.concatenate([np.zeros(config.n_embd, np.float32), *-centres])
        packed = linear(norm(*_pair(block.ln_1)), block.attn.c_attn, shifts)
        attended = _attention(graph, index, packed, reaches * (_CACHE_HEADROOM / 127), config)
        restored = centres[1] @ _pair(block.attn.c_proj)[0]
        stream = graph.op("Add", stream, linear(attended, block.attn.c_proj, restored))
        inner = graph.op("FastGelu", linear(norm(*_pair(block.ln_2)), block.mlp.c_fc))
        stream = graph.op("Add", stream, linear(inner, block.mlp.c_proj))

    # A few channels of the last state have means above 100 where most spread by 0.4, and would
    # take all 8 bits. So the last norm standardises each channel, and the output layer undoes it.
    states = output.last_hidden_state[0, 1:]
    mean, spread = states.mean(0).numpy(), states.std(0).clamp(min=1e-6).numpy()
    gain, bias = _pair(body.ln_f)
    normed = norm(gain / spread, (bias - mean) / spread)

    embedding = body.wte.weight.detach().numpy()
    tokens = np.arange(len(embedding)) if writable is None else np.array(writable)
    _output_layer(graph, normed, embedding[tokens], mean, spread)
    graph.save(folder / "step.onnx")
    np.save(folder / "tokens.npy", tokens)
    np.save(folder / "token_embedding.npy", embedding.astype(np.float16))
    np.save(folder / "position_embedding.npy", body.wpe.weight.detach().numpy())


def _ranges(cache: Any) -> tuple[Array, Array]:
    """The middle of each channel and its reach from there; both are (keys or values, width)."""
    low, high = (
        end.flatten(1).numpy() for end in torch.cat([cache.keys, cache.values]).aminmax(dim=2)
    )
    return (high + low) / 2, ((high - low) / 2).clip(1e-6)


def _attention(graph: Graph, layer: int, packed: str, scales: Array, config: Any) -> str:
    heads = config.n_head
    shape: list[int | str] = [1, heads, "capacity", config.n_embd // heads]
    past = [graph.input(f"past_{2 * layer + part}", np.int8, shape) for part in (0, 1)]
    operands = (packed, "", "", *past, "last_slot", "length", "", "", "", "unseen", "")
    attended, *present = graph.ops(
        "GroupQueryAttention",
        3,
        *operands,
        *scales.reshape(2, 1, heads, 1, -1),
        num_heads=heads,
        kv_num_heads=heads,
        k_quant_type="PER_CHANNEL",
        v_quant_type="PER_CHANNEL",
        kv_cache_bit_width=8,
    )
    for part, value in enumerate(present):
        graph.output(f"present_{2 * layer + part}", value, np.int8)
    return attended


def _output_layer(graph: Graph, normed: str, rows: Array, mean: Array, spread: Array) -> None:
    standard = graph.op("Gather", graph.op("Squeeze", normed, np.array([0])), "scored_places")
    # What all rows share shifts every logit alike. It stays in fp32, because the paper's
    # repetition penalty multiplies logits and so depends on that shift.
    shared = rows.mean(0)
    # Channels of like size go in one block, so that a large one coarsens no small ones.
    order = np.argsort(rows.std(0) * spread)
    ordered = graph.op("Gather", standard, order, axis=1)
    # The commonest tokens carry nearly all of the probability, so the rest make do with 4 bits.
    parts = [
        graph.linear(ordered, ((part - shared) * spread)[:, order], part @ mean, bits)
        for part, bits in zip(np.split(rows, [_PRECISE_TOKENS]), (8, 4), strict=True)
        if len(part)
    ]
    logits = graph.op("Concat", *parts, axis=1)
    shift = graph.op("MatMul", standard, (shared * spread)[:, None])
    graph.output("logits", graph.op("Add", logits, shift))
    graph.output("state", graph.op("Add", graph.op("Mul", standard, spread), mean))


def _pair(layer: Any) -> tuple[Array, Array]:
    return layer.weight.detach().numpy(), layer.bias.detach().numpy()

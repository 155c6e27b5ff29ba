"""Convert GPT-2 from torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from popnet.models.fast.graph import Array, Graph

_PRECISE_TOKENS = 8192


@torch.no_grad()
def convert_gpt2(
    model: Any, calibration: Sequence[list[int]], writable: Sequence[int] | None, folder: Path
) -> None:
    """`calibration` is some lyrics, as ids.

    The output layer keeps only the `writable` tokens, which come commonest first. With none
    named it keeps all, in the order of their ids, which BPE gave by frequency too.
    """
    body, config = model.transformer, model.config
    graph = Graph()
    stream = graph.input("embedded", np.float32, [1, "tokens", config.n_embd])
    graph.input("unseen", np.float32, [1, 1, "tokens", "slots"])
    graph.input("row_ends", np.int64, ["rows"])
    graph.input("last_slot", np.int32, [1])
    graph.input("length", np.int32, [1])
    normed = graph.op("LayerNormalization", stream, *_pair(body.h[0].ln_1), epsilon=body.ln_f.eps)

    def add_and_norm(update: str, gain: Array, bias: Array) -> tuple[str, str]:
        outputs = graph.ops(
            "SkipLayerNormalization", 4, update, stream, gain, bias, epsilon=body.ln_f.eps
        )
        return outputs[3], outputs[0]

    def linear(value: str, layer: Any) -> str:
        weight, bias = _pair(layer)
        return graph.linear(value, weight.T, bias)

    # A few channels of the last state have means above 100 where most spread by 0.4, and would
    # take all 8 bits. So the last norm standardises each channel, and the output layer undoes it.
    states = torch.cat([body(torch.tensor([ids])).last_hidden_state[0, 1:] for ids in calibration])
    mean, spread = states.mean(0).numpy(), states.std(0).clamp(min=1e-6).numpy()
    gain, bias = _pair(body.ln_f)
    norms = [*(_pair(block.ln_1) for block in body.h[1:]), (gain / spread, (bias - mean) / spread)]
    for index, (block, next_norm) in enumerate(zip(body.h, norms, strict=True)):
        attended = _attention(graph, index, linear(normed, block.attn.c_attn), config)
        stream, normed = add_and_norm(linear(attended, block.attn.c_proj), *_pair(block.ln_2))
        inner = graph.op("FastGelu", linear(normed, block.mlp.c_fc))
        stream, normed = add_and_norm(linear(inner, block.mlp.c_proj), *next_norm)

    embedding = body.wte.weight.detach().numpy()
    tokens = np.arange(len(embedding)) if writable is None else np.array(writable)
    _output_layer(graph, normed, embedding[tokens], mean, spread)
    graph.save(folder / "step.onnx")
    np.save(folder / "tokens.npy", tokens)
    np.save(folder / "token_embedding.npy", embedding.astype(np.float16))
    np.save(folder / "position_embedding.npy", body.wpe.weight.detach().numpy())


def _attention(graph: Graph, layer: int, packed: str, config: Any) -> str:
    shape: list[int | str] = [1, config.n_head, "capacity", config.n_embd // config.n_head]
    past = [graph.input(f"past_{2 * layer + part}", np.float32, shape) for part in (0, 1)]
    operands = (packed, "", "", *past, "last_slot", "length", "", "", "", "unseen")
    attended, *present = graph.ops(
        "GroupQueryAttention", 3, *operands, num_heads=config.n_head, kv_num_heads=config.n_head
    )
    for part, value in enumerate(present):
        graph.output(f"present_{2 * layer + part}", value)
    return attended


def _output_layer(graph: Graph, normed: str, rows: Array, mean: Array, spread: Array) -> None:
    standard = graph.op("Gather", graph.op("Squeeze", normed, np.array([0])), "row_ends")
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

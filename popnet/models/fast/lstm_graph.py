"""Convert the LSTM from torch: one graph reads the title, and one takes a decoder step."""

from pathlib import Path

import numpy as np

from popnet.models.fast.graph import Array, Graph
from popnet.models.lstm import LyricLSTM


def convert_lstm(model: LyricLSTM, folder: Path) -> None:
    weights = {name: value.numpy() for name, value in model.state_dict().items()}
    _encoder(weights, model.config.encoder_size).save(folder / "encoder.onnx")
    _step(weights).save(folder / "step.onnx")
    np.save(folder / "token_embedding.npy", weights["encoder.embedding.weight"])


def _encoder(weights: dict[str, Array], size: int) -> Graph:
    def both_directions(name: str) -> Array:
        parts = np.stack([weights[f"encoder.lstm.{name}_l0{way}"] for way in ("", "_reverse")])
        enter, forget, fresh, show = np.split(parts, 4, axis=1)
        return np.concatenate([enter, show, forget, fresh], axis=1)  # ONNX's order of gates

    graph = Graph()
    embedded = graph.input("embedded", np.float32, ["tokens", 1, "embedding"])
    biases = np.concatenate([both_directions("bias_ih"), both_directions("bias_hh")], axis=1)
    operands = (embedded, both_directions("weight_ih"), both_directions("weight_hh"), biases)
    outputs = graph.ops("LSTM", 3, *operands, hidden_size=size, direction="bidirectional")
    memory, hidden, cell = (graph.op("Reshape", out, np.array([-1, 2 * size])) for out in outputs)
    graph.output("memory", memory)
    for name, last in (("hidden", hidden), ("cell", cell)):
        graph.output(name, graph.op("Gemm", last, weights[f"first_{name}.weight"], transB=1))
    return graph


def _step(weights: dict[str, Array]) -> Graph:
    graph = Graph()
    op = graph.op
    embedded, hidden, cell, output = (
        graph.input(name, np.float32, ["rows", f"{name}_size"])
        for name in ("embedded", "hidden", "cell", "output")
    )
    memory = graph.input("memory", np.float32, ["tokens", "memory_size"])
    gate_weights = np.hstack([weights["token_gates.weight"], weights["state_gates.weight"]])
    inputs = op("Concat", embedded, output, hidden, axis=1)
    gates = graph.linear(inputs, gate_weights, weights["token_gates.bias"])
    enter, forget, fresh, show = graph.ops("Split", 4, gates, axis=1, num_outputs=4)
    added = op("Mul", op("Sigmoid", enter), op("Tanh", fresh))
    cell = op("Add", op("Mul", op("Sigmoid", forget), cell), added)
    hidden = op("Mul", op("Sigmoid", show), op("Tanh", cell))
    scores = op("Gemm", graph.linear(hidden, weights["query.weight"]), memory, transB=1)
    attended = op("MatMul", op("Softmax", scores), memory)
    output = op(
        "Tanh", graph.linear(op("Concat", attended, hidden, axis=1), weights["combine.weight"])
    )
    logits = graph.linear(output, weights["encoder.embedding.weight"], weights["output_bias"])
    results = {"logits": logits, "next_hidden": hidden, "next_cell": cell, "next_output": output}
    for name, value in results.items():
        graph.output(name, value)
    return graph

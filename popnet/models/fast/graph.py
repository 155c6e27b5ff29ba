"""Build an ONNX graph a node at a time."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Array = NDArray[Any]

_BLOCK_WEIGHTS = {8: 128, 4: 64}  # by bits: how many weights share one scale
_RUNTIME_OPS = ("MatMulNBits", "GroupQueryAttention", "FastGelu")


class Graph:
    """Operands are the names that other calls returned, or arrays, which become constants."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, dtype: type, shape: list[int | str]) -> str:
        self._inputs.append(_declare(name, dtype, shape))
        return name

    def output(self, name: str, value: str, dtype: type = np.float32) -> None:
        """Renames `value`, which costs no copy at run time as an Identity node would."""
        for names in (names for node in self._nodes for names in (node.input, node.output)):
            names[:] = [name if old == value else old for old in names]
        self._outputs.append(_declare(name, dtype, None))

    def op(self, kind: str, *operands: str | Array, **attributes: Any) -> str:
        return self.ops(kind, 1, *operands, **attributes)[0]

    def ops(self, kind: str, outputs: int, *operands: str | Array, **attributes: Any) -> list[str]:
        names = [f"{kind}_{len(self._nodes)}_{index}" for index in range(outputs)]
        domain = "com.microsoft" if kind in _RUNTIME_OPS else ""
        inputs = [self._name(operand) for operand in operands]
        self._nodes.append(helper.make_node(kind, inputs, names, domain=domain, **attributes))
        return names

    def linear(self, value: str, weight: Array, bias: Array | None = None, bits: int = 8) -> str:
        """`value @ weight.T + bias`, with weights of 8 or 4 bits and products in 8."""
        (rows, width), size = weight.shape, _BLOCK_WEIGHTS[bits]
        blocks = np.pad(weight, ((0, 0), (0, -width % size))).reshape(rows, -1, size)
        # The levels run from -half to half - 1, so each block's largest weight takes -half.
        half = 2 ** (bits - 1)
        largest = np.take_along_axis(blocks, np.abs(blocks).argmax(-1, keepdims=True), -1)
        scales = np.where(largest == 0, 1, largest / -half).astype(np.float32)
        levels = (np.rint(blocks / scales) + half).clip(0, 2 * half - 1).astype(np.uint8)
        if bits == 4:
            levels = levels[..., ::2] | levels[..., 1::2] << 4
        operands = (value, levels, scales[..., 0], *(() if bias is None else ("", "", bias)))
        shape = {"K": width, "N": rows, "bits": bits, "block_size": size}
        return self.op("MatMulNBits", *operands, **shape, accuracy_level=4)

    def save(self, path: Path) -> None:
        """The weights go in a file of their own, which the runtime maps rather than parses."""
        graph = helper.make_graph(
            self._nodes, path.stem, self._inputs, self._outputs, self._constants
        )
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        onnx.save_model(model, path, save_as_external_data=True, location=f"{path.stem}.weights")

    def _name(self, operand: str | Array) -> str:
        if isinstance(operand, str):
            return operand
        self._constants.append(numpy_helper.from_array(operand, f"constant_{len(self._constants)}"))
        return self._constants[-1].name


def _declare(name: str, dtype: type, shape: list[int | str] | None) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(
        name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape
    )

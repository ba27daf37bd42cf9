"""Writes an ONNX graph as a chain of calls, with linear layers in 8 bits."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from scipy.linalg import hadamard

Value = Any  # the name of an input or of a node's output, or else a constant

RUNTIME_DOMAIN = "com.microsoft"  # ONNX Runtime's own operators
MAX_WEIGHT = 64  # processors without VNNI add two products in 16 bits, which larger weights would overflow
BLOCK = 16  # channels that are rotated together
ROTATION = (hadamard(BLOCK) / BLOCK**0.5).astype(np.float32)


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        """Adds a node, and returns its output."""
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, count: int, operator: str, *inputs: Value, **attributes: Any) -> list[str]:
        outputs = [f"{operator}{len(self._nodes)}.{at}" for at in range(count)]
        self._nodes.append(helper.make_node(operator, [self._name(each) for each in inputs], outputs, **attributes))
        return outputs

    def linear(self, tokens: Value, weight: np.ndarray, bias: np.ndarray) -> str:
        return self("Gemm", tokens, weight, bias, transB=1)

    def quantized_linear(self, tokens: Value, weight: np.ndarray, bias: np.ndarray) -> str:
        """A few tokens and channels are far larger than the rest, and would leave those no precision.

        So each token has a scale of its own, and a rotation spreads each channel over its block. The weights are
        rotated alike, which keeps the products the same.
        """
        weight = (weight.reshape(-1, BLOCK) @ ROTATION).reshape(weight.shape)
        tokens = self("Reshape", self("MatMul", self("Reshape", tokens, [-1, BLOCK]), ROTATION), [-1, weight.shape[1]])
        steps = np.abs(weight).max(axis=1, initial=1e-9) / MAX_WEIGHT
        rounded = np.round(weight.T / steps).astype(np.int8)
        scales = self("Add", self("ReduceMax", self("Abs", tokens), [1]), np.float32(1e-6))
        scaled = self("Mul", tokens, self("Reciprocal", scales))
        products = self("DynamicQuantizeMatMul", scaled, rounded, steps, domain=RUNTIME_DOMAIN)
        return self("Add", self("Mul", products, scales), bias)

    def save(self, file: Path, inputs: dict[str, type], output: str) -> None:
        def declared(name: str, kind: type) -> onnx.ValueInfoProto:
            return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), None)

        given = [declared(name, kind) for name, kind in inputs.items()]
        graph = helper.make_graph(self._nodes, file.stem, given, [declared(output, np.float32)], self._constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        onnx.save(helper.make_model(graph, opset_imports=operators, ir_version=10), file)

    def _name(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self._constants)}"))
        return self._constants[-1].name

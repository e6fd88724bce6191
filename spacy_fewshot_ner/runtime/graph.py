"""Writes an encoder's layers as an int8 ONNX graph.

Stock dynamic quantization takes one scale for a whole batch, so a text's vectors would depend on
its batch-mates. Here each piece has its own.
"""

from contextlib import ExitStack
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from tqdm import tqdm

from ..models.encoder import Encoder, Layer, PackedBatch

# With all eight bits, sums of products saturate on AVX2 processors that lack VNNI.
WEIGHT_LIMIT = 63
CONTRIB = "com.microsoft"
GELU_FLOOR = 0.17
INPUTS = (
    ("embedded", TensorProto.FLOAT, ["pieces", "width"]),
    ("slots", TensorProto.INT64, ["pieces"]),
    ("grid", TensorProto.INT64, ["windows", "length"]),
    ("mask", TensorProto.INT32, ["windows", "length"]),
)


def build_graph(encoder: Encoder, sample: list[PackedBatch]) -> bytes:
    """Return a graph from `Encoder.embed`'s output and a `PackedBatch` to the last layer."""
    graph = _Graph(encoder, _smoothing_factors(encoder, sample))
    states = graph.norm("embedded", encoder.norm)
    for layer in tqdm(encoder.layers, "Building the int8 encoder", unit="layer", leave=False):
        states = graph.layer(states, layer)
    inputs = [helper.make_tensor_value_info(*described) for described in INPUTS]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, ["pieces", "width"])
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(CONTRIB, 1)],
        ir_version=9,
    ).SerializeToString()


def _smoothing_factors(encoder: Encoder, sample: list[PackedBatch]) -> dict[nn.Module, Tensor]:
    """Return a divisor for each input of the linear layers that follow a layer norm.

    A few dimensions there are far larger than the rest, and would set every piece's scale. The
    divisor moves half of that imbalance into the weights (SmoothQuant, Xiao et al. 2023).
    """
    factors: dict[nn.Module, Tensor] = {}

    def measure(linear: Any, inputs: tuple[Tensor]) -> None:
        ratio = (inputs[0].square().mean(0) + 1e-8) / (linear.weight.square().mean(0) + 1e-8)
        factors[linear] = ratio**0.25

    with ExitStack() as hooks:
        for name, linear in encoder.named_modules():
            if name.endswith((".qkv", ".expand")):
                hooks.enter_context(linear.register_forward_pre_hook(measure))
        encoder(sample)
    return factors


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, encoder: Encoder, smoothing: dict[nn.Module, Tensor]) -> None:
        self.shape = encoder.shape
        self.smoothing = smoothing
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.zero_points = self.op("Expand", np.uint8(128), self.op("Shape", "slots"))

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node. An input is the name of a value, or a constant."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def constant(self, value: Any) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def layer(self, states: str, layer: Layer) -> str:
        quantized, weights = self.smooth(states, layer.qkv)
        qkv = [
            self.op("Gather", self.product(quantized, weight), "grid")
            for weight in weights.chunk(3)
        ]
        attended = self.op(
            "MultiHeadAttention",
            *qkv,
            layer.qkv.bias,
            "mask",
            num_heads=self.shape.heads,
            domain=CONTRIB,
        )
        attended = self.op("Gather", self.op("Reshape", attended, [-1, self.shape.width]), "slots")
        mixed = self.product(self.quantize(attended), layer.mix.weight)
        states = self.add_and_norm(states, mixed, layer.mix.bias, layer.mix_norm)
        hidden = self.product(*self.smooth(states, layer.expand))
        hidden = self.op("BiasGelu", hidden, layer.expand.bias, domain=CONTRIB)
        output = self.product(self.quantize(hidden, after_gelu=True), layer.contract.weight)
        return self.add_and_norm(states, output, layer.contract.bias, layer.contract_norm)

    def smooth(self, values: str, linear: nn.Linear) -> tuple[tuple[str, str], Tensor]:
        factors = self.smoothing[linear]
        return self.quantize(self.op("Mul", values, 1 / factors)), linear.weight * factors

    def quantize(self, values: str, after_gelu: bool = False) -> tuple[str, str]:
        """Return the values in 8 bits, and each piece's scale."""
        largest = self.op("ReduceMax", values if after_gelu else self.op("Abs", values), [1])
        largest = self.op("Max", largest, np.float32(GELU_FLOOR if after_gelu else 1e-6))
        scales = self.op("Div", largest, np.float32(127))
        flat = self.op("Reshape", scales, [-1])
        return self.op("QuantizeLinear", values, flat, self.zero_points, axis=0), scales

    def product(self, quantized: tuple[str, str], weight: Tensor) -> str:
        values, scales = quantized
        weight_scales = weight.abs().amax(1).clamp(min=1e-8) / WEIGHT_LIMIT
        weight = (weight.T / weight_scales).round().to(torch.int8)
        product = self.op(
            "MatMulIntegerToFloat",
            *(values, weight, np.float32(1), weight_scales, np.uint8(128)),
            domain=CONTRIB,
        )
        return self.op("Mul", product, scales)

    def norm(self, values: str, norm: nn.LayerNorm) -> str:
        return self.op("LayerNormalization", values, norm.weight, norm.bias, epsilon=norm.eps)

    def add_and_norm(self, states: str, update: str, bias: Tensor, norm: nn.LayerNorm) -> str:
        return self.norm(self.op("Add", self.op("Add", update, bias), states), norm)

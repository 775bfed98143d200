"""Turns a BERT model's published weights into an ONNX graph with 8-bit weights.

That takes seconds and needs no PyTorch. The graph reads texts of one length at a time, as
`Encoder` gives them, so it has no attention mask.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_RUNTIME = "com.microsoft"  # ONNX Runtime's own fused operators
_ROWS_AT_ONCE = 16_384
# Processors without VNNI add products in pairs, in 16 bits, which 8-bit weights can overflow.
_MOST_WEIGHT = 63


def bert_graph(config: Path, weights: Path) -> bytes:
    with safe_open(weights, "numpy") as tensors:
        return _Builder(json.loads(config.read_bytes()), tensors).model()


class _Builder:
    def __init__(self, config: dict[str, Any], tensors: Any) -> None:
        self._config, self._tensors = config, tensors
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def model(self) -> bytes:
        states = self._embeddings("input_ids")
        for number in range(self._config["num_hidden_layers"]):
            states = self._layer(states, f"encoder.layer.{number}")
        ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])
        output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "bert", [ids], [output], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()

    def _embeddings(self, ids: str) -> str:
        table = self._tensors.get_slice("embeddings.word_embeddings.weight")
        rows = table.get_shape()[0]
        parts = [
            _quantised(table[start : min(start + _ROWS_AT_ONCE, rows)], 127)
            for start in range(0, rows, _ROWS_AT_ONCE)
        ]
        whole, scales = (np.concatenate(part) for part in zip(*parts, strict=True))
        words = self._node("Cast", self._node("Gather", whole, ids), to=TensorProto.FLOAT)
        words = self._node("Mul", words, self._node("Gather", scales, ids))
        table = self._weight("embeddings.position_embeddings")
        table = table + self._weight("embeddings.token_type_embeddings")[0]
        places = self._node("Slice", table, np.array([0]), self._node("Shape", ids, start=1))
        return self._normalised(words, places, "embeddings")

    def _layer(self, states: str, name: str) -> str:
        roles = [f"{name}.attention.self.{role}" for role in ("query", "key", "value")]
        attended = self._node(
            "MultiHeadAttention",
            *(self._dense(states, role) for role in roles),
            domain=_RUNTIME,
            num_heads=self._config["num_attention_heads"],
        )
        attended = self._dense(attended, f"{name}.attention.output.dense")
        states = self._normalised(attended, states, f"{name}.attention.output")
        wide = self._node(
            "Gelu", self._dense(states, f"{name}.intermediate.dense"), domain=_RUNTIME
        )
        return self._normalised(self._dense(wide, f"{name}.output.dense"), states, f"{name}.output")

    def _dense(self, states: str, name: str) -> str:
        weights, scales = _quantised(self._weight(name), _MOST_WEIGHT)
        given = (states, weights.T.copy(), scales.ravel(), "", self._weight(name, "bias"))
        return self._node("DynamicQuantizeMatMul", *given, domain=_RUNTIME)

    def _normalised(self, first: str, second: str, name: str) -> str:
        return self._node(
            "LayerNormalization",
            self._node("Add", first, second),
            self._weight(f"{name}.LayerNorm"),
            self._weight(f"{name}.LayerNorm", "bias"),
            epsilon=self._config["layer_norm_eps"],
        )

    def _weight(self, name: str, kind: str = "weight") -> np.ndarray:
        return self._tensors.get_tensor(f"{name}.{kind}")

    def _node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"{operator}-{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant-{len(self._constants)}"))
        return self._constants[-1].name


def _quantised(rows: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers of at most `most`, and the scale of each row."""
    scales = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-12) / np.float32(most)
    return np.rint(rows / scales).astype(np.int8), scales

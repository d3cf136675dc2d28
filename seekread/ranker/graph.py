"""A DeBERTa cross-encoder's published weights as an 8-bit ONNX graph, which is smaller and quicker."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from seekread.ranker.judge import PAIR_TOKENS
from seekread.ranker.requests import DIMENSIONS

Weights = Mapping[str, NDArray[Any]]

# From the model's config.json.
_LAYERS, _HEADS, _EPSILON = 12, 6, 1e-7
_BUCKETS, _MOST_POSITIONS = 256, 512
# onnxruntime's own fused operators.
_RUNTIME = "com.microsoft"


def word_table(weights: Weights) -> bytes:
    """A row of signed bytes for each token. It needs no scale, since the graph first normalises each row."""
    return _eight_bit(weights["deberta.embeddings.word_embeddings.weight"], 127)[0].tobytes()


def convert(weights: Weights) -> bytes:
    """The graph takes `words`, the word table's rows for a pair's tokens, and gives the pair's logit."""
    graph = _Graph(weights)
    places = _Places(graph)
    words = graph.node("Cast", "words", to=TensorProto.FLOAT)
    hidden = graph.normalised("deberta.embeddings", words)
    for number in range(_LAYERS):
        layer = f"deberta.encoder.layer.{number}"
        attended = _attended(graph, places, f"{layer}.attention.self", hidden)
        if number == _LAYERS - 1:
            # Only the first token is read in the end.
            attended, hidden = (graph.node("Gather", each, [0], axis=1) for each in (attended, hidden))
        mixed = graph.dense(f"{layer}.attention.output.dense", attended)
        hidden = graph.normalised(f"{layer}.attention.output", graph.node("Add", mixed, hidden))
        widened = graph.node("FastGelu", graph.dense(f"{layer}.intermediate.dense", hidden), domain=_RUNTIME)
        narrowed = graph.dense(f"{layer}.output.dense", widened)
        hidden = graph.normalised(f"{layer}.output", graph.node("Add", narrowed, hidden))
    pooled = graph.node("FastGelu", graph.dense("pooler.dense", hidden), domain=_RUNTIME)
    return graph.model(graph.dense("classifier", pooled))


def _attended(graph: "_Graph", places: "_Places", name: str, hidden: str) -> str:
    """Two tokens attend by their content, and by each one's content against the other's distance."""
    queries, keys, values = (graph.dense(f"{name}.{part}_proj", hidden) for part in ("query", "key", "value"))
    scale = (3 * DIMENSIONS / _HEADS) ** -0.5
    to_places = places.against(queries, places.projected(f"{name}.key_proj", -1) * scale)
    from_places = places.against(keys, places.projected(f"{name}.query_proj", 1) * scale)
    bias = graph.node("Add", to_places, graph.node("Transpose", from_places, perm=[0, 1, 3, 2]))
    inputs = queries, keys, values, "", "", bias
    return graph.node("MultiHeadAttention", *inputs, domain=_RUNTIME, num_heads=_HEADS, scale=scale)


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def weight(self, name: str) -> NDArray[np.float32]:
        return self._weights[name].astype(np.float32)

    def node(self, operator: str, *inputs: str | NDArray[Any] | list[int], **attributes: Any) -> str:
        """An input is the name of a result, or else a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"result{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def dense(self, name: str, source: str) -> str:
        # With the full range, x86 processors that lack VNNI overflow as they add pairs of products.
        rows, scales = _eight_bit(self._weights[f"{name}.weight"], 63)
        inputs = source, rows.T, scales, "", self.weight(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME)

    def norm(self, name: str) -> list[NDArray[np.float32]]:
        return [self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias")]

    def normalised(self, name: str, source: str) -> str:
        return self.node("LayerNormalization", source, *self.norm(name), epsilon=_EPSILON)

    def model(self, result: str) -> bytes:
        words = helper.make_tensor_value_info("words", TensorProto.INT8, [1, "n", DIMENSIONS])
        output = helper.make_tensor_value_info(result, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "cross-encoder", [words], [output], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())

    def _constant(self, value: NDArray[Any] | list[int]) -> str:
        array = value if isinstance(value, np.ndarray) else np.array(value, np.int64)
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)


class _Places:
    """What the model knows of how far one token stands after another."""

    def __init__(self, graph: _Graph) -> None:
        self._graph = graph
        table = graph.weight("deberta.encoder.rel_embeddings.weight")
        scale, shift = graph.norm("deberta.encoder")
        table -= table.mean(axis=1, keepdims=True)
        self._table = table / np.sqrt(table.var(axis=1, keepdims=True) + _EPSILON) * scale + shift

    def projected(self, name: str, direction: int) -> NDArray[np.float32]:
        """For each head, a column for each distance from 1 - PAIR_TOKENS up to PAIR_TOKENS."""
        distances, near = direction * np.arange(1 - PAIR_TOKENS, PAIR_TOKENS + 1), _BUCKETS // 2
        # Far distances share buckets, ever more widely.
        far = np.log(np.maximum(abs(distances), near) / near) / np.log((_MOST_POSITIONS - 1) / near)
        buckets = np.clip(distances, -near, near) + np.sign(distances) * np.ceil(far * (near - 1)).astype(int)
        weight, bias = (self._graph.weight(f"{name}.{part}") for part in ("weight", "bias"))
        rows: NDArray[np.float32] = self._table[_BUCKETS + buckets] @ weight.T + bias
        return rows.T.reshape(_HEADS, -1, len(distances))

    def against(self, tokens: str, columns: NDArray[np.float32]) -> str:
        """For each head, a square whose (i, j) is token i times the column for the distance j - i."""
        node = self._graph.node
        # Counted anew each time, or every layer's columns would be cut out at the start and held together.
        count = node("Shape", tokens, start=1, end=2)
        needed = node(
            "Slice", columns, node("Sub", [PAIR_TOKENS], count), node("Add", [PAIR_TOKENS], count), [2]
        )
        split = node("Reshape", tokens, [-1, _HEADS, DIMENSIONS // _HEADS])
        by_head = node("Transpose", split, perm=[1, 0, 2])
        products = node("MatMul", by_head, needed)
        # Cut into rows that are one shorter, each row slides one further, which is quicker than gathering.
        flat = node("Slice", node("Reshape", products, [_HEADS, -1]), node("Sub", count, [1]), [-1], [1])
        rows = node("Concat", [1, _HEADS], count, [-1], axis=0)
        return node("Slice", node("Reshape", flat, rows), [0], count, [3])


def _eight_bit(rows: NDArray[Any], largest: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """The rows as small integers, and each row's scale."""
    rows = rows.astype(np.float32)
    scales = np.maximum(rows.max(axis=1), -rows.min(axis=1)).clip(1e-9) / largest
    rows /= scales[:, None]
    return rows.round(out=rows).astype(np.int8), scales

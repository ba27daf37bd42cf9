"""SigLIP's two transformers as quantized ONNX graphs, written from the published weights. Each takes one input.

Exporting them through torch would take a minute, and ONNX Runtime's own quantizer, which gives a whole layer's input
one scale, would change their vectors too much.
"""

from pathlib import Path

import numpy as np
from safetensors import safe_open

from kxsite.engine.encoders.onnx_graph import RUNTIME_DOMAIN, Graph, Value

LAYERS, HEADS, WIDTH = 12, 12, 768
PATCHES = 196
# How many of a picture's tokens are merged into others in which layer. Merging earlier changes the vector more.
MERGED_TOKENS = {4: 24, 6: 32, 8: 32, 10: 28}


def write_text_tower(weights: Path, target: Path) -> None:
    """Takes `tokens`, a text's ids. The model uses the padding too, so none of that can be left out."""
    tower = _Tower(weights, "text_model")
    graph, embeddings = tower.graph, tower.weight("embeddings.token_embedding.weight").astype(np.float16)
    tokens = graph("Cast", graph("Gather", embeddings, "tokens"), to=1)
    tokens = graph("Add", tokens, tower.weight("embeddings.position_embedding.weight"))
    for layer in range(LAYERS):
        tokens = tower.self_attention(tokens, f"encoder.layers.{layer}", np.float32(0))
        if layer == LAYERS - 1:
            tokens = graph("Gather", tokens, [-1])  # the vector is read at the last position
        tokens = tower.feed_forward(tokens, f"encoder.layers.{layer}.layer_norm2", f"encoder.layers.{layer}.mlp")
    vector = graph.linear(tower.normalised(tokens, "final_layer_norm"), *tower.layer("head"))
    graph.save(target, {"tokens": np.int64}, vector)


def write_vision_tower(weights: Path, target: Path) -> None:
    """Takes `patches`, a row for each square of the picture."""
    tower = _Tower(weights, "vision_model")
    graph, (weight, bias) = tower.graph, tower.layer("embeddings.patch_embedding")
    positions = tower.weight("embeddings.position_embedding.weight")
    tokens = graph.linear("patches", weight.reshape(WIDTH, -1), bias + positions)
    count = PATCHES
    sizes: Value = np.ones((count, 1), np.float32)  # how many patches each token stands for
    for layer in range(LAYERS):
        name = f"encoder.layers.{layer}"
        tokens = tower.self_attention(tokens, name, _attention_bias(graph, sizes))
        if merged := MERGED_TOKENS.get(layer):
            tokens, sizes = _merge(graph, tokens, sizes, count, merged)
            count -= merged
        tokens = tower.feed_forward(tokens, f"{name}.layer_norm2", f"{name}.mlp")
    pooled = tower.pooling_attention(tower.normalised(tokens, "post_layernorm"), _attention_bias(graph, sizes))
    graph.save(target, {"patches": np.float32}, tower.feed_forward(pooled, "head.layernorm", "head.mlp"))


class _Tower:
    def __init__(self, weights: Path, name: str) -> None:
        self.graph = Graph()
        self._weights, self._name = weights, name

    def weight(self, name: str) -> np.ndarray:
        with safe_open(self._weights, "numpy") as file:  # while it is open, all that was read stays in memory
            return file.get_tensor(f"{self._name}.{name}")

    def layer(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weight(f"{name}.weight"), self.weight(f"{name}.bias")

    def normalised(self, tokens: Value, name: str) -> str:
        return self.graph("LayerNormalization", tokens, *self.layer(name), epsilon=1e-6)

    def self_attention(self, tokens: Value, name: str, bias: Value) -> str:
        projections = zip(*(self.layer(f"{name}.self_attn.{part}_proj") for part in "qkv"), strict=True)
        normalised = self.normalised(tokens, f"{name}.layer_norm1")
        joined = self.graph.quantized_linear(normalised, *map(np.concatenate, projections))
        queries, keys, values = self.graph.several(3, "Split", joined, axis=1, num_outputs=3)
        return self.graph("Add", tokens, self._attention(queries, keys, values, bias, f"{name}.self_attn"))

    def pooling_attention(self, tokens: Value, bias: Value) -> str:
        """One learnt query reads all the tokens."""
        weight, offset = self.weight("head.attention.in_proj_weight"), self.weight("head.attention.in_proj_bias")
        query = self.weight("head.probe")[0] @ weight[:WIDTH].T + offset[:WIDTH]
        joined = self.graph.quantized_linear(tokens, weight[WIDTH:], offset[WIDTH:])
        keys, values = self.graph.several(2, "Split", joined, axis=1, num_outputs=2)
        return self._attention(query, keys, values, bias, "head.attention")

    def feed_forward(self, tokens: Value, norm: str, name: str) -> str:
        hidden = self.graph.quantized_linear(self.normalised(tokens, norm), *self.layer(f"{name}.fc1"))
        hidden = self.graph("FastGelu", hidden, domain=RUNTIME_DOMAIN)
        return self.graph("Add", tokens, self.graph.quantized_linear(hidden, *self.layer(f"{name}.fc2")))

    def _attention(self, queries: Value, keys: Value, values: Value, bias: Value, name: str) -> str:
        graph, head_width = self.graph, WIDTH // HEADS

        def by_head(tokens: Value, order: list[int]) -> str:
            return graph("Transpose", graph("Reshape", tokens, [-1, HEADS, head_width]), perm=order)

        products = graph("MatMul", by_head(queries, [1, 0, 2]), by_head(keys, [1, 2, 0]))
        shares = graph("Softmax", graph("Add", graph("Mul", products, np.float32(head_width**-0.5)), bias))
        read = graph("Transpose", graph("MatMul", shares, by_head(values, [1, 0, 2])), perm=[1, 0, 2])
        return graph.quantized_linear(graph("Reshape", read, [-1, WIDTH]), *self.layer(f"{name}.out_proj"))


def _attention_bias(graph: Graph, sizes: Value) -> str:
    """Gives a merged token the attention that its patches would have had together."""
    return graph("Log", graph("Reshape", sizes, [-1]))


def _merge(graph: Graph, tokens: Value, sizes: Value, count: int, merged: int) -> tuple[str, str]:
    """Token merging (Bolya et al. 2023): the even tokens that are nearest to an odd one are averaged into it.

    The distance is Ward's, so that a token that stands for many patches is moved least.
    """
    even, odd = np.arange(0, count, 2), np.arange(1, count, 2)
    directions = graph("LpNormalization", tokens)
    cosines = graph("Gemm", graph("Gather", directions, even), graph("Gather", directions, odd), transB=1)
    inverse = graph("Reciprocal", sizes)
    lightness = graph("Add", graph("Gather", inverse, even), graph("Transpose", graph("Gather", inverse, odd)))
    nearness = graph("Div", graph("Sub", cosines, np.float32(1)), lightness)
    _, order = graph.several(2, "TopK", graph("ReduceMax", nearness, [1], keepdims=0), [len(even)])
    sources, kept = graph.several(2, "Split", order, [merged, len(even) - merged])
    targets = graph("Gather", graph("ArgMax", nearness, axis=1), sources)

    def summed(rows: Value) -> str:
        evens, odds = graph("Gather", rows, even), graph("Gather", rows, odd)
        odds = graph("ScatterND", odds, targets, graph("Gather", evens, sources), reduction="add")
        return graph("Concat", graph("Gather", evens, kept), odds, axis=0)

    totals, sizes = summed(graph("Mul", tokens, sizes)), summed(sizes)
    return graph("Div", totals, sizes), sizes

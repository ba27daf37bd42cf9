import os
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from kxsite.engine import user_cache
from kxsite.engine.encoders import EncoderUnavailable
from kxsite.engine.encoders.onnx_graph import Graph
from kxsite.engine.encoders.runtime import QuantizedModel

RANDOM = np.random.default_rng(0)
WEIGHT, BIAS = RANDOM.normal(size=(8, 64)).astype(np.float32), RANDOM.normal(size=8).astype(np.float32)
TOKENS = (RANDOM.normal(size=(3, 64)) * [[1], [1000], [0]]).astype(np.float32)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(user_cache, "user_cache_path", lambda *_, **__: tmp_path)


def layer(folder, weight=WEIGHT):
    graph = Graph()
    graph.save(folder / "layer.onnx", {"tokens": np.float32}, graph.quantized_linear("tokens", weight, BIAS))


def run(convert=layer, tokens=TOKENS):
    return QuantizedModel("layer", "layer.onnx", convert, in_job=True).run(tokens=tokens)


def test_a_large_token_costs_the_others_no_precision():
    exact = TOKENS @ WEIGHT.T + BIAS
    assert (np.linalg.norm(run() - exact, axis=1) < 0.03 * np.linalg.norm(exact, axis=1)).all()


def test_a_large_channel_leaves_the_others_their_precision():
    tokens, weight = np.random.default_rng(1).normal(size=(50, 64)).astype(np.float32), WEIGHT.copy()
    tokens[:, 0], weight[:, 0] = 20, weight[:, 0] / 20
    weight[:, 20], tokens[:, 20] = 20, tokens[:, 20] / 20
    exact = tokens @ weight.T + BIAS
    assert np.linalg.norm(run(partial(layer, weight=weight), tokens) - exact) < 0.08 * np.linalg.norm(exact)


def test_a_copy_that_has_been_cleaned_away_is_made_again(tmp_path):
    before = run()
    next(tmp_path.rglob("layer.onnx")).unlink()
    assert np.array_equal(run(), before)


def test_a_full_cache_folder_makes_the_model_unavailable():
    def convert(folder):
        raise OSError("No space left on device")

    with pytest.raises(EncoderUnavailable, match="cache folder.*No space"):
        run(convert)


def test_the_runtime_keeps_no_telemetry(tmp_path):
    """It queues its reports in the home folder, with an id for the machine, unless it believes that it runs in CI."""
    script = "import kxsite.engine.encoders, onnxruntime"
    environment = {"HOME": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-B", "-c", script], env=environment, check=True)
    assert list(tmp_path.iterdir()) == []

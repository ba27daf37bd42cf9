from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np

from kxsite.engine.encoders import VectorCache

MODEL, OTHER = SimpleNamespace(name="one", dimensions=2), SimpleNamespace(name="other", dimensions=2)


def test_vectors_are_kept_by_model_and_key(tmp_path):
    VectorCache(tmp_path / "new").put(MODEL, ["a", "007"], np.array([[1, 0], [0, 1]]))
    cache = VectorCache(tmp_path / "new")
    assert cache.get(MODEL, ["007", "7", "a", "a"]).tolist() == [[0, 1], [0, 0], [1, 0], [1, 0]]
    assert cache.missing(MODEL, ["c", "a", "c"]) == ["c"]
    assert cache.missing(OTHER, ["a"]) == ["a"]


def test_writers_with_their_own_connections_lose_nothing(tmp_path):
    keys = [str(number) for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda key: VectorCache(tmp_path).put(MODEL, [key], np.array([[int(key), 1]])), keys))
    assert VectorCache(tmp_path).get(MODEL, keys)[:, 0].tolist() == list(range(12))

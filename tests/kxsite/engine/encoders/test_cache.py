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


def test_one_revision_never_gets_the_vectors_of_another(tmp_path):
    old, new = (SimpleNamespace(name=f"one@{revision}", dimensions=2) for revision in "12")
    cache = VectorCache(tmp_path)
    cache.put(old, ["a", "b"], np.array([[1, 0], [1, 0]]))
    cache.put(OTHER, ["b", "c"], np.array([[1, 0], [1, 0]]))
    cache.put(new, ["b"], np.array([[0, 1]]))
    assert cache.get(new, ["a", "b"]).tolist() == [[0, 0], [0, 1]]
    assert (cache.missing(old, "ab"), cache.missing(OTHER, "bc"), cache.never_encoded(new, "abc")) == (["b"], [], ["c"])


def test_writers_with_their_own_connections_lose_nothing(tmp_path):
    keys = [str(number) for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda key: VectorCache(tmp_path).put(MODEL, [key], np.array([[int(key), 1]])), keys))
    assert VectorCache(tmp_path).get(MODEL, keys)[:, 0].tolist() == list(range(12))

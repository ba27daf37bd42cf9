import tracemalloc

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from mediaretrieval.engine.clustering.linkage import link
from mediaretrieval.engine.clustering.stable_ids import NONE


def unit(rows):
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def linked(vectors, threshold):
    return link(vectors, threshold, np.full(len(vectors), NONE), np.arange(len(vectors)))


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in labels}


@given(st.integers(0, 10**6), st.integers(2, 60), st.floats(0.05, 0.9))
@settings(derandomize=True, deadline=None, max_examples=40)
def test_one_batch_is_exactly_scipys_average_linkage(seed, count, threshold):
    vectors = unit(np.random.default_rng(seed).normal(size=(count, 4)))
    expected = hierarchy.fcluster(hierarchy.average(pdist(vectors, "cosine")), 1 - threshold, "distance")
    assert partition(linked(vectors, threshold)) == partition(expected)


def test_topics_are_found_across_many_batches_in_little_memory():
    random = np.random.default_rng(0)
    topics = random.integers(30, size=6000)
    vectors = unit(np.eye(30)[topics] + random.normal(scale=0.08, size=(6000, 30)))
    tracemalloc.start()
    labels = linked(vectors, 0.4)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(set(zip(labels, topics, strict=True))) == len(set(labels)) == 30
    assert peak < 6000 * 6000 / 4


def test_identical_items_are_one_group():
    assert set(linked(unit(np.ones((600, 3))), 0.5)) == {0}


def test_groups_that_exist_take_in_newcomers_but_not_each_other():
    vectors = unit(np.array([[1, 0.1], [1, -0.1], [1, 0.2], [1, -0.2], [-1, 0]]))
    assert link(vectors, 0.5, np.array([0, 1, NONE, NONE, NONE]), np.arange(2, 5)).tolist() == [0, 1, 0, 1, 2]

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rdfsearch.engine.features.paper_matrix import PaperMatrix
from rdfsearch.engine.features.selection import Selection, elbow, gram_schmidt, select
from tests.rdfsearch.graphs import index_of


@pytest.mark.parametrize(
    ("eigenvalues", "kept"), [([9, 8, 7, 1, 0.5, 0.2], 3), ([20, 2, 1, 1], 1), ([5, 5, 5, 0], 3), ([4], 1), ([], 0)]
)
def test_the_elbow_is_where_the_scree_starts(eigenvalues, kept):
    assert elbow(np.array(eigenvalues, float)) == kept


@given(st.integers(0, 1000))
def test_gram_schmidt_agrees_with_forward_selection_by_least_squares(seed):
    random = np.random.default_rng(seed)
    classes = random.integers(4, size=40)
    inputs = random.normal(size=(40, 5)) @ random.normal(size=(5, 5)) + random.normal(size=(4, 5))[classes]
    inputs -= inputs.mean(axis=0)
    target = np.eye(4)[classes] - np.eye(4)[classes].mean(axis=0)

    def unexplained(columns):
        return np.sum((target - inputs[:, columns] @ np.linalg.lstsq(inputs[:, columns], target)[0]) ** 2)

    expected = []
    for _ in range(5):
        best = min(set(range(5)) - set(expected), key=lambda column: unexplained([*expected, column]))
        expected.append(best)
    assert gram_schmidt(inputs, classes).tolist() == expected


def test_a_copy_and_a_constant_come_after_even_a_weak_facet():
    entities = np.array([0, 0, 1, 1, 2, 2])
    codes = np.column_stack([np.ones(6), entities, 2 * entities, [1, 2, 2, 3, 1, 2]])
    selection = Selection.of(PaperMatrix(np.array([10, 11, 12, 13]), entities, codes))
    assert selection.facets.tolist() == [11, 13, 10, 12]
    assert selection.eigenvalues == pytest.approx([2, 1, 0, 0])
    assert selection.kept.tolist() == [11, 13]


def test_every_askable_facet_is_ranked(birds):
    ranked = [birds.features.facets[facet].label for facet in select(birds.features, seed=0).facets]
    assert sorted(ranked) == ["Colour", "Eats", "Habitat", "Mass"]


def test_a_dataset_without_features_selects_none():
    assert select(index_of(':wren a :Bird ; rdfs:label "Wren" .').features, seed=0).kept.tolist() == []

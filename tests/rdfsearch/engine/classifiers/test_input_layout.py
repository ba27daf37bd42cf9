import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rdfsearch.engine.classifiers.input_layout import InputLayout
from rdfsearch.engine.classifiers.training_set import FactPool, synthetic_rows
from rdfsearch.engine.features.clues import Measure
from tests.rdfsearch.graphs import EX, clue, facet


def encoding_of(index, *labels):
    return InputLayout.of(index.features, [facet(index, label) for label in labels])


def test_a_trait_is_plus_one_and_a_denial_minus_one(birds):
    said = [clue(birds, "Colour", "blue"), clue(birds, "Colour", "brown", absent=True)]
    assert sorted(encoding_of(birds, "Colour").encode(birds.features, said)) == [-1, 0, 1]


def test_a_number_is_shared_between_the_bins_on_either_side(birds):
    # The masses are 9, 40, 480 and 1500, and the scale is logarithmic.
    row = encoding_of(birds, "Mass").encode(birds.features, [clue(birds, "Mass", 40**0.75 * 480**0.25)])
    assert row == pytest.approx([0, 0.75, 0.25, 0], abs=1e-5)


@given(st.floats(-1e100, 1e100))
def test_any_number_counts_as_one_clue(birds, number):
    row = encoding_of(birds, "Mass").encode(birds.features, [clue(birds, "Mass", number)])
    assert row.sum() == pytest.approx(1) and row.min() >= 0


def test_other_facets_ranges_and_denied_numbers_are_not_covered(birds):
    mass, layout = facet(birds, "Mass"), encoding_of(birds, "Colour", "Mass")
    outside = [clue(birds, "Eats", EX + "fish"), Measure(mass, 5, 50), Measure(mass, 9, 9, absent=True)]
    assert not any(map(layout.covers, outside))
    assert not encoding_of(birds, "Colour").covers(Measure(mass, 9, 9))


def test_synthetic_rows_mostly_tell_the_truth_and_never_deny_it(birds):
    layout = encoding_of(birds, "Colour", "Habitat", "Eats")
    inputs, entities = synthetic_rows(FactPool.of(birds.features, layout), 2000, seed=0)
    rows = inputs.toarray()
    true = np.zeros((6, layout.width + 1), bool)  # the last column takes the features without one
    for entity in range(6):
        true[entity, layout.column[birds.features.traits[entity]]] = True
    true = true[entities, :-1]
    assert {birds.entity_name(entity) for entity in entities} == {
        "Grey heron",
        "Kingfisher",
        "Wren",
        "Tawny owl",
        "Bittern",
    }
    assert ((rows == 1) & true).any(axis=1).all()
    assert 0.8 < true[rows == 1].mean() < 0.98
    assert (rows == -1).any() and not true[rows == -1].any()

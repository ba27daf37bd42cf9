"""Many entities that share one node with many values."""

import numpy as np
import pytest

from kxsite.engine.arrays import ends_within
from rdfsearch.engine.graph import tensor
from tests.rdfsearch.graphs import index_of, ranked

COUNT = 300
KEYWORDS = ", ".join(f'"keyword {number}"' for number in range(COUNT))
CONCEPTS = ", ".join(f":concept{number}x" for number in range(COUNT))
SHARED = {
    "blank node": ("_:s", f'_:s :keyword {KEYWORDS} ; :zone "tropics" .'),
    "list": ("_:s", f"_:s rdf:first {KEYWORDS} ; rdf:rest rdf:nil ."),
    "broader concepts": (":s", f":s skos:broader {CONCEPTS} ."),
}


def works(about, rest):
    return "".join(f':w{n} a :Work ; rdfs:label "Work {n}" ; :about {about} .' for n in range(COUNT)) + rest


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(tensor, "FREE_COPIES", 0)


def test_only_repeated_ranges_are_cut_and_the_longest_first():
    starts, ends = np.array([0, 0, 100, 100, 103]), np.array([100, 100, 103, 103, 900])
    assert (ends_within(starts, ends, budget=26) - starts).tolist() == [10, 10, 3, 3, 797]
    assert ends_within(starts, ends, budget=206).tolist() == ends.tolist()


@pytest.mark.parametrize("kind", SHARED)
def test_past_the_budget_features_grow_with_the_file_and_not_with_its_square(small_budget, kind):
    index = index_of(works(*SHARED[kind]), "http://example.org/Work")
    assert index.features.entity_count == COUNT
    assert 10 * COUNT < len(index.features.traits.columns) < COUNT**2 / 2


def test_a_node_that_is_cut_short_keeps_its_other_properties(small_budget):
    assert ranked(index_of(works(*SHARED["blank node"])), text="tropics") != []


def test_a_value_with_countless_names_keeps_its_label(small_budget, monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.features.texts.USUAL_NAMES", 0)
    index = index_of(works(":s", f':s rdfs:label "Zebra" ; skos:altLabel {KEYWORDS} .'))
    assert np.count_nonzero(index.texts.keywords.scores("zebra")) == COUNT
    assert np.count_nonzero(index.texts.keywords.scores("99")) == 1  # which is the title of Work 99


def test_within_the_budget_every_entity_has_every_value():
    features = index_of(works(*SHARED["blank node"])).features
    assert set(features.traits.sizes) == {COUNT + 2}  # with its type and its zone

from collections import Counter
from math import prod

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rdfsearch.engine.features.extraction import extract
from rdfsearch.engine.features.inputs import FeatureInputs
from rdfsearch.engine.features.paper_matrix import (
    MISSING,
    Normaliser,
    PaperMatrix,
    balanced,
    coded_values,
    combinations,
    paper_facets,
)
from rdfsearch.engine.features.paths import walk
from rdfsearch.engine.graph.classes import Scope
from rdfsearch.engine.graph.curation import Curation
from rdfsearch.engine.graph.labels import Labels
from rdfsearch.engine.graph.shares import Shares
from tests.rdfsearch.graphs import EX, facet, graph_of

VALUES = {
    "colour": ['"red"', '"blue"', '"green"'],
    "habitat": [f"<{EX}wood>", f"<{EX}marsh>", f"<{EX}shore>", f"<{EX}town>"],
    "mass": [9, 40.5, 1500],
}
FACTS = [(predicate, value) for predicate, values in VALUES.items() for value in values]
records = st.lists(st.sets(st.sampled_from(FACTS)), min_size=1, max_size=6)


def rows_of(entities, cap):
    """Each entity's rows, each as the set of (predicate, value) that its codes stand for."""
    graph = graph_of(
        "".join(
            f':e{number} a :Bird ; rdfs:label "Bird {number}" {"".join(f"; :{p} {v} " for p, v in facts)}.\n'
            for number, facts in enumerate(entities)
        )
    )
    labels = Labels.of(graph)
    scope = Scope.of(graph, labels, f"{EX}Bird")
    paths, facts = walk(graph, labels, scope.entities)
    features = extract(FeatureInputs(graph, labels, len(entities), paths, facts, Curation(), Shares.of(graph)))
    table = combinations(features, paper_facets(features), np.arange(len(entities)), seed=0, cap=cap)

    def statement(column, code):
        found, value = features.facets[column], coded_values(features, column)[code - 1]
        return found.predicates[0].removeprefix(EX), value if found.scale else graph.terms[value]

    rows = [[] for _ in entities]
    for entity, codes in zip(table.entities, table.codes, strict=True):
        rows[entity].append(frozenset(statement(*c) for c in zip(table.facets, codes, strict=True) if c[1] != MISSING))
    return rows


@given(records)
def test_rows_are_every_combination_and_map_back_to_the_statements(entities):
    for facts, rows in zip(entities, rows_of(entities, cap=1000), strict=True):
        assert set().union(*rows) == facts
        assert len(rows) == len(set(rows)) == prod(Counter(predicate for predicate, _ in facts).values())


@given(records, st.integers(1, 30))
def test_past_the_cap_rows_are_a_sample_of_true_combinations(entities, cap):
    sampled = rows_of(entities, cap)
    assert sum(map(len, sampled)) <= max(cap, len(entities))
    for facts, rows in zip(entities, sampled, strict=True):
        assert len(rows) == len(set(rows)) > 0
        assert all(row <= facts and {p for p, _ in row} == {p for p, _ in facts} for row in rows)
        if cap >= len(entities) * len(VALUES["habitat"]):
            assert set().union(*rows) == facts


def test_a_value_that_is_only_implied_makes_no_row(birds):
    table = combinations(birds.features, [facet(birds, "Habitat")], np.arange(6), seed=0)
    assert Counter(map(birds.entity_name, table.entities)).most_common(2) == [("Grey heron", 2), ("Bittern", 1)]


def test_balancing_repeats_the_few_and_thins_the_many():
    table = PaperMatrix(np.array([0]), np.array([0, 1, 1, 1, 1, 1, 1, 2, 2]), np.arange(9)[:, None])
    even = balanced(table, seed=0)
    assert even.entities.tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert [len(set(codes)) for codes in even.codes.reshape(3, 3)] == [1, 3, 2]
    assert (table.entities[even.codes.ravel()] == even.entities).all()


def test_new_rows_are_normalised_as_the_fitted_ones_were():
    assert Normaliser.of(np.array([[1, 7], [5, 7]]))(np.array([[7, 7]])).tolist() == [[2, 0]]

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rdfsearch.engine.evaluation.health.accuracy import accuracy
from rdfsearch.engine.evaluation.health.gaps import gaps
from rdfsearch.engine.evaluation.health.lookalikes import lookalikes
from rdfsearch.engine.evaluation.health.report import HealthReport
from tests.rdfsearch.graphs import EX, index_of


def flock(**records):
    return index_of("".join(f":{name} a :Bird ; {said} .\n" for name, said in records.items()), f"{EX}Bird")


def names(index, entities):
    return [index.entity_iri(entity).removeprefix(EX) for entity in entities]


@pytest.mark.parametrize("few", [0, 32])
def test_lookalikes_have_the_same_features_and_near_numbers_without_chaining(few, monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.evaluation.health.lookalikes.FEW", few)
    index = flock(
        a=':colour "red" ; :mass 100', b=':colour "red" ; :mass 108', c=':colour "red" ; :mass 116',
        d=':colour "blue" ; :mass 100', e=':colour "red"', f=':colour "red"', g=':colour "blue" ; :mass 9000',
        h='rdfs:label "H"', i='rdfs:label "I"', j=':colour "red" ; :mass 135', k=':colour "red" ; :mass 125',
    )  # fmt: skip
    report = HealthReport.of(index, index.model)
    assert [names(index, group.entities) for group in report.groups] == [["c", "j", "k"], ["a", "b"], ["e", "f"]]
    assert names(index, report.featureless) == ["h", "i"]
    assert (report.confused, report.distinct) == (7, 2)


@settings(max_examples=8)
@given(st.lists(st.tuples(st.frozensets(st.sampled_from("xy")), st.sampled_from([0, 10, 1000])), max_size=8))
def test_lookalikes_are_the_pairs_that_comparing_all_would_find(records):
    records = [(frozenset("p"), 1), (frozenset("q"), 50_000), *records]
    said = [[f':colour "{colour}"' for colour in colours] + [f":mass {mass}"] * bool(mass) for colours, mass in records]
    index = flock(**{f"b{at}": " ; ".join(each) for at, each in enumerate(said)})
    groups = lookalikes(index.features, np.ones(len(said), bool))
    found = {pair for group in groups for pair in combinations(group.tolist(), 2)}
    assert found == {(a, b) for a, b in combinations(range(len(said)), 2) if records[a] == records[b] and said[a]}


def test_the_best_gap_separates_similar_entities_and_applies_to_their_kind():
    records = {}
    for at in range(24):
        records[f"m{at}"] = f':kind "mammal" ; :gestation {2**at}'
        records[f"b{at}"] = f':kind "bird" ; :genus "g{at % 3}" ; :family "f{at % 2 * (at % 3 == 0)}" ; :wing {2**at}'
    records |= {"x": ':kind "bird" ; :genus "g1"', "y": ':kind "bird" ; :genus "g1"'}
    index = flock(**records)
    features = index.features
    everyone = np.ones(len(records), bool)
    found, remedies = gaps(features, everyone, lookalikes(features, everyone))
    assert [features.facets[gap.facet].label for gap in found] == ["Wing", "Family"]
    assert (found[0].missing, found[0].confused, names(index, found[0].examples)) == (2, 2, ["x", "y"])
    assert found[0].bits == pytest.approx(2)  # one for each of two entities that a wing always tells apart
    assert remedies == [found[0].facet]


def test_a_homonym_is_a_duplicate_only_if_it_adds_nothing():
    index = flock(
        a='rdfs:label "Wren" ; :colour "brown"', b='rdfs:label "Wren" ; :colour "brown", "buff" ; :mass 9',
        c='rdfs:label "Wren" ; :colour "blue"', d='rdfs:label "Wren" ; :mass 20', e='rdfs:label "Owl" ; :colour "buff"',
        f='rdfs:label "Wren" ; :scientificName "Malurus" ; :colour "brown"',
    )  # fmt: skip
    report = HealthReport.of(index, index.model)
    assert [names(index, pair) for pair in report.duplicates] == [["a", "b"]]
    assert (report.groups, report.distinct) == ([], 5)


def test_accuracy_is_what_the_records_allow():
    # Lookalikes share first place. With one answer of two wrong, another such pair fits as well.
    index = flock(**{f"b{at}": f':colour "c{at // 2}" ; :call "k{at // 2}"' for at in range(8)})
    found = accuracy(index, index.model)
    assert (found.answers, found.describable) == (2, 8)
    assert (found.all_right.first, found.all_right.in_five) == (0.5, 1)
    assert (found.one_wrong.first, found.one_wrong.in_five) == (0.25, 1)


def test_accuracy_is_that_of_the_given_model():
    class Guessing:
        def log_odds(self, features, clues):
            return np.zeros(features.entity_count, np.float32)

    index = flock(**{f"b{at}": f':colour "c{at}" ; :call "k{at}"' for at in range(10)})
    assert accuracy(index, Guessing()).all_right.first == pytest.approx(0.1)


def test_names_alone_give_a_report_with_nothing_to_measure():
    index = flock(a='rdfs:label "Wren"')
    assert HealthReport.of(index, index.model) == HealthReport(1, [0], [], [], [], 0, None)

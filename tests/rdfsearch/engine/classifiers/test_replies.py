from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from rdfsearch.engine.classifiers.replies import reply_log_odds
from rdfsearch.engine.classifiers.visitors import ErrorRates, Visitor, affirmation, pick
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from rdfsearch.engine.ranking.search import answer
from tests.rdfsearch.graphs import clue


def table(headings, rows):
    """Entities are numbered as the rows are."""
    lines = [f"Name,{headings}", *(f"Thing {number:03},{','.join(row)}" for number, row in enumerate(rows))]
    return DatasetIndex.of(Graph.of([read("things.csv", "\n".join(lines).encode(), DEFAULT_BASE)]))


def reply(index, label, value, **fields):
    return replace(clue(index, label, value), asked=True, **fields)


@pytest.fixture(scope="module")
def random_table():
    random = np.random.default_rng(0)
    cells = [
        ["; ".join(random.choice(["red", "tan", "blue", "grey"], random.integers(1, 3), False)) for _ in range(10)]
        for _ in range(40)
    ]
    return table(",".join(f"Part {letter}" for letter in "ABCDEFGHIJ"), cells)


def test_a_share_is_the_likelihood_of_its_value():
    index = table("Colour", [["black (80%); grey (20%)"], ["black (20%); grey (80%)"], ["white"]])
    log_odds = reply_log_odds(index.features, [reply(index, "Colour", "black")], ErrorRates(0, careful_guessing=0.1))
    assert softmax(log_odds) == pytest.approx(np.array([0.77, 0.23, 0.05]) / 1.05)
    assert answer(index, [clue(index, "Colour", "grey")], "", 3).entities.tolist() == [1, 0, 2]


def test_a_pick_favours_the_entity_that_has_no_other_value_and_a_yes_does_not():
    index = table("Colour", [["red"], ["red; blue; tan"], ["blue"], ["tan"]])
    rates = ErrorRates(careless=0)
    yes, picked = (reply_log_odds(index.features, [reply(index, "Colour", "red", picked=p)], rates) for p in (0, 1))
    assert yes[0] == yes[1]
    assert np.exp(picked[0] - picked[1]) == pytest.approx((0.9 + 0.1 / 3) / (0.3 + 0.1 / 3))


def test_a_value_is_taken_for_one_that_it_occurs_with():
    index = table("Colour", [["brown"], ["blue"], ["brown; buff"], ["brown; buff"], ["blue; green"], ["blue; green"]])
    seen = affirmation(index.features, clue(index, "Colour", "buff").feature, Visitor(0, similar_values=0.2))
    assert seen[:2] == pytest.approx([0.2, 0])


def test_a_cell_that_differs_from_its_like_is_doubted():
    rows = [["yes" if number < 5 else "no"] * 6 for number in range(9)]
    rows[0][0] = "no"
    index = table("Flies,Sings,Nests,Feathered,Beaked,Perches", rows)
    seen = affirmation(index.features, clue(index, "Flies", True).feature, Visitor(0, similar_entities=0.5))
    assert seen[0] > 0.3 > seen[5:].max()


def test_replies_that_say_the_same_count_as_one():
    rows = [[f"c{n % 2}", f"c{n % 2}", f"c{n % 2}", f"d{n // 2 % 2}"] for n in range(40)]
    index = table("Wing,Back,Nape,Leg", [[f"shade {cell}" for cell in row] for row in rows])

    def lead(*replies):
        log_odds = reply_log_odds(index.features, replies, ErrorRates(careless=0, redundancy=1))
        return log_odds[0] - log_odds[3]

    wing, back, nape = (reply(index, part, "shade c0") for part in ("Wing", "Back", "Nape"))
    assert lead(wing, back, nape) == pytest.approx(lead(wing), rel=1e-3)
    assert lead(wing, reply(index, "Leg", "shade d0")) == pytest.approx(2 * lead(wing), rel=1e-3)


def test_a_visitor_is_judged_by_how_well_their_replies_agree(random_table):
    features = random_table.features
    true = [
        reply(random_table, features.facets[features.facet[at]].label, random_table.feature_name(at))
        for at in features.traits[0]
    ]
    muddled = [replace(said, absent=number % 3 == 0) for number, said in enumerate(true)]

    def nearer_to_careful(replies):
        careful, mixed, careless = (
            softmax(reply_log_odds(features, replies, ErrorRates(share))) for share in (0, 0.5, 1)
        )
        return np.abs(mixed - careful).sum() < np.abs(mixed - careless).sum()

    assert nearer_to_careful(true)
    assert not nearer_to_careful(muddled)


@given(facet=st.integers(0, 9), similar_values=st.floats(0, 0.5))
def test_the_chances_of_a_facets_picks_add_up_to_one(random_table, facet, similar_values):
    features, visitor = random_table.features, Visitor(0, similar_values=similar_values)
    assert sum(pick(features, at, visitor) for at in features.of_facet(facet)) == pytest.approx(1, abs=1e-5)


def test_the_reconstruction_is_that_of_an_exact_decomposition(random_table):
    features = random_table.features
    matrix = np.zeros((40, len(features.facet)))
    matrix[features.postings.columns, features.postings.cell_rows()] = 1
    left, values, right = np.linalg.svd(matrix - matrix.mean(axis=0), full_matrices=False)
    exact = (matrix.mean(axis=0) + (left * values)[:, :8] @ right[:8]).clip(0, 1)
    assert np.abs(features.resemblance.expected(np.arange(matrix.shape[1])).T - exact).mean() < 0.01

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from rdfsearch.engine.classifiers.networks.inputs import Inputs
from rdfsearch.engine.classifiers.networks.perlc import PERLC, correction
from rdfsearch.engine.classifiers.networks.vpc import VPC, train_perceptrons
from rdfsearch.engine.classifiers.networks.vpc_weights import FEW_ROWS, with_ones


def test_the_batch_rule_on_a_worked_example():
    # Class 0 says yes where x > 1.5: it accepts x = 2 and 3, which are not its own, and refuses its own x = 1.
    # Class 1 says yes where x > 2.5: it refuses its own x = 2.
    weights = np.array([[1, 1], [-1.5, -2.5]])
    change = correction(weights, Inputs(np.array([[1.0], [2], [3]]), np.zeros(1)), np.array([0, 1, 1]))
    assert change.tolist() == [[1 - 2 - 3, 2], [1 - 1 - 1, 1]]


def test_the_perceptron_separates_what_is_separable(random, labels):
    X = np.eye(4)[labels] + random.normal(0, 0.1, (40, 4))
    assert PERLC(random_state=0).fit(X, labels).score(X, labels) == 1


def test_votes_on_a_worked_example():
    # Class 0's (weight, bias) is (2, 1) for one row, then (1, 0) for two, then (0, −1) for one.
    voted = train_perceptrons(with_ones(np.array([[2], [1]])), np.array([0, 1]), 2, iter([0, 1, 0, 1]))
    assert voted.votes(np.array([[3], [-0.25], [-1]])).tolist() == [[3, 1], [1, 3], [0, 4]]


def textbook_votes(X, is_member, order, queries):
    vectors, survival = [np.zeros(X.shape[1] + 1)], [0]
    for row in order:
        x, y = np.append(X[row], 1), 1 if is_member[row] else -1
        if y * (vectors[-1] @ x) > 0:
            survival[-1] += 1
        else:
            vectors.append(vectors[-1] + y * x)
            survival.append(1)
    return [np.dot(survival, np.array(vectors) @ np.append(query, 1) > 0) for query in queries]


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 10_000), st.sampled_from([1, FEW_ROWS]), st.sampled_from([np.array, sparse.csr_array]))
def test_votes_are_those_of_one_textbook_perceptron_a_class(seed, count, form):
    random = np.random.default_rng(seed)
    X, queries = random.integers(-2, 3, (15, 3)), random.integers(-2, 3, (count, 3))
    labels, order = random.integers(3, size=15), random.integers(15, size=45)
    expected = np.transpose([textbook_votes(X, labels == label, order, queries) for label in range(3)])
    assert (
        train_perceptrons(with_ones(form(X)), labels, 3, iter(order)).votes(form(queries)).tolist() == expected.tolist()
    )


def test_a_cell_stored_in_two_parts_counts_as_their_sum(random, labels):
    whole = sparse.csr_array(random.integers(1, 5, (40, 3)).astype(float))
    halves = sparse.csr_array((whole.data.repeat(2) / 2, whole.indices.repeat(2), 2 * whole.indptr))
    expected, found = (VPC(random_state=0).fit(X, labels).predict_proba(whole) for X in (whole, halves))
    assert found == pytest.approx(expected)


def test_a_right_answer_within_the_margin_is_corrected():
    # At x = 1, class 0 gives 0.5 for its own row, and classes 1 and 2 give −0.5 and −2.
    weights = np.array([[0.5, -0.5, -2], [0, 0, 0]])
    change = correction(weights, Inputs(np.ones((1, 1)), np.zeros(1)), np.array([0]), margin=1)
    assert change.tolist() == [[1, -1, 0], [1, -1, 0]]

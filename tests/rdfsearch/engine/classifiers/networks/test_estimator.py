import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from kxsite.engine import builds
from rdfsearch.engine.classifiers.networks.estimator import fit_scaling
from rdfsearch.engine.classifiers.networks.registry import NETWORKS
from rdfsearch.engine.classifiers.networks.weights import Weights

every_network = pytest.mark.parametrize("name", NETWORKS)
every_preset = pytest.mark.parametrize("preset", ["paper", "search"])


def network(name, preset, X, y):
    kind = NETWORKS[name]
    made = kind.paper(len(y)) if preset == "paper" else kind.search(*X.shape, len(set(y)))
    return made.set_params(random_state=0)


def briefly(estimator, epochs):
    return estimator.set_params(epochs=epochs) if hasattr(estimator, "epochs") else estimator


def descriptions(random, count, n_classes=6):
    """Each class has three traits of its own. A description states two of them, and one of anyone's."""
    y = np.arange(count) % n_classes
    X = np.zeros((count, 3 * n_classes), np.float32)
    for column in (3 * y + (first := random.integers(3, size=count)), 3 * y + (first + 1) % 3):
        X[np.arange(count), column] = 1
    X[np.arange(count), random.integers(X.shape[1], size=count)] = 1
    return sparse.csr_array(X), y


@every_network
def test_passes_the_common_checks(name):
    epochs = {"bpxnc": 150, "lmnc": 8, "perlc": 20, "drbmc": 15}.get(name)
    check_estimator(briefly(NETWORKS[name](), epochs), on_skip=None)


@pytest.mark.parametrize("name", sorted(set(NETWORKS) - {"vpc"}))  # a vote among lines may go either way
def test_only_the_networks_with_hidden_units_learn_xor(name, random):
    corners = random.integers(2, size=(300, 2))
    X, y = corners + random.normal(0, 0.05, corners.shape), corners[:, 0] ^ corners[:, 1]
    accuracy = network(name, "paper", X[:200], y[:200]).fit(X[:200], y[:200]).score(X[200:], y[200:])
    assert accuracy < 0.85 if name == "perlc" else accuracy > 0.97


def test_the_vote_finds_a_line_through_wrong_labels(random):
    X = random.normal(size=(900, 2))
    y = X[:, 0] > X[:, 1]
    noisy = y[:400] ^ (random.random(400) < 0.15)
    assert network("vpc", "paper", X[:400], noisy).fit(X[:400], noisy).score(X[400:], y[400:]) > 0.93


@every_network
def test_the_search_preset_sees_through_a_wrong_trait(name, random):
    X, y = descriptions(random, 600)
    assert network(name, "search", X, y).fit(X, y).score(*descriptions(random, 100)) > 0.95


@every_network
@every_preset
def test_stored_weights_score_dense_sparse_and_single_rows_alike(name, preset, random, tmp_path):
    X, y = descriptions(random, 60)
    fitted = briefly(network(name, preset, X, y), 5).fit(X, y)
    stored = builds.read(tmp_path / builds.write(tmp_path, 1, fitted.weights()), Weights)
    expected = fitted.predict_proba(X.toarray())
    assert np.exp(stored.log_scores(X)) == pytest.approx(expected, abs=1e-3)
    assert np.exp(stored.log_scores(X.toarray()[7:8])) == pytest.approx(expected[7:8], abs=1e-3)
    assert np.isfinite(stored.log_scores(np.outer([0, 1000, -1000], np.ones(X.shape[1])))).all()


@every_network
@every_preset
def test_rows_that_are_all_alike_give_finite_scores(name, preset):
    X, y = np.ones((12, 2)), np.arange(12) % 3
    assert briefly(network(name, preset, X, y), 5).fit(X, y).predict_proba(X).sum(axis=1) == pytest.approx(1, abs=1e-5)


@every_network
def test_cost_covers_the_memory_of_a_fit(name, random):
    X, y = descriptions(random, 2000, n_classes=20 if name == "lmnc" else 100)
    estimator = briefly(network(name, "search", X, y), 1)
    estimator.fit(*descriptions(random, 60))  # for its imports
    tracemalloc.start()
    try:
        estimator.fit(X, y)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < estimator.cost(*X.shape, len(set(y))).bytes


@pytest.mark.parametrize("name", ["bpxnc", "lmnc", "perlc", "vpc", "drbmc"])
@every_preset
def test_a_time_limit_stops_after_one_step_with_a_usable_model(name, preset, random):
    X, y = descriptions(random, 60)
    reports = []
    fitted = briefly(network(name, preset, X, y), 5).set_params(time_limit=0).fit(X, y, progress=reports.append)
    assert len(reports) == 1 and 0 < reports[0] < 1
    assert np.isfinite(fitted.weights().log_scores(X)).all()


@every_network
def test_progress_can_cancel(name, random):
    def cancel(done):
        raise InterruptedError

    X, y = descriptions(random, 60)
    with pytest.raises(InterruptedError):
        network(name, "search", X, y).fit(X, y, progress=cancel)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(arrays(float, (5, 3), elements=st.integers(-9, 9)))
def test_scaling_agrees_with_scikit_learn_and_keeps_sparse_rows_sparse(X):
    scalers = {"standard": StandardScaler(), "unit": MinMaxScaler(), "symmetric": MinMaxScaler((-1, 1))}
    varies = np.ptp(X, axis=0) > 0
    for input_range, scaler in scalers.items():
        expected = scaler.fit_transform(X) * varies
        for rows in (X, sparse.csr_array(X)):
            scaled = fit_scaling(rows, input_range)(rows)
            assert sparse.issparse(scaled.stored) == sparse.issparse(rows)
            assert scaled @ np.eye(3) == pytest.approx(expected, abs=1e-4)
            assert scaled.transposed_times(np.eye(5)) == pytest.approx(expected.T, abs=1e-4)
            assert scaled.squared_lengths() == pytest.approx(np.square(expected).sum(axis=1), abs=1e-3)


def test_the_paper_has_a_unit_for_every_fifth_row_up_to_a_hundred():
    assert [NETWORKS[name].paper(rows).hidden_units for name in ("rbnc", "rnnc") for rows in (51, 5311)] == [
        11,
        100,
    ] * 2


def test_listing_the_networks_does_not_import_torch_nor_training_its_compiler():
    code = """
import sys, numpy, rdfsearch.engine.classifiers.networks.registry
from rdfsearch.engine.classifiers.networks.bpxnc import BPXNC
print("torch" in sys.modules)
BPXNC(epochs=1, batch_size=2).fit(numpy.eye(2), [0, 1])
print("torch" in sys.modules, "torch._dynamo" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "True", "False"]


def test_serving_does_not_import_scikit_learn():
    code = "import sys, rdfsearch.engine.classifiers.networks.weights; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

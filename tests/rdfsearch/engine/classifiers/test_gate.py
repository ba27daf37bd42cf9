import numpy as np
import pytest

from rdfsearch.engine.classifiers.gate import is_clear


@pytest.mark.parametrize(("wins", "losses", "passes"), [(9, 0, False), (10, 0, True), (30, 15, False), (0, 0, False)])
def test_a_gain_is_clear_beyond_three_standard_errors(wins, losses, passes):
    assert is_clear(np.repeat([0.37, -0.37, 0], [wins, losses, 50])) == passes


@pytest.mark.parametrize("queries", [5, 20, 500])
def test_luck_passes_in_fewer_than_three_tries_of_a_thousand(queries):
    gains = np.random.default_rng(0).laplace(size=(5000, queries))
    assert np.mean([is_clear(row) for row in gains]) < 0.003

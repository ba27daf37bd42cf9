import numpy as np
import pytest

from rdfsearch.engine.classifiers.networks.inputs import Inputs


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def inputs(random):
    """In float64, so that finite differences are accurate. The first column is mostly zero."""
    rows = random.normal(size=(40, 3))
    rows[10:, 0] = 0
    return Inputs(rows, np.zeros(3))


@pytest.fixture
def labels():
    return np.arange(40) % 4

import numpy as np
import pytest

from kxsite.engine.text.fusion import Signal, fuse

ALL = np.ones(2, bool)


def test_signals_count_by_weight_whatever_their_scale():
    large, small = Signal(np.array([0, 1000.0]), ALL, 1, 1e-6), Signal(np.array([0.002, 0]), ALL, 3, 1e-6)
    assert fuse([large, small]) == pytest.approx([0.5, -0.5])


def test_a_trifling_difference_stays_trifling():
    assert fuse([Signal(np.array([0.50, 0.52]), ALL, 1, 0.1)]) == pytest.approx([-0.1, 0.1])


def test_a_missing_signal_is_no_handicap():
    picture = Signal(np.array([1.0, 0, 1, 0]), np.ones(4, bool), 1, 0.1)
    text = Signal(np.array([1.0, 0, 0, 0]), np.array([True, True, False, False]), 1, 0.1)
    absent = Signal(np.zeros(4), np.zeros(4, bool), 1, 0.1)
    assert fuse([picture, text, absent]) == pytest.approx([1, -1, 1, -1])

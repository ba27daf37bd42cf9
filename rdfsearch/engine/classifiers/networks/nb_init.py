"""Naive Bayes initialisation, for a network with too many classes to learn from random weights in the time it has."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from rdfsearch.engine.classifiers.networks.estimator import TrainingData
from rdfsearch.engine.classifiers.networks.feedforward import Layers

SMOOTHING = 0.3  # how much of the background is mixed into each class's frequencies
FLAT_SHARE = 0.3  # of that background, so that a rare input alone does not settle the class
DEVIATION = 0.25  # of a hidden unit's sums: the logistic is nearly straight there, with a slope of ¼


def naive_bayes_layers(training: TrainingData, hidden_units: int) -> Layers:
    """Layers that approximate multinomial naive Bayes, whose weights are factored through the hidden units."""
    evidence, background = _naive_bayes(training)
    shares = np.bincount(training.labels) / len(training.labels)
    # A truncated SVD, weighted so that the factors are most exact for the inputs and classes that occur most.
    by_input = np.sqrt(background)[:, None]
    rank = min(hidden_units, *evidence.shape)
    weighted = (by_input * evidence * np.sqrt(shares)).astype(np.float32)
    basis, _, _ = randomized_svd(weighted, rank, n_iter=3, random_state=int(training.random.integers(2**31)))
    lower, upper = basis / by_input, basis.T @ (by_input * evidence)

    sums = training.inputs[training.some_rows(2000)] @ lower
    gain = DEVIATION / np.maximum(sums.std(axis=0), 1)
    layers = Layers.initial(training, hidden_units)  # any units beyond the rank stay random, with zero outgoing weights
    layers.lower[:, :rank] = np.vstack([lower, -sums.mean(axis=0)]) * gain
    layers.upper[:] = 0
    layers.upper[:rank] = upper * 4 / gain[:, None]
    layers.upper[-1] = np.log(shares) + sums.mean(axis=0) @ upper - layers.upper[:rank].sum(axis=0) / 2
    return layers


def _naive_bayes(training: TrainingData) -> tuple[np.ndarray, np.ndarray]:
    """Inputs × classes of log likelihood ratios, and each input's share of the background."""
    rows = np.arange(len(training.labels))
    membership = sparse.csr_array((np.ones(len(rows), np.float32), (rows, training.labels)))
    counts = (sparse.csr_array(training.inputs.stored).maximum(0).T @ membership).toarray()
    background = (1 - FLAT_SHARE) * counts.sum(axis=1) / max(counts.sum(), 1) + FLAT_SHARE / len(counts)
    frequencies = counts / np.maximum(counts.sum(axis=0), 1)
    # Jelinek-Mercer smoothing, less a term that is the same for every class.
    return np.log1p(frequencies / (SMOOTHING * background[:, None])), background

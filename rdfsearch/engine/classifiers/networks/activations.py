"""Activation functions. These use numpy's vectorised functions, which are several times as quick as scipy's."""

import numpy as np

from rdfsearch.engine.classifiers.networks.inputs import Inputs

# Smaller numbers multiply into denormals, which slow a matrix product a hundredfold.
MIN_EXPONENT = -30


def logistic(sums: np.ndarray) -> np.ndarray:
    result = np.tanh(sums * 0.5)
    result += 1
    result *= 0.5
    return result


def softplus(sums: np.ndarray) -> np.ndarray:
    return np.maximum(sums, 0) + np.log(1 + np.exp(np.maximum(-np.abs(sums), MIN_EXPONENT)))


def gaussian(inputs: Inputs, centres: np.ndarray, gamma: float) -> np.ndarray:
    """2^(−gamma ‖x − c‖²), for each column c of `centres`."""
    exponents = inputs @ centres
    exponents *= 2
    exponents -= inputs.squared_lengths()[:, None]
    exponents -= np.einsum("ij,ij->j", centres, centres)
    exponents *= gamma * float(np.log(2))
    return np.exp(exponents.clip(MIN_EXPONENT, 0, out=exponents), out=exponents)


def softmax(scores: np.ndarray) -> np.ndarray:
    shares = scores - scores.max(axis=1, keepdims=True)
    np.exp(np.maximum(shares, MIN_EXPONENT, out=shares), out=shares)
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(np.maximum(shifted, MIN_EXPONENT)).sum(axis=1, keepdims=True))

from itertools import product

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from rdfsearch.engine.classifiers.networks.drbmc import DRBMC, Machine, loss_and_gradient


def enumerated(machine, X):
    """The posterior from the machine's energy, summed over every state of its hidden units."""
    states = map(np.array, product([0, 1], repeat=len(machine.b)))
    mass = sum(np.exp(((X @ machine.W + machine.b) @ h)[:, None] + h @ machine.U + machine.d) for h in states)
    return mass / mass.sum(axis=1, keepdims=True)


def test_loss_and_gradient_match_the_enumerated_posterior(random, inputs, labels):
    def shaped(flat):
        return Machine(flat[:6].reshape(3, 2), flat[6:8], flat[8:16].reshape(2, 4), flat[16:])

    def expected(flat):
        return -np.log(enumerated(shaped(flat), inputs.stored)[range(40), labels]).sum()

    at = random.normal(size=20)
    loss, gradient = loss_and_gradient(shaped(at), inputs, labels)
    assert loss == pytest.approx(expected(at))
    assert np.concatenate([part.ravel() for part in gradient]) == pytest.approx(approx_fprime(at, expected), abs=1e-4)


def test_predictions_are_the_enumerated_posterior(inputs, labels):
    fitted = DRBMC(hidden_units=3, epochs=10, input_range="raw", random_state=0).fit(inputs.stored, labels)
    hidden, output = fitted.weights().hidden, fitted.weights().output
    machine = Machine(hidden.weights, hidden.bias, output.weights, output.bias)
    assert fitted.predict_proba(inputs.stored) == pytest.approx(enumerated(machine, inputs.stored), abs=1e-5)


def test_learning_from_a_batchs_own_classes_keeps_the_priors():
    y = np.repeat(np.arange(41), [400] + [10] * 40)
    fitted = DRBMC(epochs=8, batch_size=16, random_state=0).fit(np.zeros((800, 1)), y)
    assert fitted.predict_proba([[0]])[0, 0] == pytest.approx(0.5, abs=0.15)

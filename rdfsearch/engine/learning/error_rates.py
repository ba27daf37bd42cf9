"""Refitting how often people reply wrongly, from the replies that led to a confirmed entity."""

from collections.abc import Sequence
from dataclasses import astuple, replace

import numpy as np
from scipy.special import expit, log_softmax, logit

from rdfsearch.engine.classifiers.replies import reply_log_odds
from rdfsearch.engine.classifiers.visitors import ErrorRates
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.learning.confirmations import Confirmation

MAX_REPLIES = 600  # each try of the optimiser weighs them all again
MAX_CELLS = 5_000_000  # replies × entities
MAX_SHIFT = 3.0  # of a rate's logit
ITERATIONS = 6
STEP = 0.01  # of the finite differences: the log odds have too few digits for a finer one


def fit_error_rates(index: DatasetIndex, confirmations: Sequence[Confirmation]) -> ErrorRates:
    """Maximum a posteriori, with a standard normal prior on how far each logit lies from the index's own."""
    from scipy.optimize import minimize

    features, start = index.features, logit(astuple(index.error_rates))
    replied = [found for found in confirmations if found.description.replies]
    totals = np.cumsum([len(found.description.replies) for found in replied])
    replied = replied[: np.searchsorted(totals, min(MAX_REPLIES, MAX_CELLS // features.entity_count)) + 1]

    def loss(shifts: np.ndarray) -> float:
        rates, total = _rates(start + shifts), float(shifts @ shifts) / 2
        for found in replied:
            log_odds = reply_log_odds(features, found.description.replies, rates).astype(float)
            total -= log_softmax(log_odds)[found.entities].mean()
        return total / (1 + len(replied))

    bounds = [(-MAX_SHIFT, MAX_SHIFT)] * len(start)
    found = minimize(
        loss, np.zeros(len(start)), method="L-BFGS-B", bounds=bounds, options={"maxiter": ITERATIONS, "eps": STEP}
    )
    return _rates(start + found.x)


def _rates(logits: np.ndarray) -> ErrorRates:
    rates = ErrorRates(*expit(logits).tolist())
    # The two kinds of confusion are parts of one whole, and must leave some of it for the truth.
    return replace(rates, similar_values=min(rates.similar_values, 1 - rates.similar_entities))

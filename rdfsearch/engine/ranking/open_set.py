"""Open-set recognition. Clues that conflict with the best candidates mean a mistake, or a thing that the data lacks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # its parts load on first use, which a small change may never come to

from rdfsearch.engine.features.clues import Clue
from rdfsearch.engine.ranking.explain import MatchStatus

LEADERS = 30  # the candidates that are weighed
OPEN_SET_PRIOR = 0.08
LIKELY = 0.5
NUMBER_TOLERANCE = 0.2  # on a facet's scale: a number that misses by less than this was a fair estimate

# The share of clues that conflict with a record, as the two parameters of a beta distribution: with the thing's own
# record, and with a relative's where it has none.
VOLUNTEERED = (1.0, 23.0), (3.8, 15.0)
ASKED = (1.0, 24.0), (3.3, 10.0)
CARELESS = (2.0, 5.0), (2.5, 5.0)  # a careless visitor's replies


@dataclass(frozen=True)
class OutlierClue:
    position: int  # among the clues
    probability: float


def open_set_probability(
    clues: Sequence[Clue], weights: np.ndarray, statuses: np.ndarray, prior: float, careless: float
) -> float:
    """That none of the entities is meant. `weights` and `statuses` are the leaders', supposing that one is.

    Whatever the data lacks is likely to resemble something that it has, so a description of it looks like one of that
    relative with more conflicts than mistakes explain. `careless` is the share of visitors whose replies have many.
    """
    asked = np.array([clue.asked for clue in clues], bool)
    replied = (1 - careless) * _likelihoods(statuses[:, asked], ASKED) + careless * _likelihoods(
        statuses[:, asked], CARELESS
    )
    own, relative = replied * _likelihoods(statuses[:, ~asked], VOLUNTEERED)
    # Posterior odds: the prior odds times the Bayes factor, which is the leaders' weighted mean likelihood ratio.
    odds = prior / (1 - prior) * float((relative / own * weights).sum() / weights.sum(dtype=float))
    return odds / (1 + odds)


def outlier_clue(weights: np.ndarray, statuses: np.ndarray) -> OutlierClue | None:
    """The clue that is most probably false, if it is more probably false than true."""
    if statuses.shape[1] < 2:
        return None
    probabilities = weights @ (statuses == MatchStatus.CONFLICTING.value)
    likeliest = int(probabilities.argmax())
    return OutlierClue(likeliest, float(probabilities[likeliest])) if probabilities[likeliest] > LIKELY else None


def _likelihoods(statuses: np.ndarray, betas: Sequence[tuple[float, float]]) -> np.ndarray:
    """Beta distribution × candidate: the beta-binomial likelihood of the candidate's conflicts and matches."""
    if not statuses.size:
        return np.ones((len(betas), len(statuses)))
    conflicts, matches = (
        (statuses == kind.value).sum(axis=1) for kind in (MatchStatus.CONFLICTING, MatchStatus.MATCHING)
    )
    a, b = np.array(betas).T[..., None]
    return np.asarray(np.exp(scipy.special.betaln(a + conflicts, b + matches) - scipy.special.betaln(a, b)))

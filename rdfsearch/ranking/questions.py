"""The yes/no question whose answer is expected to say most about which entity is meant."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.special import entr

from kxsite.files.arrays import best, distinct, pack, unpack
from rdfsearch.features.matrix import Features
from rdfsearch.ranking.description import Clue, Trait

CANDIDATES = 1000
NEGLIGIBLE = 1e-3  # of the leader's probability
SLIP = 0.07


def next_question(
    features: Features, probabilities: np.ndarray, clues: Sequence[Clue], skipped: Collection[int] = ()
) -> Trait | None:
    candidates = _candidates(probabilities)
    weights = probabilities[candidates] / probabilities[candidates].sum()
    which, cells = features.traits.gather(candidates)
    held = features.traits.columns[cells]
    options, option = np.unique(held, return_inverse=True)
    facets = features.facet[options]
    pair_facets, pair_candidates = unpack(distinct(pack(features.facet[held], which)))
    known = np.bincount(pair_facets, weights[pair_candidates], len(features.facets))[facets]
    has = np.bincount(option, weights[which], len(options))
    # An entity with no value for the facet answers as the others do, which says nothing about it.
    gain = known * (_entropy(SLIP + (1 - 2 * SLIP) * has / known) - _entropy(np.array(SLIP)))
    asked = [clue.feature for clue in clues if isinstance(clue, Trait)]
    gain[~features.listed[options] | np.isin(options, asked) | np.isin(facets, list(skipped))] = 0
    if not len(gain) or gain.max() <= 1e-9:
        return None
    return Trait(int(facets[gain.argmax()]), int(options[gain.argmax()]))


def _candidates(probabilities: np.ndarray) -> np.ndarray:
    likely = np.flatnonzero(probabilities >= NEGLIGIBLE * probabilities.max())
    if len(likely) <= CANDIDATES:
        return best(probabilities, max(len(likely), min(20, int(np.count_nonzero(probabilities)))))
    # Evenly through the probability mass, so that a flat distribution is not represented by the start of the alphabet.
    mass = np.cumsum(probabilities[likely])
    return likely[distinct(np.searchsorted(mass, np.linspace(0, mass[-1], CANDIDATES + 1)[:-1]))]


def _entropy(chance: np.ndarray) -> np.ndarray:
    return entr(chance) + entr(1 - chance)

"""Which facets are the fine ranks of a classification, as a genus or a postcode is."""

import numpy as np

from kxsite.engine.arrays import Rows, firsts

SAMPLE = 5000
MAX_FACETS = 100  # the most useful
ONE_VALUED = 0.9  # of a facet's entities, at least
MANY_VALUES = 8  # in effect; people can tell fewer kinds apart by eye
SIGNIFICANCE = 1e-3  # the chance that so many pairs agree by luck
NESTED = 0.9  # Cohen's kappa


def fine_ranks(facet: np.ndarray, listed: np.ndarray, traits: Rows, facet_count: int) -> np.ndarray:
    """Those that give an entity one of many values, each of which settles its value in a coarser facet."""
    facets, codes = _one_valued(facet, listed, traits, facet_count)
    # The chance that two entities agree, which is Simpson's index. Its inverse is the effective number of values.
    counts = (np.unique(row[row >= 0], return_counts=True)[1] for row in codes)
    chance = np.array([np.square(count / count.sum()).sum() for count in counts])
    is_rank = np.zeros(len(facets), bool)
    for at in np.flatnonzero(chance < 1 / MANY_VALUES):
        order = np.argsort(codes[at], kind="stable")
        alike = np.flatnonzero(~firsts(codes[at, order]) & (codes[at, order] >= 0))
        one, other = codes[:, order[alike - 1]], codes[:, order[alike]]
        pairs = ((one >= 0) & (other >= 0)).sum(axis=1)
        agreement = ((one >= 0) & (one == other)).sum(axis=1) / np.maximum(pairs, 1)
        is_coarser = (chance > chance[at]) & (chance**pairs < SIGNIFICANCE)
        is_rank[at] = (is_coarser & (agreement - chance >= NESTED * (1 - chance))).any()
    return np.asarray(facets[is_rank])


def _one_valued(facet: np.ndarray, listed: np.ndarray, traits: Rows, facet_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Such facets, and facet × sampled entity: the feature, or -1."""
    sample = np.random.default_rng(0).permutation(len(traits))[:SAMPLE]
    which, cells = traits.gather(sample)
    is_said = traits.values[cells] & listed[traits.columns[cells]]
    which, held = which[is_said], traits.columns[cells[is_said]]
    values = np.bincount(facet[held], minlength=facet_count)
    entities = np.bincount(facet[held][firsts(which, facet[held])], minlength=facet_count)
    facets = np.flatnonzero((entities >= ONE_VALUED * values) & (entities > 0))[:MAX_FACETS]
    kept = np.isin(facet[held], facets)
    codes = np.full((len(facets), len(sample)), -1, np.int32)
    codes[facets.searchsorted(facet[held[kept]]), which[kept]] = held[kept]
    return facets, codes

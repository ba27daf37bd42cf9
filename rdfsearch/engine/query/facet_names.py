"""Which facets some words speak of."""

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np

from kxsite.engine.arrays import contains
from kxsite.engine.text.words import stems
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.synonyms import property_synonyms
from rdfsearch.engine.query.tokens import Token

COVERAGE = 0.25  # where fewer have a facet, a word that is one of its values most likely means something else
SAMPLED_ENTITIES = 300
MAX_WORDS = 6


def named_by(index: DatasetIndex, words: Sequence[Token], among: Collection[int]) -> dict[int, float]:
    """Facet → how well the words name it: by how many of them, and how little of its name is left over."""
    found: dict[int, list[float]] = {}
    for word in (word for token in words[-MAX_WORDS:] if not token.amount for word in token.word.split()):
        for facet, weight in index.gazetteer.remembered(word, partial(_facets_called, index, word)).items():
            if facet in among:
                found.setdefault(facet, []).append(weight)
    lengths = index.gazetteer.name_lengths
    return {facet: sum(weights) - 0.02 * max(lengths[facet] - len(weights), 0) for facet, weights in found.items()}


def _facets_called(index: DatasetIndex, word: str) -> dict[int, float]:
    alternatives, found = property_synonyms(word), dict[int, float]()
    for stem, weight in zip(stems(list(alternatives)), alternatives.values(), strict=True):
        for facet in index.gazetteer.facets_with(stem):
            found[facet] = max(found.get(facet, 0.0), weight)
    return found


def best_named(named: dict[int, float]) -> dict[int, float]:
    """Those that are named as well as any."""
    most = max(named.values(), default=0.0)
    return {facet: min(score, 1.0) for facet, score in named.items() if score > most - 0.015}


def is_recorded(index: DatasetIndex, facet: int, pool: np.ndarray | None) -> bool:
    """Whether a facet is worth reading words as. Where entities have prose, that serves better than a sparse facet."""
    return coverage(index, facet, pool) > COVERAGE * index.prose_share


def coverage(index: DatasetIndex, facet: int, pool: np.ndarray | None) -> float:
    """The share of the entities in question that have a value for a facet."""
    known = index.features.known[facet]
    if pool is None:
        return len(known) / index.searchable_count
    return float(contains(known, pool[:: len(pool) // SAMPLED_ENTITIES + 1]).mean())

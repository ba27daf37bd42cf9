"""Entities that are like a given one, by their features or by their names."""

from collections.abc import Sequence

import numpy as np

from kxsite.engine.arrays import best
from kxsite.engine.text.words import folded
from rdfsearch.engine.index.dataset_index import DatasetIndex

NUMBER_WEIGHT = 1.5  # about that of a feature which one entity in four has
NUMBER_WIDTH = 0.5

ENTITIES_READ = 40
FEATURES_READ = 2000  # the rarest, which weigh most


def similar(index: DatasetIndex, entity: int, limit: int) -> np.ndarray:
    """By the IDF, log(1 + N / df), of shared features and a Gaussian kernel on numbers; failing both, by its name.

    What a curator has rated as easy to see counts for more, since that is what makes two things look alike.
    """
    features = index.features
    scores = np.zeros(features.entity_count)
    held = features.traits[entity]
    shared = held[features.listed[held] & (features.postings.sizes[held] > 1)]
    for feature in np.sort(shared[best(-features.postings.sizes[shared], FEATURES_READ)]).tolist():
        postings = features.postings[feature]
        scores[postings] += features.facets[features.facet[feature]].rated_ease * np.log1p(
            features.entity_count / len(postings)
        )
    for facet, numbers in features.numbers_of(entity).items():
        if features.facets[facet].askable:
            distance = (features.positions_of(facet) - features.scale(facet).position(numbers[0])) / NUMBER_WIDTH
            scores[features.numbers[facet]] += (
                features.facets[facet].rated_ease * NUMBER_WEIGHT * np.exp(-np.square(distance))
            )
    scores[entity] = 0
    sharing = np.flatnonzero(scores > 0)
    scores[sharing] /= np.sqrt(np.maximum(features.detail[sharing], features.detail[entity]) + 1)
    if not len(sharing):
        scores = index.texts.keywords.scores(index.entity_name(entity))
        scores[entity] = 0
    scores[index.stubs] = 0
    return best(scores, limit)[: np.count_nonzero(scores > 0.01)]


def containing_names(index: DatasetIndex, entity: int, names: Sequence[str]) -> list[str]:
    """Other entities' names that have one of these in them, as "sea lion" has "lion"."""
    own = {f" {folded(name)} " for name in names}
    scores = index.texts.keywords.scores(" ".join(names))
    found = []
    for other in best(scores, ENTITIES_READ).tolist():
        if other != entity and scores[other] > 0:
            found.append(index.entity_name(other))
            found += index.labels.other_names(index.graph, index.node(other))
    padded = {name: f" {folded(name)} " for name in found}
    return [name for name, text in padded.items() if text not in own and any(part in text for part in own)]

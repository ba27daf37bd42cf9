"""The whole report, as numbers of entities and facets."""

from dataclasses import dataclass

import numpy as np

from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.evaluation.health.accuracy import Accuracy, accuracy
from rdfsearch.engine.evaluation.health.gaps import Gap, gaps
from rdfsearch.engine.evaluation.health.lookalikes import lookalikes
from rdfsearch.engine.features.duplicates import duplicates
from rdfsearch.engine.index.dataset_index import DatasetIndex


@dataclass
class LookalikeGroup:
    entities: list[int]
    remedy: int | None  # the missing facet that would best split it


@dataclass
class HealthReport:
    entities: int
    featureless: list[int]
    groups: list[LookalikeGroup]
    gaps: list[Gap]
    duplicates: list[tuple[int, int]]
    stubs: int  # duplicates that searches leave out already
    accuracy: Accuracy | None
    model_version: str = ""  # names the model whose accuracy that is

    @classmethod
    def of(cls, index: DatasetIndex, model: Classifier) -> "HealthReport":
        features = index.features
        repeated = duplicates(index.graph, index.labels, index.scope.entities, index.features)
        is_original = np.ones(features.entity_count, bool)  # a duplicate needs removing, not filling in
        is_original[[entity for entity, _ in repeated]] = False
        groups = lookalikes(features, is_original)
        found, remedies = gaps(features, is_original, groups)
        stubs = set(index.stubs.tolist())
        return cls(
            features.entity_count,
            np.flatnonzero(is_original & (features.detail == 0)).tolist(),
            [LookalikeGroup(group.tolist(), remedy) for group, remedy in zip(groups, remedies, strict=True)],
            found,
            [pair for pair in repeated if pair[0] not in stubs],
            len(stubs),
            accuracy(index, model),
        )

    @property
    def confused(self) -> int:
        return sum(len(group.entities) for group in self.groups)

    @property
    def distinct(self) -> int:
        return self.entities - self.confused - len(self.featureless) - len(self.duplicates) - self.stubs

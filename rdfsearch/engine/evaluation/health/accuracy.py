"""How often the search finds an entity from a few answers, all right or with one of them wrong."""

from dataclasses import dataclass

import numpy as np

from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.evaluation.descriptions import descriptions
from rdfsearch.engine.evaluation.metrics import RankMetrics
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.search import answer

ANSWERS = 5
DESCRIPTIONS = 150


@dataclass
class HitRates:
    descriptions: int
    first: float  # the share in which the described entity came first
    in_five: float


@dataclass
class Accuracy:
    answers: int  # in each description
    describable: int  # entities with that many things recorded; only they are described
    all_right: HitRates
    one_wrong: HitRates | None  # None where nothing is true of one entity and false of another

    @property
    def margin(self) -> float:
        """Half of a 95% Wald interval for a proportion, at 0.5 where it is widest."""
        return float(1.96 * np.sqrt(0.25 / (self.one_wrong or self.all_right).descriptions))


def accuracy(index: DatasetIndex, model: Classifier) -> Accuracy | None:
    """With fewer answers where the typical record is too short for five. None if no entity has two."""
    detail = np.delete(index.features.detail, index.stubs)
    if not (detail >= 2).any():
        return None
    answers = min(ANSWERS, int(np.median(detail[detail >= 2])))
    all_right, one_wrong = (_score(index, model, answers, wrong) for wrong in (0, 1))
    return Accuracy(answers, int(np.sum(detail >= answers)), all_right, one_wrong) if all_right else None


def _score(index: DatasetIndex, model: Classifier, answers: int, wrong: int) -> HitRates | None:
    results = [
        RankMetrics.of(answer(index, query.clues, "", 0, model).probabilities, query.entity)
        for query in descriptions(index.features, answers, wrong, DESCRIPTIONS, seed=0, stubs=index.stubs.tolist())
    ]
    if not results:
        return None
    return HitRates(len(results), *np.mean([(each.top1, each.top5) for each in results], axis=0).tolist())

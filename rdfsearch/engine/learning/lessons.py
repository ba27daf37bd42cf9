"""What a dataset has learnt from confirmations, as a search uses it."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from rdfsearch.engine.classifiers.neural import TrainedNetwork
from rdfsearch.engine.classifiers.visitors import ErrorRates
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.learning.descriptions import Description
from rdfsearch.engine.learning.term_counts import TermCounts
from rdfsearch.engine.learning.weighting import Prediction, Weighting


@dataclass
class Learner:
    """Has either counts or a network."""

    confirmed: np.ndarray  # the entities that it has confirmations of
    times: np.ndarray  # how many of each
    counts: TermCounts | None = None
    network: TrainedNetwork | None = None

    def predict(self, index: DatasetIndex, description: Description) -> Prediction | None:
        """Of every entity. It has none where the words are an entity's exact name, which must stay first."""
        if len(index.texts.called(description.sentence.text)):
            return None
        count = index.features.entity_count
        if self.network and (clues := description.volunteered):
            # The first stage has weighed the same clues, so the network adds only where it sees them differently.
            log_odds = self.network.log_odds(index.features, clues) - index.model.log_odds(index.features, clues)
        elif self.counts and (ratios := self.counts.log_ratios(description)) is not None:
            log_odds = np.zeros(count, np.float32)
            log_odds[self.counts.entities] = ratios
        else:
            return None
        popularity = np.zeros(count, np.float32)
        popularity[self.confirmed] = np.log1p(self.times)
        return Prediction(log_odds, popularity)


@dataclass
class Lesson:
    learner: Learner
    weighting: Weighting


@dataclass
class Lessons:
    """Those that passed the gate."""

    model: str  # the first stage's, beside which they were weighted and tried
    lessons: list[Lesson]
    error_rates: ErrorRates | None = None

    def refitted(self, index: DatasetIndex) -> DatasetIndex:
        """The index with the error rates that were learnt."""
        if self.error_rates:
            index = copy(index)  # unlike `replace`, this keeps what the index has cached
            index.error_rates = self.error_rates
        return index

    def log_odds(self, index: DatasetIndex, description: Description) -> np.ndarray | None:
        """To add to the first stage's."""
        predictions = ((lesson, lesson.learner.predict(index, description)) for lesson in self.lessons)
        parts = [lesson.weighting(prediction) for lesson, prediction in predictions if prediction]
        return np.asarray(sum(parts), np.float32) if parts else None

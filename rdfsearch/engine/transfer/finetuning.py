"""Fine-tuning: a GRU on top of the frozen encoder, and the re-ranker that the two make."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kxsite.engine.progress import Progress
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.transfer import train
from rdfsearch.engine.transfer.inputs import Matches
from rdfsearch.engine.transfer.networks import RecurrentHead
from rdfsearch.engine.transfer.pairs import Pair, TooLittleDataError
from rdfsearch.engine.transfer.pretraining import Pretrained
from rdfsearch.engine.transfer.sampling import sample_pairs
from rdfsearch.engine.transfer.statements import Graphs

SAMPLED_ENTITIES = 4000
SAMPLED_PAIRS = 2000
SAMPLED_SHARE = 0.2  # of each batch, however few the judgments: people's word counts for more
STEPS = 200


@dataclass
class Reranker:
    pretrained: Pretrained
    weights: np.ndarray  # of the GRU

    def log_odds(self, index: DatasetIndex, query: str, entities: Sequence[int] | np.ndarray) -> np.ndarray:
        """That each entity answers the query."""
        if not len(entities):
            return np.empty(0, np.float32)
        graphs, vocabulary = self.pretrained.graphs(index), self.pretrained.vocabulary
        matches = Matches.between(graphs, vocabulary, [query] * len(entities), list(map(int, entities)))
        return train.log_odds(self._head, train.encoded(self.pretrained.encoder, matches))

    @cached_property
    def _head(self) -> RecurrentHead:
        return train.with_weights(RecurrentHead(), self.weights)


@dataclass
class SecondStage:
    """A re-ranker, with the settings under which cross-validation found that it helps."""

    reranker: Reranker
    weight: float  # of its log odds, beside the first stage's log probability
    candidates: int  # how many it re-ranked when it was compared


@dataclass
class FineTuningData:
    """Judged pairs followed by sampled ones, as the frozen encoder sees them. One encoding serves every fold."""

    inputs: train.Inputs
    labels: np.ndarray

    @classmethod
    def of(cls, pretrained: Pretrained, graphs: Graphs, judged: list[Pair]) -> "FineTuningData":
        pairs = judged + sample_pairs(graphs, graphs.some(SAMPLED_ENTITIES, 1), SAMPLED_PAIRS, seed=1)
        if not pairs:
            raise TooLittleDataError("Fine-tuning needs judgments, or entities that are described in different words.")
        return cls(pretrained.encode(graphs, pairs), np.array([pair.relevant for pair in pairs]))

    def fit(self, is_used: np.ndarray) -> RecurrentHead:
        """A GRU that has seen the sampled pairs and the chosen judged ones."""
        sampled = len(self.labels) - len(is_used)
        judged_shares = is_used * (1 - SAMPLED_SHARE) / max(is_used.sum(), 1)
        shares = np.concatenate([judged_shares, np.full(sampled, SAMPLED_SHARE / max(sampled, 1))])
        return train.trained(RecurrentHead, self.inputs, self.labels, shares, STEPS)


def fine_tune(
    pretrained: Pretrained, index: DatasetIndex, judged: list[Pair], progress: Progress = lambda *_: None
) -> Reranker:
    progress("Sampling queries", 0.0)
    training_data = FineTuningData.of(pretrained, pretrained.graphs(index), judged)
    progress("Fine-tuning", 0.7)
    return Reranker(pretrained, train.weights_of(training_data.fit(np.ones(len(judged), bool))))

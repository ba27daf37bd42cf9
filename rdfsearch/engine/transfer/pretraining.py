"""Pre-training: word vectors, then attention and CNNs on sampled pairs."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kxsite.engine.progress import Progress
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.transfer import networks, train
from rdfsearch.engine.transfer.inputs import Matches
from rdfsearch.engine.transfer.pairs import Pair, TooLittleDataError
from rdfsearch.engine.transfer.sampling import sample_pairs
from rdfsearch.engine.transfer.statements import Graphs
from rdfsearch.engine.transfer.vocabulary import Vocabulary


@dataclass(frozen=True)
class Settings:
    """Upper bounds. A small dataset gives fewer entities and pairs."""

    entities: int = 40_000
    pairs: int = 16_000
    epochs: int = 5
    preprocess: bool = True


@dataclass
class Pretrained:
    vocabulary: Vocabulary
    weights: np.ndarray  # of the encoder

    @cached_property
    def encoder(self) -> networks.Encoder:
        return train.with_weights(networks.Encoder(self.vocabulary.vectors), self.weights)

    def graphs(self, index: DatasetIndex) -> Graphs:
        """Any index, read as this model's own was."""
        return Graphs(index, self.vocabulary.is_preprocessed)

    def encode(self, graphs: Graphs, pairs: list[Pair]) -> train.Inputs:
        return train.encoded(self.encoder, Matches.of(graphs, self.vocabulary, pairs))


def pretrain(
    index: DatasetIndex,
    settings: Settings = Settings(),  # noqa: B008 (it is frozen)
    progress: Progress = lambda *_: None,
    left_out: Set[str] = frozenset(),
) -> Pretrained:
    """`left_out` has the IRIs of entities that the model will be tested on."""
    graphs = Graphs(index, settings.preprocess)
    entities = [entity for entity in graphs.some(settings.entities, 0) if index.entity_iri(entity) not in left_out]
    progress("Sampling queries", 0.0)
    pairs = sample_pairs(graphs, entities, settings.pairs, seed=0)
    if not pairs:
        raise TooLittleDataError("Pre-training needs at least two entities that are described in different words.")
    progress("Learning word vectors", 0.3)
    vocabulary = Vocabulary.of(graphs, entities)
    progress("Matching words", 0.5)
    classifier = train.trained(
        lambda: networks.cnn(vocabulary.vectors),
        train.inputs_of(Matches.of(graphs, vocabulary, pairs)),
        np.array([pair.relevant for pair in pairs]),
        np.ones(len(pairs)),
        steps=1 + settings.epochs * len(pairs) // train.BATCH,
        progress=lambda done: progress("Pre-training", 0.6 + 0.4 * done),
    )
    return Pretrained(vocabulary, train.weights_of(classifier.encoder))

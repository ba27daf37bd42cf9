"""Pre-training: word vectors, then attention and CNNs on sampled pairs."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rdfsearch.catalogue import Catalogue
from rdfsearch.evaluation.trials import Progress
from rdfsearch.transfer import learning, networks
from rdfsearch.transfer.matching import Matches
from rdfsearch.transfer.pairs import Pair, TooLittleDataError
from rdfsearch.transfer.sampling import sample_pairs
from rdfsearch.transfer.statements import Graphs
from rdfsearch.transfer.vocabulary import Vocabulary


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
        return learning.with_weights(networks.Encoder(self.vocabulary.vectors), self.weights)

    def graphs(self, catalogue: Catalogue) -> Graphs:
        """Any catalogue, read as this model's own was."""
        return Graphs(catalogue, self.vocabulary.is_preprocessed)

    def encode(self, graphs: Graphs, pairs: list[Pair]) -> learning.Inputs:
        return learning.encoded(self.encoder, Matches.of(graphs, self.vocabulary, pairs))


def pretrain(
    catalogue: Catalogue,
    settings: Settings = Settings(),  # noqa: B008 (it is frozen)
    progress: Progress = lambda *_: None,
    left_out: Set[str] = frozenset(),
) -> Pretrained:
    """`left_out` has the IRIs of entities that the model will be tested on."""
    graphs = Graphs(catalogue, settings.preprocess)
    entities = [entity for entity in graphs.some(settings.entities, 0) if catalogue.entity_iri(entity) not in left_out]
    progress("Sampling queries", 0.0)
    pairs = sample_pairs(graphs, entities, settings.pairs, seed=0)
    if not pairs:
        raise TooLittleDataError("Pre-training needs at least two entities that are described in different words.")
    progress("Learning word vectors", 0.3)
    vocabulary = Vocabulary.of(graphs, entities)
    progress("Matching words", 0.5)
    classifier = learning.trained(
        lambda: networks.cnn(vocabulary.vectors),
        learning.inputs_of(Matches.of(graphs, vocabulary, pairs)),
        np.array([pair.relevant for pair in pairs]),
        np.ones(len(pairs)),
        steps=1 + settings.epochs * len(pairs) // learning.BATCH,
        progress=lambda done: progress("Pre-training", 0.6 + 0.4 * done),
    )
    return Pretrained(vocabulary, learning.weights_of(classifier.encoder))

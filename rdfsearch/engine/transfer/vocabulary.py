"""The global vocabulary, with a word2vec vector for each token."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from kxsite.engine.arrays import Strings, unit_vectors
from rdfsearch.engine.transfer.statements import Graphs

DIMENSIONS = 32
MAX_TOKENS = 30_000
EPOCHS = 5
UNKNOWN = 0  # the number of padding too; its vector is zero


@dataclass
class Vocabulary:
    tokens: Strings  # commonest first; the first has number 1
    vectors: np.ndarray  # by number, of unit length
    is_preprocessed: bool

    @classmethod
    def of(cls, graphs: Graphs, entities: list[int]) -> "Vocabulary":
        from gensim.models import Word2Vec  # a search only looks vectors up, and need not wait for this import

        texts = [list(chain.from_iterable(graphs.tokens(entity))) for entity in entities]
        counts = dict(Counter(chain.from_iterable(texts)).most_common(MAX_TOKENS))
        # With more than one worker, the vectors differ from run to run.
        model = Word2Vec(vector_size=DIMENSIONS, min_count=1, workers=1, seed=0)
        model.build_vocab_from_freq(counts)
        model.train(texts, total_examples=len(texts), epochs=EPOCHS)
        return cls(Strings.of(counts), _whitened(model.wv[list(counts)]), graphs.preprocess)

    def numbers(self, tokens: Iterable[str]) -> list[int]:
        return [self._numbers.get(token, UNKNOWN) for token in tokens]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens.unpacked, 1)}


def _whitened(vectors: np.ndarray) -> np.ndarray:
    """Vectors from a small corpus all point much the same way: cosines are near 1 until they are partly whitened."""
    directions, strengths, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    whitened = np.zeros((len(vectors) + 1, DIMENSIONS), np.float32)
    whitened[1:, : len(strengths)] = directions * strengths**0.25
    return unit_vectors(whitened)

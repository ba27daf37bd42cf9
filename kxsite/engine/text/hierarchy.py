"""A collection's terms placed in WordNet's hierarchy: which are kinds of what, and Wu and Palmer's similarity."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kxsite.engine.arrays import Rows, firsts, pack
from kxsite.engine.text.lexicon import WordNet
from kxsite.engine.text.terms import Terms

# Below this a rare sense would make a scooter a kind of duck.
MIN_CONFIDENCE = 0.5


@dataclass
class Hierarchy:
    terms: Terms
    below: Rows  # synset → the terms that have a sense at or under it, with the fewest steps to one
    likelihood: np.ndarray  # for each cell of `below`, how common the commonest such sense of the term is

    @classmethod
    def of(cls, wordnet: WordNet, documents: Terms) -> "Hierarchy":
        senses = documents.senses
        which, cells = wordnet.ancestors.gather(senses.columns)
        owners = senses.cell_rows()[which]
        above = wordnet.ancestors.columns[cells]
        order = np.argsort(pack(above, owners))
        starts = np.flatnonzero(firsts(above[order], owners[order]))
        steps = np.minimum.reduceat(wordnet.ancestors.values[cells][order], starts)
        below = Rows.of(len(wordnet.parts), above[order][starts], owners[order][starts], steps)
        return cls(documents, below, np.maximum.reduceat(senses.values[which][order], starts))

    def kinds_of(self, wordnet: WordNet, term: str) -> np.ndarray:
        """For each of the collection's terms, the confidence that it is this one, a synonym or a hyponym, or else 0."""
        senses = wordnet.likely_senses(term)
        which, cells = self.below.gather(np.fromiter(senses, np.intp))
        confidence = np.zeros(len(self.terms.names), np.float32)
        both = self.likelihood[cells] * np.fromiter(senses.values(), np.float32)[which]
        np.maximum.at(confidence, self.below.columns[cells], both)
        confidence[confidence < MIN_CONFIDENCE] = 0
        return self._with_itself(confidence, term)

    def likelihood_under(self, synsets: list[int], steps: float = np.inf) -> np.ndarray:
        """For each term, how common its commonest sense at most so many steps under one of these synsets is."""
        _, cells = self.below.gather(np.array(synsets, np.intp))
        cells = cells[self.below.values[cells] <= steps]
        likelihood = np.zeros(len(self.terms.names), np.float32)
        np.maximum.at(likelihood, self.below.columns[cells], self.likelihood[cells])
        return likelihood

    def wu_palmer(self, wordnet: WordNet, term: str) -> np.ndarray:
        """The Wu-Palmer similarity of a term to each of the collection's, over the closest pair of all their senses."""
        _, up = wordnet.ancestors.gather(np.fromiter(wordnet.all_senses(term), np.intp))
        shared = wordnet.ancestors.columns[up]
        which, down = self.below.gather(shared)
        twice_depth = 2 * wordnet.depth[shared].astype(np.float32)[which]
        steps = wordnet.ancestors.values[up][which] + self.below.values[down]
        similarity = np.zeros(len(self.terms.names), np.float32)
        np.maximum.at(similarity, self.below.columns[down], twice_depth / (twice_depth + steps))
        return self._with_itself(similarity, term)

    def semsim(self, wordnet: WordNet, asked: Sequence[str]) -> np.ndarray:
        """The published similarity of some terms to each document: every term's best match, averaged both ways."""
        asked = list(dict.fromkeys(asked))
        forward = np.zeros(len(self.terms), np.float32)
        closest = np.zeros(len(self.terms.names), np.float32)
        for term in asked:
            similarity = self.wu_palmer(wordnet, term)
            forward += self.terms.best_of(similarity) / len(asked)
            np.maximum(closest, similarity, out=closest)
        backward = self.terms.matrix @ closest / np.maximum(self.terms.held.sizes, 1)
        return (forward + backward) / 2

    def _with_itself(self, values: np.ndarray, term: str) -> np.ndarray:
        """A word matches itself even if WordNet does not know it."""
        if (row := self.terms.names.find(term)) is not None:
            values[row] = 1
        return values

"""Complete what a visitor has typed to the features that they may mean."""

from dataclasses import dataclass

import numpy as np

from kxsite.engine.arrays import Rows, Strings, best, distinct, pack, unpack
from kxsite.engine.text.words import words
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.texts import names_of, plain_texts
from rdfsearch.engine.graph.labels import Labels
from rdfsearch.engine.graph.tensor import Graph


@dataclass
class Completions:
    words: Strings  # sorted
    values: Rows  # word → the terms with that word in one of their names, in any language

    @classmethod
    def of(cls, graph: Graph, labels: Labels, features: Features) -> "Completions":
        values = distinct(features.value[features.listed])
        which, names = names_of(labels, values)
        split = [words(text) for text in plain_texts(graph, labels, names)]
        running = [word for found in split for word in found]
        vocabulary = sorted(set(running))
        position = {word: at for at, word in enumerate(vocabulary)}
        rows = np.fromiter(map(position.__getitem__, running), np.int32, len(running))
        pairs = distinct(pack(rows, np.repeat(values[which], np.array(list(map(len, split)), int))))
        return cls(Strings.of(vocabulary), Rows.of(len(vocabulary), *unpack(pairs)))

    def complete(self, features: Features, typed: str, limit: int) -> np.ndarray:
        """The commonest features in which each typed word starts a word of the value or of the facet's name."""
        found, names_value = features.offered, np.zeros(len(features.offered), bool)
        for word in dict.fromkeys(words(typed)):
            span = self.words.starting(word)
            has_word = np.zeros(len(features.canonical), bool)
            has_word[self.values.columns[self.values.offsets[span.start] : self.values.offsets[span.stop]]] = True
            in_value = has_word.take(features.value[found])
            in_facet = np.array([f" {word}" in name for name in features.facet_words], bool).take(features.facet[found])
            fits = in_value | in_facet
            found, names_value = found[fits], (names_value | in_value)[fits]
        return found[best(features.postings.sizes[found] + names_value * features.entity_count, limit)]

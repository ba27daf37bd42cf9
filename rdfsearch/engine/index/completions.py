"""Complete what a visitor has typed to the features that they may mean."""

from dataclasses import dataclass

import numpy as np

from kxsite.engine.arrays import Rows, Strings, best, distinct, pack, unpack
from kxsite.engine.text.words import words
from rdfsearch.engine.features.analysis import Analyzer
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.texts import names_of


@dataclass
class Completions:
    words: Strings  # sorted
    values: Rows  # word → the terms with that word in one of their names, in any language

    @classmethod
    def of(cls, analyzer: Analyzer, features: Features) -> "Completions":
        values = distinct(features.value[features.listed])
        owners, names = names_of(analyzer.labels, values)
        split = analyzer.tokens("completions", names, lambda _, key: key.split())
        which, rows = split.of_terms(names)
        pairs = distinct(pack(rows, values[owners[which]]))
        return cls(split.vocabulary, Rows.of(len(split.vocabulary), *unpack(pairs)))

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

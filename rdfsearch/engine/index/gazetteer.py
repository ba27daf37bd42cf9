"""The features by their names, in a form that ignores inflection and small words."""

from dataclasses import dataclass

import numpy as np

from kxsite.engine.arrays import Rows, Strings, distinct, pack, unpack
from kxsite.engine.text.words import STOP_WORDS, stems, words
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.texts import names_of, plain_texts
from rdfsearch.engine.graph.labels import Labels
from rdfsearch.engine.graph.tensor import Graph

MAX_PHRASE_WORDS = 6
# Where few entities have a facet, a word that is one of its values most likely means something else.
COVERAGE = 0.25
FLAG_VALUES = ("true", "yes")


def phrase_key(found: list[str]) -> str:
    return " ".join(stems([word for word in found if word not in STOP_WORDS]))


@dataclass
class Gazetteer:
    keys: Strings  # sorted
    features: Rows  # key → features

    @classmethod
    def of(cls, graph: Graph, labels: Labels, features: Features) -> "Gazetteer":
        covering = features.known.sizes >= COVERAGE * features.entity_count
        # A flag's facet is by nature known of few entities, and "venomous" names it better than "true" does.
        is_flag = np.bincount(features.facet, minlength=len(covering)) <= 2
        offered = np.flatnonzero(features.listed & (covering | is_flag)[features.facet])
        which, names = names_of(labels, features.value[offered])
        pairs = []
        for feature, name in zip(offered[which].tolist(), plain_texts(graph, labels, names), strict=True):
            facet = features.facet[feature]
            if name.casefold() in FLAG_VALUES:
                pairs.append((phrase_key(words(features.facets[facet].label)), feature))
            elif covering[facet] and name.casefold() not in ("false", "no") and any(map(str.isalpha, name[1:])):
                pairs.append((phrase_key(words(name)), feature))
        keys = sorted({key for key, _ in pairs})
        position = {key: at for at, key in enumerate(keys)}
        rows, columns = np.array([(position[key], feature) for key, feature in pairs], np.int32).reshape(-1, 2).T
        return cls(Strings.of(keys), Rows.of(len(keys), *unpack(distinct(pack(rows, columns)))))

    def find(self, found: list[str]) -> list[int]:
        key = phrase_key(found)
        row = self.keys.find(key) if key else None
        return [] if row is None else self.features[row].tolist()

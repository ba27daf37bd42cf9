"""The order of a selection: by name, by a facet, or by how well the words match."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kxsite.engine.text.words import folded
from rdfsearch.engine.browsing.selection import Selection
from rdfsearch.engine.graph.labels import OTHER_LANGUAGE
from rdfsearch.engine.graph.terms import language_of
from rdfsearch.engine.index.dataset_index import DatasetIndex

NAME, MATCH = "name", "match"
_DIGITS = re.compile(r"[0-9]+")


@dataclass(frozen=True)
class Order:
    by: str = NAME  # or MATCH, or a facet's key
    descending: bool = False

    @classmethod
    def read(cls, index: DatasetIndex, text: str) -> "Order | None":
        """A minus in front reverses it."""
        by = text.removeprefix("-")
        if (facet := index.features.facet_by_key.get(by)) is not None:
            return cls(index.features.facets[facet].key, by != text)
        return cls(by, by != text) if by == NAME or text == MATCH else None

    @classmethod
    def implied(cls, selection: Selection) -> "Order":
        if superlative := selection.sentence.superlative:
            return cls(selection.index.features.facets[superlative.facet].key, superlative.is_highest)
        return cls(MATCH if selection.keywords else NAME)

    def __str__(self) -> str:
        return "-" * self.descending + self.by


def in_order(selection: Selection, order: Order) -> np.ndarray:
    """Entities without a value come last in either direction, and ties are in the order of their names."""
    index = selection.index
    entities = _by_name(index)
    entities = entities[selection.matches[entities]]
    if order.by == NAME:
        return entities[::-1] if order.descending else entities
    if order.by == MATCH:
        keys = -index.texts.keywords.scores(" ".join(selection.keywords))
        keys[index.texts.called(selection.sentence.text)] = -np.inf
    else:
        keys = _keys(index, index.features.facet_by_key[order.by], order.descending)
    return entities[np.argsort(keys[entities], kind="stable")]


def places_in(index: DatasetIndex, facet: int) -> np.ndarray:
    """For each of `features.of_facet`, its place in the key's own order of the values, and otherwise by name."""

    def work_out() -> np.ndarray:
        span = index.features.of_facet(facet)
        places = np.array([index.place_of(feature) for feature in span], float)  # None becomes NaN, which sorts last
        by_name = _alphabetical([index.feature_name(feature) for feature in span])
        return np.argsort(by_name[np.argsort(places[by_name], kind="stable")])

    return index.gazetteer.remembered(("places", facet, _language(index)), work_out)


def _keys(index: DatasetIndex, facet: int, descending: bool) -> np.ndarray:
    """An entity with several numbers goes by the best placed one, and one with several values by the first."""
    features, sign = index.features, -1 if descending else 1
    keys = np.full(features.entity_count, np.nan)
    if features.facets[facet].scale:
        np.fmin.at(keys, features.numbers[facet], sign * features.numbers.values_of(facet))
        return keys
    span, held = features.of_facet(facet), features.traits.columns
    cells = np.flatnonzero((held >= span.start) & (held < span.stop) & features.traits.values)
    cells = cells[features.listed[held[cells]]]
    owners = features.traits.offsets.searchsorted(cells, "right") - 1
    np.fmin.at(keys, owners, places_in(index, facet)[held[cells] - span.start].astype(float))
    return sign * keys


def _by_name(index: DatasetIndex) -> np.ndarray:
    def work_out() -> np.ndarray:
        return _alphabetical([index.entity_name(entity) for entity in range(index.features.entity_count)])

    return index.gazetteer.remembered(("by name", _language(index)), work_out)


def _alphabetical(names: Sequence[str]) -> np.ndarray:
    """Whatever their case and accents, and with "Plate 9" before "Plate 10". Numbers follow the letters."""
    padded = (_DIGITS.sub(lambda digits: digits[0].zfill(12), folded(name)) for name in names)
    keys = [(not key[:1].isalpha(), key) for key in padded]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int32)


def _language(index: DatasetIndex) -> str:
    """The reader's, if the data has it. Readers of all other languages share one order."""

    def work_out() -> set[str]:
        foreign = np.flatnonzero(index.labels.language == OTHER_LANGUAGE).tolist()
        return {language_of(index.graph.terms[term]).partition("-")[0] for term in foreign} | index.languages

    wanted = index.labels.preferred
    return wanted if wanted and wanted in index.gazetteer.remembered(("languages",), work_out) else ""

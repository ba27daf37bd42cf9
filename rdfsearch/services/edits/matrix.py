"""A dataset as a matrix: a row for each entity, a column for each facet, and in each cell what one would type."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from rdflib.namespace import DCTERMS, FOAF, SKOS

from kxsite.engine.text import units
from rdfsearch.engine.edits.likeness import number_in
from rdfsearch.engine.edits.written import COLUMNS, KIND, REMOVED, WRITTEN
from rdfsearch.engine.evaluation.health.lookalikes import lookalikes
from rdfsearch.engine.features.matrix import Facet
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.curation import CATEGORICAL, HIDDEN, LABEL, MERGED_INTO, facet_node, path_key
from rdfsearch.engine.graph.terms import address_key, datatype_of, is_literal, text_of
from rdfsearch.engine.parsers.shares import with_share
from rdfsearch.engine.parsers.tables.headings import measured
from rdfsearch.engine.parsers.tables.months import spans_in
from rdfsearch.services.edits import statements
from rdfsearch.services.edits.working_copy import WorkingCopy, is_foreign

NAME = "name"  # in place of a facet's key, for the column of names
# A sheet states these columns with standard predicates, and they are not asked about.
STANDARD = {
    "Other names": SKOS.altLabel.n3(),
    "Scientific name": "<http://rs.tdwg.org/dwc/terms/scientificName>",
    "Description": DCTERMS.description.n3(),
    "Picture": FOAF.depiction.n3(),
}


@dataclass
class MatrixColumn:
    key: str
    name: str  # with its unit
    predicates: list[str]  # none if its values lie further off, and so cannot be typed here
    facet: Facet | None = None  # as it is built
    is_categorical: bool = False  # two numerals in a cell are then no range
    renamed: dict[str, str] = field(default_factory=dict)  # a value → the one that curators merged it into

    @property
    def node(self) -> str:
        return facet_node(self.key)

    @property
    def keys(self) -> list[str]:
        return self.facet.keys if self.facet else [self.key]

    @property
    def is_standard(self) -> bool:
        return bool(self.predicates) and self.predicates[0] in STANDARD.values()


class Matrix:
    def __init__(self, working_copy: WorkingCopy) -> None:
        self.working_copy = working_copy
        self._rows: dict[str, dict[str, list[str]]] = {}
        self._words: dict[tuple[str, str], str] = {}

    @cached_property
    def columns(self) -> dict[str, MatrixColumn]:
        """By key. In the key's order, and then those that were written here and have no place in it, as they came."""
        working_copy, curation = self.working_copy, self.working_copy.curation
        features = working_copy.built and working_copy.built.features
        facets = [features.facets[at] for at in features.in_order] if features else []
        columns = [self._built_column(facet) for facet in facets if _is_shown(facet)]
        # A column that has no values is no facet of the build.
        terms, in_use = working_copy.graph.terms, working_copy.graph.used_predicates.values()
        others = [*map(terms.__getitem__, terms.starting(COLUMNS)), *sorted(working_copy.written.predicates)]
        others = [term for term in others if term in working_copy.written.predicates or working_copy.own_name(term)]
        others += [term for term in STANDARD.values() if term in in_use]
        built = {key for facet in facets for key in facet.keys}
        columns += [self._column(term) for term in dict.fromkeys(others) if path_key(term) not in built]
        found = {
            column.key: column
            for column in sorted(columns, key=self._place)
            if not (curation.term(column.node, HIDDEN) or curation.term(column.node, MERGED_INTO))
        }
        for column in columns:
            column.is_categorical = bool(curation.of_facet(column.keys, CATEGORICAL))
        by_any_key = {key: column for column in columns for key in column.keys}
        for key, value, target in curation.of_features(MERGED_INTO):
            if key in by_any_key:
                by_any_key[key].renamed[value] = target
        return found

    @cached_property
    def names(self) -> dict[str, str]:
        """Every entity's. The files' entities come by name, and then those that were written here as they were."""
        working_copy, terms = self.working_copy, self.working_copy.graph.terms
        built = working_copy.built.scope.entities.tolist() if working_copy.built else []
        nodes = filter(self._exists, {*map(terms.__getitem__, built), *self._unbuilt.values()})
        named = [(self._added.get(node, 0), working_copy.name(node), node) for node in nodes]
        return {node: name for _, name, node in sorted(named, key=lambda row: (row[0], row[1].casefold(), row[2]))}

    def entity(self, key: str) -> str | None:
        built = self.working_copy.built
        entity = built.entity_by_key(key) if built else None
        node = self._unbuilt.get(key) if built is None or entity is None else built.graph.terms[built.node(entity)]
        return node if node and self._exists(node) else None

    def row(self, node: str, columns: list[MatrixColumn]) -> dict[str, str]:
        """The cells that are not empty, by their column's key."""
        texts = ((column.key, self.text(node, column)) for column in columns)
        return {NAME: self.working_copy.name(node)} | {key: text for key, text in texts if text}

    def text(self, node: str, column: MatrixColumn) -> str:
        if not column.predicates:
            return self._built_text(node, column)
        values = self.values(node, column)
        if len(values) > 1 and not column.is_categorical:
            numbers = {text: number_in(said[1]) for said, text in values.items()}
            if None not in numbers.values():
                ends = sorted(numbers, key=lambda text: numbers[text] or 0)
                return (" to " if ends[0][0] == "-" else "–").join(ends) if len(ends) == 2 else "; ".join(ends)
        return "; ".join(dict.fromkeys(values.values()))

    def values(self, node: str, column: MatrixColumn) -> dict[tuple[str, str], str]:
        """(predicate, value) → its part of a cell, the commonest first. Translations are left out, and alone."""
        if node not in self._rows:
            row = self._rows[node] = defaultdict[str, list[str]](list)
            for _, predicate, value in self.working_copy.statements(node):
                row[predicate].append(value)
        said = [(predicate, value) for predicate in column.predicates for value in self._rows[node].get(predicate, [])]
        if not said:
            return {}
        if len(said) > 1:
            said = [pair for pair in said if not is_foreign(pair[1])] or said
        parts = [(self.working_copy.share((node, *pair)), self.words(column, *pair), pair) for pair in said]
        parts.sort(key=lambda part: (-part[0], _in_order(part[1]), part[2]))
        return {pair: with_share(words, share) if share < 1 else words for share, words, pair in parts}

    def words(self, column: MatrixColumn, predicate: str, value: str) -> str:
        if (predicate, value) not in self._words:
            shown, passed = value, set()
            while shown in column.renamed and shown not in passed:
                passed.add(shown)
                shown = column.renamed[shown]
            if is_literal(shown) and datatype_of(shown) == "boolean":
                words = "yes" if text_of(shown) in ("true", "1") else "no"
            elif is_literal(shown):
                words = text_of(shown).strip()
            else:
                words = statements.in_words(self.working_copy, ("", predicate, shown))
            self._words[predicate, value] = words
        return self._words[predicate, value]

    def lookalikes(self) -> list[list[str]]:
        """The groups of entities that the live build cannot tell apart."""
        if (index := self.working_copy.built) is None:
            return []
        is_searched = np.ones(index.features.entity_count, bool)
        is_searched[index.stubs] = False
        # What is true of all entities is never asked, so two that have nothing else are alike too.
        groups = [*lookalikes(index.features, is_searched), np.flatnonzero(is_searched & (index.features.detail == 0))]
        nodes = ([index.graph.terms[index.node(entity)] for entity in group.tolist()] for group in groups)
        return [kept for group in nodes if len(kept := list(filter(self._exists, group))) > 1]

    @cached_property
    def _added(self) -> dict[str, int]:
        """The entities and the facets' nodes that were written here, numbered in that order from 1."""
        rows = self.working_copy.dataset.overrides.filter(predicate__in=[WRITTEN, KIND]).order_by("pk")
        said = rows.values_list("subject", "predicate", "value")
        return {value if predicate == WRITTEN else node: at for at, (node, predicate, value) in enumerate(said, 1)}

    @cached_property
    def _unbuilt(self) -> dict[str, str]:
        """By key, the entities that the build may lack: those that were written here, or brought back since."""
        restored = (said[2] for said, holds in self.working_copy.pending.items() if said[1] == REMOVED and not holds)
        return {address_key(node): node for node in [*self.working_copy.written.entities, *restored]}

    def _place(self, column: MatrixColumn) -> int:
        return 0 if column.facet and column.facet.order is not None else self._added.get(column.node, 0)

    def _exists(self, node: str) -> bool:
        return not self.working_copy.is_edited(node) or bool(self.working_copy.statements(node))

    def _built_column(self, facet: Facet) -> MatrixColumn:
        name = self.working_copy.curation.of_facet(facet.keys, LABEL) or facet.label
        steps = [path[0] for path in facet.paths if len(path) == 1 and path[0].startswith("<")]
        return MatrixColumn(
            facet.key, _with_unit(name, facet.unit), steps if steps[:1] == facet.paths[0] else [], facet
        )

    def _column(self, predicate: str) -> MatrixColumn:
        name = next((name for name, term in STANDARD.items() if term == predicate), "")
        unit = measured(self.working_copy.own_name(predicate) or "Value").unit
        name = name or _with_unit(self.working_copy.name(predicate), unit)
        return MatrixColumn(path_key(predicate), name, [predicate])

    def _built_text(self, node: str, column: MatrixColumn) -> str:
        index = self.working_copy.index
        if (entity := index.entity_by_key(address_key(node))) is None:
            return ""
        features, facet = index.features, index.features.facet_by_key[column.key]
        if column.facet and column.facet.scale:
            return "; ".join(features.numbers_written(facet, features.numbers_of(entity).get(facet, [])))
        stated = features.stated(entity)
        return "; ".join(map(index.feature_name, features.first_in_each_facet(stated[features.facet[stated] == facet])))


@lru_cache(4096)
def _in_order(words: str) -> tuple[list[list[int]], str]:
    """Months as in the calendar, and other words as in the alphabet."""
    return spans_in(words), words.casefold()


def _with_unit(name: str, unit: str) -> str:
    return f"{name} ({units.symbol(unit)})" if unit and not name.endswith(")") else name


def _is_shown(facet: Facet) -> bool:
    """Of the facets that cannot be typed, only those that visitors are asked about."""
    path = facet.paths[0]
    return facet.askable or (len(path) == 1 and not facet.is_inverse and path != [vocabulary.TYPE])

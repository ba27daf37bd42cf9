"""Statements that may be retracted ones in a new guise. They stay out until a curator decides."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rdfsearch.engine.edits.changes import Cells, Change
from rdfsearch.engine.edits.likeness import items, reveals
from rdfsearch.engine.graph.curation import LABEL
from rdfsearch.engine.graph.tensor import Graph, Statement
from rdfsearch.engine.parsers.tables.lineage import Lineage

RARE = 2  # statements with a value, up to which it points to its entity as a secret would


@dataclass
class Suspects:
    files: Cells
    lineage: Lineage
    live: Graph | None  # the build that visitors have seen
    has_new_files: bool
    uncertain: dict[str, list[str]]  # a blank node that was not found again → those that it may be

    def of(self, retraction: Change) -> Iterator[Statement]:
        subject, predicate, value = retraction.statement
        for candidate in [subject, *self.uncertain.get(subject, [])]:
            for column in self.lineage.same_column(predicate):
                seen = retraction.base or [] if (candidate, column) == (subject, predicate) else []
                for stated in self.files.values(candidate, column).difference(seen):
                    if reveals(stated, value) or stated in self.uncertain.get(value, []):
                        yield candidate, column, stated
        if subject in self.uncertain or not subject.startswith("_:"):
            yield from self._in_new_rows_and_columns(subject, predicate, value)

    def _in_new_rows_and_columns(self, subject: str, predicate: str, value: str) -> Iterator[Statement]:
        new = {said for item in items(value) for said in self._new_statements.get(item, ()) if reveals(said[2], value)}
        for said in new:
            is_row = said[0] == subject or (
                self._is_new(said[0]) and (self._has_gone(subject) or self._are_namesakes(said[0], subject))
            )
            is_column = said[1] in self.lineage.same_column(predicate)
            may_be_column = is_column or (self._is_new(said[1]) and self._has_gone(predicate))
            is_rare = len(new) <= RARE and not self._is_established(said[2], subject)
            if (is_row and may_be_column) or (is_rare and (is_column or self._is_new(said[1]))):
                yield said

    def _has_gone(self, term: str) -> bool:
        was_there = term in self.lineage.gone or (self.live is not None and self.live.terms.find(term) is not None)
        return was_there and term not in self.files and not term.startswith("_:")

    def _are_namesakes(self, one: str, other: str) -> bool:
        names = (set(map(items, self.files.values(node, LABEL))) for node in (one, other))
        return bool(set.intersection(*names))

    def _is_established(self, value: str, subject: str) -> bool:
        """Whether another entity has had this value all along."""
        graph = self.files.graph
        said = np.flatnonzero(graph.objects == graph.terms.find(value))
        is_old = ~self._new[graph.subjects[said]] & ~self._new[graph.predicates[said]]
        return bool((is_old & (graph.subjects[said] != graph.terms.find(subject))).any())

    def _is_new(self, term: str) -> bool:
        return bool(self._new[self.files.graph.terms.find(term)])

    @cached_property
    def _new(self) -> np.ndarray:
        """Which terms are new. Tables know that of their own; for RDF, they are those that visitors have not seen."""
        graph, lineage = self.files.graph, self.lineage
        if not (self.has_new_files or lineage.new):
            return np.zeros(len(graph.terms), bool)
        terms = graph.terms.unpacked
        is_unseen = self.has_new_files & ~np.isin(graph.keys, self.live.keys if self.live else [])
        is_known = np.array([term in lineage.row_counts or term in lineage.known_predicates for term in terms], bool)
        return (is_unseen & ~is_known) | np.array([term in lineage.new for term in terms], bool)

    @cached_property
    def _new_statements(self) -> dict[object, list[Statement]]:
        """Those in a new row or a new column, by the items of their values."""
        graph, found = self.files.graph, defaultdict(list)
        for said in graph.spelled(np.flatnonzero(self._new[graph.subjects] | self._new[graph.predicates])):
            for item in items(said[2]):
                found[item].append(said)
        return found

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
    retracted: set[Statement]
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
            yield from self._elsewhere(subject, predicate, value)

    def _elsewhere(self, subject: str, predicate: str, value: str) -> Iterator[Statement]:
        """In the rows and columns that are new or have changed."""
        found = {said for item in items(value) for said in self._fresh.get(item, ()) if reveals(said[2], value)}
        found -= self.retracted
        for said in found:
            is_heir = self._is_new(said[0]) and self._has_gone(subject)
            is_row = said[0] == subject or is_heir or self._are_homonyms(said[0], subject)
            is_column = said[1] in self.lineage.same_column(predicate)
            may_be_column = is_column or (self._is_new(said[1]) and self._has_gone(predicate))
            is_rare = len(found) <= RARE and not self._is_established(said[2], found)
            if (is_row and may_be_column) or (is_rare and (is_column or self._is_new(said[1]))):
                yield said

    def _has_gone(self, term: str) -> bool:
        was_there = term in self.lineage.gone or (self.live is not None and self.live.terms.find(term) is not None)
        return was_there and term not in self.files and not term.startswith("_:")

    def _are_homonyms(self, one: str, other: str) -> bool:
        names = (set(map(items, self.files.values(node, LABEL))) for node in (one, other))
        return bool(set.intersection(*names))

    def _is_established(self, value: str, fresh: set[Statement]) -> bool:
        """Whether visitors have seen this value all along."""
        graph = self.files.graph
        stating = graph.spelled(
            np.flatnonzero(graph.objects == graph.terms.find(value))[: len(self.retracted) + RARE + 1]
        )
        is_live = self.live is not None and self.live.terms.find(value) is not None
        return is_live or any(said not in fresh and said not in self.retracted for said in stating)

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
    def _fresh(self) -> dict[object, list[Statement]]:
        """The statements of new columns and of new or changed rows, by the items of their values."""
        graph, found, rows = self.files.graph, defaultdict(list), self._new
        if changed := self.lineage.changed:
            rows = rows | np.array([term in changed for term in graph.terms.unpacked], bool)
        for said in graph.spelled(np.flatnonzero(rows[graph.subjects] | self._new[graph.predicates])):
            for item in items(said[2]):
                found[item].append(said)
        return found

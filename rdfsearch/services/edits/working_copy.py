"""A dataset as a curator sees it: the live build, with the edits that it does not have yet."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rdfsearch.engine.graph.curation import LABEL, Curation, is_ours, our_statements, path_key
from rdfsearch.engine.graph.tensor import Statement
from rdfsearch.engine.graph.terms import address_key, is_literal, words_from, words_of
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset, Override


@dataclass
class WorkingCopy:
    dataset: Dataset
    index: DatasetIndex

    @cached_property
    def pending(self) -> dict[Statement, bool]:
        """The statements that were edited since the build, and whether each now holds."""
        rows = Override.objects.filter(dataset=self.dataset, revision__gt=self.dataset.build_revision)
        return {row.statement: row.holds for row in rows}

    @cached_property
    def curation(self) -> Curation:
        return Curation.stating(self._current(our_statements(self.index.graph), is_ours))

    def statements(self, node: str) -> set[Statement]:
        graph = self.index.graph
        found = [] if (number := graph.terms.find(node)) is None else [number]
        return self._current(graph.about(np.array(found))[1], node.__eq__)

    def in_files(self, node: str, predicate: str) -> list[str]:
        """The values that the build's files give, whatever curators have made of them."""
        if is_ours(node):
            return []
        edited = {row.statement: row.in_files for row in self.dataset.overrides.filter(about=address_key(node))}
        stated = {said for said in self.statements(node) | edited.keys() if edited.get(said, True)}
        return sorted(value for _, said_with, value in stated if said_with == predicate)

    def name(self, term: str) -> str:
        if is_literal(term):
            return words_of(term)
        if term in self._names:
            return words_of(self._names[term])
        if self.curation and (renamed := self.curation.of_facet([path_key(term)], LABEL)):
            return renamed
        graph, labels = self.index.graph, self.index.labels
        return words_from(term) if (number := graph.terms.find(term)) is None else labels.name(graph, number)

    @cached_property
    def _names(self) -> dict[str, str]:
        return self.curation.names()

    def _current(self, built: np.ndarray, is_subject: Callable[[str], bool]) -> set[Statement]:
        kept = {statement for statement in self.index.graph.spelled(built) if self.pending.get(statement, True)}
        return kept | {statement for statement, holds in self.pending.items() if holds and is_subject(statement[0])}

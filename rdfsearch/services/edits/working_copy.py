"""A dataset as a curator sees it: the live build, with the edits that it does not have yet."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import Q

from kxsite.collections.builds import NotReadyError
from rdfsearch.engine.edits.written import Written
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.curation import LABEL, Curation, is_ours, our_statements, path_key
from rdfsearch.engine.graph.shares import is_share
from rdfsearch.engine.graph.tensor import Graph, Statement
from rdfsearch.engine.graph.terms import is_literal, language_of, text_of, words_from, words_of
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.shares import SHARE, reified
from rdfsearch.models import Dataset, Override


@dataclass
class WorkingCopy:
    dataset: Dataset
    built: DatasetIndex | None  # None for a dataset that has no files, until a build finds entities in its edits

    @property
    def index(self) -> DatasetIndex:
        if self.built is None:
            raise NotReadyError(self.dataset)
        return self.built

    @cached_property
    def graph(self) -> Graph:
        return self.built.graph if self.built else Graph.of([])

    @cached_property
    def pending(self) -> dict[Statement, bool]:
        """The statements that were edited since the build, and whether each now holds."""
        is_new = Q(revision__gt=self.dataset.build_revision)
        rows = Override.objects.filter(is_new if self.built else is_new | Q(conflict=""), dataset=self.dataset)
        # `Override.holds`, without a model for each of a paste's many rows.
        holds = Q(state=Override.State.ADDED) | Q(state=Override.State.UNDONE, in_files=True)
        return {row[:3]: row[3] for row in rows.annotate(now=holds).values_list("subject", "predicate", "value", "now")}

    @cached_property
    def curation(self) -> Curation:
        built = self.graph.spelled(our_statements(self.graph))
        edited = [said for node, statements in self._edited.items() if is_ours(node) for said in statements]
        return Curation.stating({said for said in [*built, *edited] if self.pending.get(said, True)})

    @cached_property
    def written(self) -> Written:
        return Written.of(self.curation)

    def is_edited(self, node: str) -> bool:
        """Whether something that is said of it is pending."""
        return node in self._edited

    def statements(self, node: str) -> set[Statement]:
        number = self.graph.terms.find(node)
        built = [] if number is None else self.graph.spelled(self.graph.about(np.array([number]))[1])
        return {said for said in [*built, *self._edited.get(node, [])] if self.pending.get(said, True)}

    def share(self, statement: Statement) -> float:
        """How often it holds: 1 where nothing says otherwise."""
        if self._has_edited_shares and (node := reified(*statement, 1)[0]) in self._edited:
            return next((float(text_of(term)) for _, said, term in self.statements(node) if said == SHARE), 1.0)
        if statement[0] not in self._built_shares:
            self._built_shares[statement[0]] = self._shares_in_build(statement[0])
        return self._built_shares[statement[0]].get(statement[1:], 1.0)

    def name(self, term: str) -> str:
        if is_literal(term):
            return words_of(term)
        if term in self._names:
            return words_of(self._names[term])
        if self.curation and (renamed := self.curation.of_facet([path_key(term)], LABEL)):
            return renamed
        if any(said[1] in self._naming for said in self._edited.get(term, [])) and (own := self.own_name(term)):
            return own
        number = self.graph.terms.find(term)
        return words_from(term) if number is None else self.index.labels.name(self.graph, number)

    def own_name(self, node: str) -> str:
        """What the data calls it, whatever curators do. A column's has its unit."""
        return next((words_of(said[2]) for said in self.names(node)), "")

    def names(self, node: str) -> list[Statement]:
        """The statements that give a node its own name in English or in no language, the best first."""
        found = (said for said in self.statements(node) if said[1] in self._naming and is_literal(said[2]))
        return sorted((said for said in found if not is_foreign(said[2])), key=lambda s: (self._naming[s[1]], s))

    @cached_property
    def _names(self) -> dict[str, str]:
        return self.curation.names()

    @cached_property
    def _naming(self) -> dict[str, int]:
        """The ranks of the predicates that give a proper name."""
        used = {*self.graph.used_predicates.values(), *(said[1] for said in self.pending)}
        ranks = {predicate: vocabulary.name_rank(predicate) for predicate in used}
        return {term: rank for term, rank in ranks.items() if rank is not None and rank < vocabulary.FIRST_ALTERNATIVE}

    @cached_property
    def _edited(self) -> dict[str, list[Statement]]:
        """The pending statements by subject."""
        found = defaultdict(list)
        for statement in self.pending:
            found[statement[0]].append(statement)
        return dict(found)

    @cached_property
    def _has_edited_shares(self) -> bool:
        return any(map(is_share, self._edited))

    @cached_property
    def _built_shares(self) -> dict[str, dict[tuple[str, str], float]]:
        return {}

    def _shares_in_build(self, node: str) -> dict[tuple[str, str], float]:
        if self.built is None or not len((shares := self.built.shares).nodes):
            return {}
        terms = self.graph.terms
        own = np.flatnonzero(shares.subjects == terms.find(node)).tolist()
        return {(terms[shares.predicates[at]], terms[shares.objects[at]]): float(shares.shares[at]) for at in own}


def is_foreign(term: str) -> bool:
    return is_literal(term) and language_of(term).partition("-")[0] not in ("", "en", "mul")

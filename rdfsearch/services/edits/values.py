"""One facet's values: listing them, and hiding, renaming, merging and grouping them."""

from dataclasses import dataclass, field

import numpy as np

from kxsite.collections.models import EditRefusedError
from kxsite.engine.formats.rdf_writer import literal
from kxsite.text import quoted
from rdfsearch.engine.graph.curation import (
    BROADER,
    DEFINITION,
    FACET,
    HIDDEN,
    LABEL,
    MERGED_INTO,
    PREFERRED_LABEL,
    TRUE,
    VALUE,
    feature_node,
    naming_node,
)
from rdfsearch.engine.graph.terms import address_key, is_literal, language_of, text_of
from rdfsearch.services.edits.facets import FacetRow
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.input import plain
from rdfsearch.services.edits.working_copy import WorkingCopy


@dataclass
class ValueRow:
    term: str
    name: str
    entities: int | None  # None if the build lacks it, being hidden or merged away
    said: dict[str, dict[str, str]] = field(default_factory=dict)  # predicate → the node that says it → term
    groups: str = ""
    merged_into: str = ""
    is_pending: bool = False
    definition: str = ""

    @property
    def key(self) -> str:
        return address_key(self.term)

    @property
    def is_hidden(self) -> bool:
        return HIDDEN in self.said


@dataclass
class FacetValues:
    """A facet's values, the commonest first, and the edits of them."""

    working_copy: WorkingCopy
    facet: FacetRow
    rows: list[ValueRow]

    @classmethod
    def of(cls, working_copy: WorkingCopy, facet: FacetRow) -> "FacetValues":
        assert facet.number is not None
        features, terms = working_copy.index.features, working_copy.index.graph.terms
        span = features.of_facet(facet.number)
        counts, numbers = features.postings.sizes[span.start : span.stop], features.value[span.start : span.stop]
        order = np.argsort(-counts, kind="stable")
        live = zip(map(terms.__getitem__, numbers[order].tolist()), counts[order].tolist(), strict=True)
        values = cls(working_copy, facet, [ValueRow(term, working_copy.name(term), count) for term, count in live])
        values._add_curation()
        return values

    def hide(self, rows: list[ValueRow]) -> StatementDraft:
        return self._stating(f"Hid {_names(rows)}", rows, HIDDEN, TRUE)

    def restore(self, rows: list[ValueRow]) -> StatementDraft:
        draft = self._draft(f"Restored {_names(rows)}")
        for row in rows:
            for predicate in (HIDDEN, MERGED_INTO):
                _clear(draft, row, predicate)
        return draft

    def merge(self, rows: list[ValueRow], kept: ValueRow) -> StatementDraft:
        _require_in_use([kept])
        others = [row for row in rows if row is not kept]
        if not others:
            raise EditRefusedError("Tick at least two values to merge.")
        draft = self._stating(f"Merged {_names(others)} into {quoted(kept.name)}", others, MERGED_INTO, kept.term)
        draft.watched.add(feature_node(self.facet.key, kept.term))
        return draft

    def rename(self, rows: list[ValueRow], name: str) -> StatementDraft:
        """To a name that is in use, this is a merge."""
        if len(rows) != 1:
            raise EditRefusedError("Tick one value to rename.")
        (row,), summary = rows, f"Renamed {_names(rows)} to {quoted(name)}"
        _require_in_use(rows)
        homonyms = [other for other in self._called(name) if other is not row]
        if kept := next((other for other in homonyms if not other.merged_into), None):
            return self.merge(rows, kept)
        if name == row.name:
            return self._draft(summary)
        if is_literal(row.term):
            draft = self._stating(summary, rows, MERGED_INTO, literal(name))
            for former in homonyms:  # a return to an earlier name
                _clear(draft, former, MERGED_INTO)
            return draft
        set_name(draft := self._draft(summary), row.term, name)
        return draft

    def group(self, rows: list[ValueRow], name: str) -> StatementDraft:
        if not name:
            return self._stating(f"Took {_names(rows)} out of any group", rows, BROADER)
        existing = next(iter(self._called(name)), None)
        members = [row for row in rows if row is not existing]
        if not members:
            raise EditRefusedError("A value cannot be grouped under itself.")
        broader = existing.term if existing else literal(name)
        return self._stating(f"Grouped {_names(members)} under {quoted(name)}", members, BROADER, broader)

    def _called(self, name: str) -> list[ValueRow]:
        return [row for row in self.rows if plain(row.name) == plain(name)]

    def _draft(self, summary: str) -> StatementDraft:
        return StatementDraft(self.working_copy, f"{summary} in {quoted(self.facet.name)}")

    def _stating(self, summary: str, rows: list[ValueRow], predicate: str, *terms: str) -> StatementDraft:
        _require_in_use(rows)
        draft = self._draft(summary)
        for row in rows:
            _clear(draft, row, predicate)
            if terms:
                node = feature_node(self.facet.key, row.term)
                draft.state(node, FACET, self.facet.node)
                draft.state(node, VALUE, row.term)
                draft.state(node, predicate, *terms)
        return draft

    def _add_curation(self) -> None:
        built, now = self.working_copy.index.curation, self.working_copy.curation
        by_term = {row.term: row for row in self.rows}
        for predicate in (HIDDEN, MERGED_INTO, BROADER):
            for curation in (built, now):
                for key, value, said in curation.of_features(predicate):
                    if key not in self.facet.facet.keys:
                        continue
                    term, node = self._standing_for(value) if predicate == BROADER else value, feature_node(key, value)
                    row = by_term.setdefault(term, ValueRow(term, self.working_copy.name(term), None))
                    row.is_pending |= built.said.get(node) != now.said.get(node)
                    if curation is now:
                        row.said.setdefault(predicate, {})[node] = said
        self.rows = list(by_term.values())
        renamed = {term for term, _ in built.names().items() ^ now.names().items()}
        defined = {
            value: said
            for key, value, said in now.of_features(DEFINITION)
            if key in self.facet.facet.keys and not language_of(said)
        }
        for row in self.rows:
            row.definition = text_of(defined[row.term]) if row.term in defined else ""
            row.is_pending |= row.term in renamed
            if row.said:
                groups = (self._standing_for(term) for term in row.said.get(BROADER, {}).values())
                row.groups = ", ".join(sorted(set(map(self.working_copy.name, groups))))
                row.merged_into = ", ".join(map(self.working_copy.name, row.said.get(MERGED_INTO, {}).values()))

    def _standing_for(self, term: str) -> str:
        """The value that a term has become in the build."""
        features, terms = self.working_copy.index.features, self.working_copy.index.graph.terms
        assert self.facet.number is not None
        number = terms.find(term)
        feature = None if number is None else features.find(self.facet.number, number)
        return term if feature is None else terms[features.value[feature]]


def set_name(draft: StatementDraft, node: str, name: str) -> None:
    """A curator's name for a node, which stands above all that the files give it."""
    naming = naming_node(node)
    draft.state(naming, VALUE, node)
    draft.state(naming, LABEL, literal(name))
    # Said again in a way that other programs understand.
    draft.wanted |= {(node, PREFERRED_LABEL, old): False for old in draft.working_copy.curation.terms(naming, LABEL)}
    draft.wanted[node, PREFERRED_LABEL, literal(name)] = True


def _clear(draft: StatementDraft, row: ValueRow, predicate: str) -> None:
    for node in row.said.get(predicate, {}):
        draft.state(node, predicate)


def _require_in_use(rows: list[ValueRow]) -> None:
    for row in rows:
        if row.is_hidden or row.merged_into:
            state = "is hidden" if row.is_hidden else f"has become {quoted(row.merged_into)}"
            raise EditRefusedError(f"{quoted(row.name)} {state}. Restore it first.")


def _names(rows: list[ValueRow]) -> str:
    return quoted(*(row.name for row in rows))

"""What visitors would see change between two graphs, in a table's terms: rows, columns and cells."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from kxsite.engine.arrays import distinct, pack, unpack
from rdfsearch.engine.edits.changes import Cells
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.curation import Curation
from rdfsearch.engine.graph.labels import NONE, Labels
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import is_literal, words_from, words_of

LISTED = 200  # of each kind of change; the rest are counted
VALUES_LISTED = 8
MAX_LENGTH = 200
_HEADINGS = {"label": "Name", "altlabel": "Other names", "depiction": "Picture"}


@dataclass
class Listing:
    count: int = 0
    rows: list[list[str]] = field(default_factory=list)

    @classmethod
    def of(cls, things: Iterable, describe: Callable[..., list[str]]) -> "Listing":
        things = sorted(things)
        return cls(len(things), sorted(map(describe, things[:LISTED])))


class Wording:
    """A graph's terms as a curator would call them."""

    def __init__(self, graph: Graph) -> None:
        self.graph = Curation.of(graph).data(graph)
        self.cells, self.labels = Cells(self.graph), Labels.of(graph)

    def name(self, term: str) -> str:
        if (number := self.graph.terms.find(term)) is not None:
            return self.labels.name(self.graph, number)[:MAX_LENGTH]
        return (words_of(term) if is_literal(term) else words_from(term).removeprefix("Column-"))[:MAX_LENGTH]

    def heading(self, predicate: str) -> str:
        return _HEADINGS.get((name := self.name(predicate)).replace(" ", "").lower(), name)

    def values(self, terms: Iterable[str]) -> str:
        words = sorted(map(self._value, terms))
        return "; ".join(words[:VALUES_LISTED] + ["…"] * (len(words) > VALUES_LISTED))

    @cached_property
    def predicates(self) -> set[str]:
        return set(self.graph.used_predicates.values())

    @cached_property
    def rows(self) -> dict[str, str]:
        """A key → the subject. A blank node's term changes with its content, so it goes by its name."""
        graph, subjects = self.graph, distinct(self.graph.subjects)
        named = {graph.terms[node] for node in subjects[subjects < graph.first_blank].tolist()} - self.predicates
        blanks = subjects[(subjects >= graph.first_blank) & (self.labels.label[subjects] != NONE)].tolist()
        return {term: term for term in named} | {self.labels.name(graph, node): graph.terms[node] for node in blanks}

    def _value(self, term: str) -> str:
        """A nameless node is told by what it says."""
        if not term.startswith("_:") or self.name(term) != "Unnamed":
            return self.name(term)
        row = self.cells.row(term)
        parts = sorted(self.name(value) for said in row if said != vocabulary.TYPE for value in row[said])
        return " ".join(parts[:VALUES_LISTED])


def difference(old: Wording, new: Wording) -> dict[str, Listing]:
    touched = _touched(old, new)
    columns, both = old.predicates & new.predicates, old.rows.keys() & new.rows.keys()
    renamed, cells = set(), []
    for key in both:
        before, after = old.rows[key], new.rows[key]
        if before != after or before in touched:
            if is_renamed := old.name(before) != new.name(after):
                renamed.add(key)
            for predicate in (old.cells.row(before).keys() | new.cells.row(after).keys()) & columns:
                was, now = old.cells.values(before, predicate), new.cells.values(after, predicate)
                if was != now and not (is_renamed and vocabulary.name_rank(predicate) is not None):
                    is_rekeyed = any(term.startswith("_:") for term in now) and old.values(was) == new.values(now)
                    cells += [] if is_rekeyed else [(key, predicate)]

    def cell(place: tuple[str, str]) -> list[str]:
        key, predicate = place
        values = [side.values(side.cells.values(side.rows[key], predicate)) for side in (old, new)]
        return [new.name(new.rows[key]), new.heading(predicate), *values]

    retitled = [predicate for predicate in columns if old.name(predicate) != new.name(predicate)]
    return {
        "rows_added": Listing.of(new.rows.keys() - both, lambda key: [new.name(new.rows[key])]),
        "rows_removed": Listing.of(old.rows.keys() - both, lambda key: [old.name(old.rows[key])]),
        "rows_renamed": Listing.of(renamed, lambda key: [old.name(old.rows[key]), new.name(new.rows[key])]),
        "columns_added": Listing.of(new.predicates - columns, lambda term: [new.heading(term)]),
        "columns_removed": Listing.of(old.predicates - columns, lambda term: [old.heading(term)]),
        "columns_renamed": Listing.of(retitled, lambda term: [old.heading(term), new.heading(term)]),
        "cells": Listing.of(cells, cell),
    }


def _touched(old: Wording, new: Wording) -> set[str]:
    """The subjects of the statements that only one of the graphs has."""
    keys = distinct(np.r_[old.graph.keys, new.graph.keys])
    numbered = []
    for graph in (old.graph, new.graph):
        number = keys.searchsorted(graph.keys)
        numbered.append((number[graph.subjects], pack(number[graph.predicates], number[graph.objects])))
    facts = distinct(np.r_[numbered[0][1], numbered[1][1]])
    before, after = (pack(subjects, facts.searchsorted(said)) for subjects, said in numbered)
    changed = keys[distinct(unpack(np.setxor1d(before, after, assume_unique=True))[0])]
    return {old.graph.terms[term] for term in np.flatnonzero(np.isin(old.graph.keys, changed)).tolist()}

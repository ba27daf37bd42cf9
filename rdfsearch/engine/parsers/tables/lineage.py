"""What a dataset's tables know of each other, and what became of their rows and columns in one reading."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from kxsite.engine.arrays import distinct
from rdfsearch.engine.parsers.tables.choices import Choices, ColumnKind
from rdfsearch.engine.parsers.tables.matching import heading_key, values_in
from rdfsearch.engine.parsers.tables.memory import EMPTY, KnownColumn, KnownTable


@dataclass
class ColumnMove:
    """A column has another predicate, or its numbers are in another unit."""

    rows: set[str]
    predicate: str
    conversion: tuple[str, str] | None  # from one unit to another


@dataclass
class Lineage:
    hidden: Collection[str] = ()  # the predicates of the facets that curators have hidden
    tables: list[KnownTable] = field(default_factory=list)

    # Before this reading.
    row_counts: Counter[str] = field(default_factory=Counter)  # in how many tables each row was
    known_predicates: set[str] = field(default_factory=set)
    withheld: set[KnownColumn] = field(default_factory=set)  # ignored or hidden
    ignored_headings: dict[str, str] = field(default_factory=dict)  # by their key
    secrets: dict[str, list[np.ndarray]] = field(default_factory=dict)  # heading → the cells that only it had

    # Kept up to date, so that a row or a column is the same in every table.
    aliases: dict[str, str] = field(default_factory=dict)
    predicates: dict[str, str] = field(default_factory=dict)  # by label
    users: dict[str, set[KnownColumn]] = field(default_factory=lambda: defaultdict(set))  # by predicate

    # What this reading found.
    new: set[str] = field(default_factory=set)  # rows and predicates
    changed: set[str] = field(default_factory=set)  # rows
    gone: set[str] = field(default_factory=set)
    row_moves: dict[str, tuple[str, KnownTable]] = field(default_factory=dict)  # by the term that is given up
    column_moves: dict[str, list[ColumnMove]] = field(default_factory=lambda: defaultdict(list))  # likewise

    def remember(self, table: KnownTable, choices: Choices) -> None:
        self.tables.append(table)
        self.row_counts.update(table.present_terms())
        self.aliases |= table.aliases
        for column in table.columns:
            if choices.kind_of(column.heading) == ColumnKind.IGNORED:
                self.ignored_headings[heading_key(column.heading)] = column.heading
                self.withheld.add(column)
            elif self.is_hidden(column):
                self.withheld.add(column)
            self.known_predicates.update(column.predicates)
            if column.predicate and column.is_present:
                self.predicates[column.label] = column.predicate
                self.users[column.predicate].add(column)
        self._remember_secrets(table)

    def is_hidden(self, column: KnownColumn) -> bool:
        return any(predicate in self.hidden for predicate in column.predicates)

    def secret_in(self, values: np.ndarray) -> str:
        """The heading of a withheld column that holds half of these values, if there is one."""
        shares = ((np.isin(values, secrets).sum(), heading) for heading, secrets in self._secrets.items())
        count, heading = max(shares, default=(0, ""))
        return heading if count and 2 * count >= len(values) else ""

    def same_column(self, predicate: str) -> set[str]:
        """The predicates that a predicate's column has been stated with, as its kind changed."""
        return self._column_predicates.get(predicate, {predicate})

    def is_ignored(self, row: str, predicate: str) -> bool:
        """Whether a table has this cell in a column that is ignored, and none has it in one that is read."""
        kinds = {column.chosen_kind for rows, column in self._cells_by_predicate.get(predicate, []) if row in rows}
        return kinds == {ColumnKind.IGNORED}

    def _remember_secrets(self, table: KnownTable) -> None:
        """Numbers, and values that many rows share, are in other columns by chance."""
        is_withheld = np.array([column in self.withheld for column in table.columns], bool)
        shown = values_in(table.cells[:, ~is_withheld]) if is_withheld.any() else np.empty(0)
        for at in np.flatnonzero(is_withheld).tolist():
            column, values = table.columns[at], values_in(table.cells[:, at])
            if column.is_text and 2 * len(values) >= np.count_nonzero(table.cells[:, at] != EMPTY):
                self.secrets.setdefault(column.heading, []).append(np.setdiff1d(values, shown, assume_unique=True))

    @cached_property
    def _secrets(self) -> dict[str, np.ndarray]:
        return {heading: distinct(np.concatenate(parts)) for heading, parts in self.secrets.items()}

    @cached_property
    def _column_predicates(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = defaultdict(set)
        for column in (column for table in self.tables for column in table.columns):
            for predicate in column.predicates:
                found[predicate].update(column.predicates)
        return found

    @cached_property
    def _cells_by_predicate(self) -> dict[str, list[tuple[set[str], KnownColumn]]]:
        found = defaultdict(list)
        for table in self.tables:
            rows = set(table.terms)
            for column in table.columns:
                for predicate in column.predicates if column.is_present else []:
                    found[predicate].append((rows, column))
        return found

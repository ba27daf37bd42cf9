"""Recognising a source's tables in a new version, whatever the file and its worksheets are called now."""

from dataclasses import asdict, dataclass, field, replace

import numpy as np

from rdfsearch.engine.parsers.tables.choices import EVERY_TABLE, Choices, ColumnOverrides
from rdfsearch.engine.parsers.tables.columns import Column
from rdfsearch.engine.parsers.tables.guide import Guide
from rdfsearch.engine.parsers.tables.identity import TableIdentity
from rdfsearch.engine.parsers.tables.lineage import Lineage
from rdfsearch.engine.parsers.tables.matching import Pairs, heading_key, overlap, values_in
from rdfsearch.engine.parsers.tables.memory import IS_PRESENT, KnownTable, hashed

SAME_TABLE = 0.5  # of the similarity below, which is 3 at most
SAME_CELLS = 0.5  # the overlap at which a table in its old place is compared with no other


@dataclass
class _Arrival:
    title: str
    place: str
    columns: list[Column]

    @property
    def cells(self) -> np.ndarray:
        return _hashes(self.columns)


@dataclass
class SourceTables:
    """One source's tables and the curator's choices for them. Reading a version brings both up to date."""

    overrides: ColumnOverrides = field(default_factory=dict)
    known: list[KnownTable] = field(default_factory=list)
    lineage: Lineage = field(default_factory=Lineage)
    file_name: str = ""
    # Read as format 1 was, to learn the IRIs that it gave: with hidden cells, and with cells' text in the IRIs.
    as_format_1: bool = False
    found: list[TableIdentity] = field(default_factory=list)
    guides: list[Guide] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._unclaimed = dict.fromkeys(self.known)
        self._by_place = {table.place: table for table in self.known}
        self._summaries: dict[object, tuple[np.ndarray, set[str]]] = {}
        for table in self.known:
            self.lineage.remember(table, Choices.of(self.overrides, table.title))

    def columns(self) -> list[str]:
        """The predicates of the columns that have been read, in their order."""
        return [table.known.columns[at].predicate for table in self.found for at in table.positions.values()]

    def had_table(self, title: str) -> bool:
        """Whether this was read as a table of things before, so that its rows have IRIs to keep."""
        return self.as_format_1 or title.removeprefix(self.file_name) in self._by_place

    def recognise(self, tables: list[tuple[str, list[Column]]]) -> list[tuple[KnownTable, Choices]]:
        """Takes the titles and columns of the tables in one file, which may be one of many in an archive."""
        arrivals = [_Arrival(title, title.removeprefix(self.file_name), columns) for title, columns in tables]
        matched, found = self._match(arrivals), []
        for at, arrival in enumerate(arrivals):
            if (known := matched.get(at)) is None:
                known = KnownTable(arrival.title, arrival.place)
                self.known.append(known)
                self.lineage.tables.append(known)
            choices = Choices.of(self.overrides, known.title)
            if at not in matched and choices.wanted is None and self._may_be_left_out():
                choices = replace(choices, wanted=False)
            known.title, known.place = arrival.title, arrival.place
            found.append((known, choices))
        return found

    def identify(self, known: KnownTable, choices: Choices, columns: list[Column], base: str) -> TableIdentity:
        """For a table that was recognised, with its columns as they are read."""
        self.found.append(
            TableIdentity(known, columns, _hashes(columns), choices, base, self.lineage, self.as_format_1)
        )
        return self.found[-1]

    def finish(self) -> None:
        """After the last file of a version."""
        overrides = {title: fields for title, fields in self.overrides.items() if title == EVERY_TABLE}
        common, titles = Choices.of(self.overrides, EVERY_TABLE), {identity.known.title for identity in self.found}
        chosen = {identity.known.title: identity.choices for identity in self.found}
        for table in self._unclaimed:
            choices = Choices.of(self.overrides, table.title)
            while table.title in titles:
                table.title += " (earlier)"
            chosen[table.title] = choices
            self.lineage.gone.update(table.present_terms())
            table.rows[:, IS_PRESENT] = False
            for column in table.columns:
                column.is_present = False
        self.overrides = overrides | {title: asdict(each) for title, each in chosen.items() if each != common}

    def _match(self, arrivals: list[_Arrival]) -> dict[int, KnownTable]:
        matched = {}
        for at, arrival in enumerate(arrivals):
            known = self._by_place.get(arrival.place)
            is_alone = len(arrivals) == len(self._by_place) == 1
            if known and known in self._unclaimed and (is_alone or self._overlap(arrival, known) >= SAME_CELLS):
                matched[at] = known
                del self._unclaimed[known]
        free, pairs = list(self._unclaimed), Pairs()
        compared = [(at, other) for at in range(len(arrivals)) if at not in matched for other in range(len(free))]
        scored = [(self._similarity(arrivals[at], free[other]), at, other) for at, other in compared]
        pairs.add_best(pair for pair in scored if pair[0] >= SAME_TABLE)
        for at, other in pairs.old_of.items():
            matched[at] = free[other]
            del self._unclaimed[free[other]]
        return matched

    def _similarity(self, arrival: _Arrival, known: KnownTable) -> float:
        """Of cells, of headings and of place. Headings alone count for little: beetles and moths share theirs."""
        new, old = self._summary(arrival)[1], self._summary(known)[1]
        headings = len(new & old) / len(new | old)
        return 2 * self._overlap(arrival, known) + (headings + (arrival.place == known.place)) / 2

    def _overlap(self, arrival: _Arrival, known: KnownTable) -> float:
        new, old = self._summary(arrival)[0], self._summary(known)[0]
        return (overlap(new, old) + overlap(old, new)) / 2

    def _summary(self, table: _Arrival | KnownTable) -> tuple[np.ndarray, set[str]]:
        key = table if isinstance(table, KnownTable) else table.title
        if key not in self._summaries:
            self._summaries[key] = values_in(table.cells), {heading_key(column.heading) for column in table.columns}
        return self._summaries[key]

    def _may_be_left_out(self) -> bool:
        """Whether a table that the curator left out is missing, so that a new one may be that table."""
        missing = (table for table in self._unclaimed if any(column.is_present for column in table.columns))
        return any(Choices.of(self.overrides, table.title).wanted is False for table in missing)


def _hashes(columns: list[Column]) -> np.ndarray:
    return np.array([hashed(column.said) for column in columns]).T

"""Giving a table's rows and columns the IRIs and the settings that they had in its earlier versions."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from itertools import count

import numpy as np

from kxsite.engine.text.words import folded
from rdfsearch.engine.parsers.notes import Notes
from rdfsearch.engine.parsers.tables.amounts import converted
from rdfsearch.engine.parsers.tables.choices import Choices, ColumnKind
from rdfsearch.engine.parsers.tables.columns import Column, decide
from rdfsearch.engine.parsers.tables.lineage import ColumnMove, Lineage
from rdfsearch.engine.parsers.tables.matching import heading_key, match_columns, match_rows, overlap, values_in
from rdfsearch.engine.parsers.tables.memory import FIRST_CELL, IS_PRESENT, KnownColumn, KnownTable, hashed
from rdfsearch.engine.parsers.tables.ranges import range_end
from rdfsearch.engine.parsers.tables.subjects import Subjects, subjects_of

# These are stated with a standard predicate, not the column's own.
STANDARD_KINDS = {
    ColumnKind.NAME,
    ColumnKind.OTHER_NAME,
    ColumnKind.DESCRIPTION,
    ColumnKind.PICTURE,
    ColumnKind.PICTURE_CREDIT,
    ColumnKind.PICTURE_LICENCE,
}
SAMPLED_CELLS = 50


class TableIdentity:
    """One table of the version that is being read, beside what is known of it. Using it updates `known`."""

    def __init__(
        self,
        known: KnownTable,
        columns: list[Column],
        cells: np.ndarray,
        choices: Choices,
        base: str,
        lineage: Lineage,
        as_format_1: bool,
    ) -> None:
        self.known, self.cells, self.base, self.lineage, self.as_format_1 = known, cells, base, lineage, as_format_1
        old_headings = [column.heading for column in known.columns]
        matched = match_columns([column.heading for column in columns], cells, old_headings, known.cells)
        self._old_count, added = len(known.columns), count(len(known.columns))
        self.positions = {column: matched[at] if at in matched else next(added) for at, column in enumerate(columns)}
        self.choices = choices.renamed({old_headings[old]: columns[new].heading for new, old in matched.items()})
        self._missing = [known.columns[at] for at in set(range(self._old_count)) - set(matched.values())]
        self._vanished = [column for column in self._missing if column.is_present]
        ranges = (old for old in known.columns if old.is_joined and old.is_present and old in lineage.withheld)
        self._withheld_ranges = {heading_key(old.heading): old.heading for old in ranges}
        known.columns += [KnownColumn(column.heading) for at, column in enumerate(columns) if at not in matched]
        known.rows = np.pad(known.rows, [(0, 0), (0, len(known.columns) - self._old_count)])
        self._rechosen: list[tuple[str, str]] = []  # the kinds that a curator's new choices are from and to
        self._taken = {column.predicate: column.label for column in known.columns}

    def decide(self, separator: str, notes: Notes) -> None:
        """Give each column its kind."""
        for at, column in enumerate(self.positions):
            self._hold_if_withheld(column, values_in(self.cells[:, at]), notes)
        chosen = {column: self.choices.kind_of(column.heading) or "" for column in self.positions}
        known = {column: self.known.columns[at] for column, at in self.positions.items()}
        self._rechosen = [(known[c].kind, kind) for c, kind in chosen.items() if kind != known[c].chosen_kind]
        roles_stay = all(STANDARD_KINDS.isdisjoint(kinds) for kinds in self._rechosen)
        decide(list(self.positions), self.choices, separator, self.as_format_1)
        for column, old in known.items():
            if not chosen[column] and (roles_stay or self.lineage.is_hidden(old)) and _changes_role(old, column):
                column.kind = ColumnKind(old.kind)
            elif not chosen[column] and self._was_taken_for_a_count(column):
                column.kind = ColumnKind.IGNORED
            elif not (chosen[column] or old.chosen_kind) and (old.kind, column.kind) == (
                ColumnKind.NUMBER,
                ColumnKind.MONTHS,
            ):
                column.kind = ColumnKind.NUMBER  # which its edits are in
            old.heading, old.kind, old.chosen_kind = column.heading, column.kind.value, str(chosen[column])
            old.is_present, old.is_text, old.is_joined = True, _is_text(column), bool(column.parts)
        for old in self._missing:
            self.lineage.gone.update(old.predicates if old.is_present else [])
            self.lineage.users[old.predicate].discard(old)
            old.is_present = False

    def subjects(self, columns: list[Column], lines: list[int], notes: Notes, known_as: Mapping[str, str]) -> Subjects:
        """A new row takes the term that its content gives."""
        subjects = subjects_of(columns, lines, self.base, self.choices, notes, known_as, self.as_format_1)
        first_rows = {term: row for row, term in reversed(list(enumerate(subjects.terms)))}
        natural, rows = list(first_rows)[::-1], list(first_rows.values())[::-1]
        described = np.c_[hashed(subjects.names), hashed(subjects.keys), np.ones(len(self.cells), np.uint32)][rows]
        matched = self._match_rows(described, rows, natural, subjects)
        is_rekeyed = self._is_rekeyed(subjects)
        terms = self._assign(natural, matched, subjects.stated, is_rekeyed)
        self._remember_rows(terms, matched, described, rows)
        self.known.aliases = {given: kept for given, kept in zip(natural, terms, strict=True) if given != kept}
        self.lineage.aliases |= self.known.aliases
        return replace(subjects, terms=[self.known.aliases.get(term, term) for term in subjects.terms])

    def predicate(self, column: Column, natural: str, label: str, unit: str, median: float | None) -> str:
        """The column's own predicate. `natural` is what its label gives, which a new column takes."""
        if column not in self.positions:
            return natural
        known, lineage = self.known.columns[self.positions[column]], self.lineage
        before = known.predicate
        # Another table's column may still be in the unit that this one has left.
        parts_ways = known.unit != unit and any(other.unit != unit for other in lineage.users[before] - {known})
        moves = parts_ways or (known.unit != unit and label in lineage.predicates)
        if moves and before and lineage.is_hidden(known):
            return before
        if self.as_format_1:
            known.predicate = natural
        elif moves or not before:
            options = numbered(lineage.predicates.get(label, natural), "-")
            known.predicate = next(option for option in options if self._is_free(option, known, label, unit))
        conversion = (known.unit, unit) if _is_rescaled(known, unit, median) else None
        if before and (conversion or known.predicate != before):
            lineage.column_moves[before].append(ColumnMove(set(self.known.terms), known.predicate, conversion))
        for part in self._vanished if column.parts else []:
            if part.heading in column.parts and part.predicate:
                units = (part.unit, unit) if part.unit and unit and part.unit != unit else None
                lineage.column_moves[part.predicate].append(ColumnMove(set(self.known.terms), known.predicate, units))
        if lineage.predicates.get(known.label) == before and not lineage.users[before] - {known}:
            del lineage.predicates[known.label]
        known.label, known.unit, known.median = label, unit, median
        lineage.users[before].discard(known)
        lineage.users[known.predicate].add(known)
        lineage.predicates[label], self._taken[known.predicate] = known.predicate, label
        return known.predicate

    def predicate_of_misfits(self, column: Column, natural: str) -> str:
        """That of the cells which are kept as they were written."""
        if column not in self.positions:
            return natural
        known = self.known.columns[self.positions[column]]
        known.misfit_predicate = known.misfit_predicate or natural
        return known.misfit_predicate

    def new_headings(self) -> list[str]:
        """Of the columns that are read, and that no earlier version had."""
        new = (column for column, at in self.positions.items() if at >= self._old_count)
        return [column.heading for column in new if column.kind != ColumnKind.IGNORED]

    def note_use(self, column: Column, predicate: str) -> None:
        if (
            column in self.positions
            and predicate not in (known := self.known.columns[self.positions[column]]).predicates
        ):
            known.predicates.append(predicate)
        if predicate not in self.lineage.known_predicates:
            self.lineage.new.add(predicate)

    def _was_taken_for_a_count(self, column: Column) -> bool:
        """Numbers that a curator has seen left out stay out, until the curator asks for them."""
        at = self.positions[column]
        old = self.known.columns[at]
        was_ignored = old.kind == ColumnKind.IGNORED and not old.chosen_kind
        return was_ignored and column.may_count_rows and len(values_in(self.known.cells[:, at])) > 0

    def _is_free(self, predicate: str, known: KnownColumn, label: str, unit: str) -> bool:
        """Columns share a predicate if they are in one unit and, within a table, under one label."""
        is_one_unit = all(other.unit == unit for other in self.lineage.users[predicate] - {known})
        return is_one_unit and (
            predicate == known.predicate or folded(self._taken.get(predicate, label)) == folded(label)
        )

    def _hold_if_withheld(self, column: Column, values: np.ndarray, notes: Notes) -> None:
        """A column that may be a withheld one under another heading is ignored until a curator says otherwise."""
        known, chosen = self.known.columns[self.positions[column]], self.choices.kind_of(column.heading)
        if not chosen and len(values) and (suspect := self._suspect(column, values)):
            known.held_for = suspect
            self.choices = replace(self.choices, kinds={**self.choices.kinds, column.heading: "ignored"})
        elif chosen != ColumnKind.IGNORED:
            known.held_for = ""
        if known.held_for:
            notes.skipped(
                f"the column “{column.heading}” is left out, since it may hold what you withheld as "
                f"“{known.held_for}”. To publish it, choose how to read it on the file's page"
            )

    def _suspect(self, column: Column, values: np.ndarray) -> str:
        at, lineage = self.positions[column], self.lineage
        end = self._withheld_ranges and self.known.columns[at] not in lineage.withheld and range_end(column.heading)
        if end and (whole := self._withheld_ranges.get(heading_key(end.heading))):
            return whole
        if at < self._old_count:
            is_refilled = bool(lineage.secrets) and overlap(values, values_in(self.known.cells[:, at])) < 0.5
            return lineage.secret_in(values) if is_refilled and self.known.columns[at] not in lineage.withheld else ""
        vanished = [old.heading for old in self._vanished if old in lineage.withheld]
        suspect = lineage.ignored_headings.get(heading_key(column.heading)) or min(vanished, default="")
        secret = lineage.secret_in(values)
        # Under the heading of a hidden column, it is that facet, and hidden.
        return suspect or (secret if heading_key(secret) != heading_key(column.heading) else "")

    def _match_rows(self, described: np.ndarray, rows: list[int], natural: list[str], of: Subjects) -> dict[int, int]:
        if not self.known.terms:
            return {}
        shared = [
            (new, old)
            for new, (column, old) in enumerate(self.positions.items())
            if old < self._old_count and column not in of.naming and not column.counts_rows
        ]
        new = np.c_[described, self.cells[rows][:, [new for new, _ in shared]]]
        old = self.known.rows[:, [*range(FIRST_CELL), *(FIRST_CELL + old for _, old in shared)]]
        return match_rows(new, natural, old, self.known.terms)

    def _is_rekeyed(self, subjects: Subjects) -> bool:
        """Whether a curator has changed what tells the things apart. A new version alone never does."""
        known, by = self.known, [self.positions.get(column, -1) for column in subjects.keyed_by]
        key = [at for at, column in enumerate(known.columns) if column.heading == self.choices.key]
        is_secret = any(column.kind == ColumnKind.IGNORED for column in subjects.keyed_by)
        chosen: list[object] = [self.base, self.choices.merge, key, is_secret]
        is_rekeyed = chosen != known.key_choices or (by != known.key_columns and bool(self._rechosen))
        known.key_choices, known.key_columns = chosen, by
        return is_rekeyed

    def _assign(self, natural: list[str], matched: dict[int, int], stated: set[str], is_rekeyed: bool) -> list[str]:
        known, lineage = self.known, self.lineage
        own, kept = set(known.terms), {}
        for new, old in matched.items():
            before, given = known.terms[old], natural[new]
            # A mended name may be what joins a row to its homonym in another table.
            joins = given in lineage.row_counts and given not in own and lineage.row_counts[before] <= 1
            if not (is_rekeyed or joins or given in stated):
                kept[new] = before
        taken = set(kept.values()) if is_rekeyed else own
        terms = []
        for new, given in enumerate(natural):
            if not (term := given if given in stated else kept.get(new)):
                alias = given if given in known.aliases and is_rekeyed else lineage.aliases.get(given, given)
                term = next(option for option in numbered(given, "/", alias) if option not in taken)
                taken.add(term)
            if new in matched and term != known.terms[matched[new]]:
                lineage.row_moves[known.terms[matched[new]]] = term, known
            elif term not in lineage.row_counts:
                lineage.new.add(term)
            terms.append(term)
        return terms

    def _remember_rows(self, terms: list[str], matched: dict[int, int], described: np.ndarray, rows: list[int]) -> None:
        known, present = self.known, set(terms)
        now = np.zeros((len(terms), known.rows.shape[1]), np.uint32)
        now[list(matched)] = known.rows[list(matched.values())]  # for the cells of the columns that are missing
        now[:, :FIRST_CELL] = described
        now[:, [FIRST_CELL + at for at in self.positions.values()]] = self.cells[rows]
        differs = (now[list(matched)] != known.rows[list(matched.values())]).any(axis=1)
        self.lineage.changed.update(terms[new] for new in np.array(list(matched), int)[differs].tolist())
        free = sorted(set(range(len(known.terms))) - set(matched.values()))
        absent = [row for row in free if known.terms[row] not in present]
        self.lineage.gone.update(known.terms[row] for row in absent if known.rows[row, IS_PRESENT])
        known.rows[absent, IS_PRESENT] = False
        known.terms, known.rows = terms + [known.terms[row] for row in absent], np.r_[now, known.rows[absent]]


def _changes_role(old: KnownColumn, column: Column) -> bool:
    """Whether a column would be stated with another predicate, as when longer notes pass for a description."""
    kinds = {old.kind, column.kind.value}
    is_read = kinds.isdisjoint({"", ColumnKind.IGNORED, ColumnKind.IRI})
    return is_read and len(kinds) > 1 and not STANDARD_KINDS.isdisjoint(kinds)


def _is_text(column: Column) -> bool:
    """Telephone numbers and coordinates are text enough."""
    sample = [cell for cell, _ in zip(column.known, range(SAMPLED_CELLS), strict=False)]
    return 2 * sum(len(cell) > 5 or not any(map(str.isdigit, cell)) for cell in sample) > len(sample)


def _is_rescaled(known: KnownColumn, unit: str, median: float | None) -> bool:
    """Whether the numbers have changed with the unit. A curator who corrects a wrong unit leaves them as they were."""
    if not (known.unit and unit and known.median and median) or known.unit == unit:
        return False
    if (expected := converted(Decimal(known.median), known.unit, unit)) is None:
        return False
    return abs(median - float(expected)) < abs(median - known.median)


def numbered(term: str, separator: str, first: str = "") -> Iterator[str]:
    """The terms to try, in turn, until one is free."""
    yield from (first or term, term)
    yield from (f"{term[:-1]}{separator}{number}>" for number in count(2))

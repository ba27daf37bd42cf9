"""From what a curator types for a property to terms. It is read as a spreadsheet's cell would be."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np
import rdflib
from pyoxigraph import Literal, NamedNode

from kxsite.collections.models import EditRefusedError
from kxsite.engine.formats.rdf_writer import literal
from kxsite.text import quoted
from rdfsearch.engine.edits.written import COLUMNS, KIND
from rdfsearch.engine.features.numbers import BRACKETED_UNIT, WITH_UNIT_PATTERN, number_in
from rdfsearch.engine.features.quantities import NUMERIC_SHARE
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.curation import CATEGORICAL, ORDER, UNIT, path_key
from rdfsearch.engine.graph.terms import datatype_of, is_literal, language_of, text_of, web_address
from rdfsearch.engine.parsers.shares import bracketed
from rdfsearch.engine.parsers.tables.amounts import amounts_in
from rdfsearch.engine.parsers.tables.cells import list_separators
from rdfsearch.engine.parsers.tables.choices import Choices, ColumnKind
from rdfsearch.engine.parsers.tables.columns import Column, decide
from rdfsearch.engine.parsers.tables.headings import measured, unit_named
from rdfsearch.engine.parsers.tables.measures import MeasureReader
from rdfsearch.engine.parsers.tables.values import ColumnValues, values_of
from rdfsearch.services.edits import input
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.input import plain

XSD = "http://www.w3.org/2001/XMLSchema#"
SAMPLE = 200  # of a property's commonest values, which show what kind it takes
MAX_CLAUSES = 8  # in one value
_NUMERIC = re.compile(r"decimal|double|float|\w*[iI]nteger|(unsigned)?(?i:int|long|short|byte)")
_WORDED = (ColumnKind.ONE_VALUE, ColumnKind.SEVERAL_VALUES, ColumnKind.MONTHS)
_EXAMPLES = {"gYear": "a year such as 1984", "date": "a date such as 1984-12-31"}


class Kind(StrEnum):
    WORDS = "words"
    YES_NO = "yes-no"
    NUMBER = "number"
    DATE = "date"
    PICTURE = "picture"
    TEXT = "text"  # a name, a description or an address, which is taken whole


@dataclass
class Reading:
    """What some cells say."""

    values: dict[str, dict[str, float]] = field(default_factory=dict)  # cell → a table's term → its share
    problems: dict[str, str] = field(default_factory=dict)

    def values_of(self, cell: str) -> dict[str, float]:
        """Nothing for a cell that says the value is not known."""
        if cell in self.problems:
            raise EditRefusedError(self.problems[cell])
        return self.values.get(cell, {})


def as_sheet(headings: list[str], cells: list[list[str]]) -> list[Column]:
    """Columns of cells, with the kinds that they would have in a spreadsheet."""
    given = enumerate(zip(headings, cells, strict=True))
    columns = [Column(f"{heading} {at}", column, heading) for at, (heading, column) in given]
    decide(columns, Choices(), separator="\t", as_format_1=False)
    return columns


def beside_names(heading: str, cells: list[str]) -> Column:
    """The same for one column, which alone would be taken for the names."""
    return as_sheet(["Name", heading], [[f"Row {at}" for at in range(len(cells))], cells])[1]


def numbers_in(column: Column, unit: str = "") -> ColumnValues:
    """Where nothing shows which mark is the decimal one, it is the point."""
    return _measures(column, Choices(units={column.heading: unit})).numbers(column)


class ValueReader:
    def __init__(self, draft: StatementDraft, predicate: str, like: str = "") -> None:
        """New values are of the kind of `like`, or else of the kind that the property mostly takes."""
        self.draft, self.working_copy, self.predicate = draft, draft.working_copy, predicate
        curation, key = self.working_copy.curation, path_key(predicate)
        self.known = input.values(self.working_copy, predicate)
        # A key's file may list states that no entity has yet.
        for state in (value for facet, value, _ in curation.of_features(ORDER) if facet == key):
            self.known.setdefault(self.working_copy.name(state), state)
        self.usual = list(self.known.values())[:SAMPLE]
        self.like = like or next(iter(self.usual), "")
        self._by_plain_name = {plain(name): term for name, term in reversed(self.known.items())}
        self._label = self.working_copy.own_name(predicate)
        self._chosen_kind = Kind.WORDS if curation.of_facet([key], CATEGORICAL) else curation.of_facet([key], KIND)
        features = self.working_copy.built and self.working_copy.built.features
        number = features.facet_by_key.get(key) if features else None
        self.facet = features.facets[number] if features and number is not None else None

    @classmethod
    def of_new_facet(cls, draft: StatementDraft, predicate: str, label: str, kind: Kind) -> "ValueReader":
        """For one that only the draft has."""
        reader = cls(draft, predicate)
        reader._label, reader._chosen_kind = label, kind
        return reader

    @cached_property
    def kind(self) -> Kind:
        rank = vocabulary.name_rank(self.predicate)
        if vocabulary.picture_rank(self.predicate) is not None:
            return Kind.PICTURE
        if (
            (rank is not None and rank < vocabulary.FIRST_ALTERNATIVE)
            or vocabulary.description_rank(self.predicate) is not None
            or input.takes_addresses(self.predicate)
        ):
            return Kind.TEXT
        if self._chosen_kind in list(Kind):
            return Kind(self._chosen_kind)
        if not self.like:
            return Kind.NUMBER if self._label and measured(self._label).unit else Kind.WORDS
        if not is_literal(self.like) or language_of(self.like):
            return Kind.WORDS
        amounts = [number_in(term) for term in self.usual if is_literal(term)]
        counting = sum(not np.isnan(number) and not is_year for number, is_year in amounts)
        datatype = datatype_of(self.like)
        if _NUMERIC.fullmatch(datatype) or self._suffix or counting >= NUMERIC_SHARE * len(self.usual) > 0:
            return Kind.NUMBER
        return {"boolean": Kind.YES_NO, "date": Kind.DATE, "dateTime": Kind.DATE}.get(datatype, Kind.WORDS)

    @cached_property
    def unit(self) -> str:
        chosen = self.working_copy.curation.of_facet(self.facet.keys if self.facet else [], UNIT)
        named = BRACKETED_UNIT.search(self._label)
        return chosen or (self.facet and self.facet.unit) or self._suffix or (named[1] if named else "")

    def read(self, cells: Collection[str]) -> Reading:
        """Cells are read together, since one may show what a comma means in another."""
        match self.kind:
            case Kind.NUMBER:
                return self._numbers(cells)
            case Kind.YES_NO:
                return self._answers(cells)
            case Kind.DATE:
                column = _column(cells, ColumnKind.DATE)
                return _reading(_measures(column, Choices()).dates(column), f"is not {_EXAMPLES['date']}")
            case Kind.PICTURE:
                return _reading(values_of(_column(cells, ColumnKind.PICTURE)), "is not the address of a picture")
            case Kind.TEXT:
                return Reading({cell: {literal(cell): 1.0} for cell in cells if cell})
        if not self.like and not self._chosen_kind and _are_ranges(cells):
            return self._numbers(cells)
        reading = self._words(cells, list(self.known)[:SAMPLE])
        reading.values |= {cell: values for cell in cells if (values := self._own_values(cell))}
        return reading

    def own_term(self, value: str, replacing: str = "") -> str:
        """One of a reading's values as the data has it, or would."""
        like = replacing or self.like
        if self.kind == Kind.PICTURE and is_literal(like) and (address := web_address(value)):
            return literal(address)
        if self.kind == Kind.NUMBER and like and not self.predicate.startswith(COLUMNS) and not self._suffix:
            return _literal_like(text_of(value), like if is_literal(like) else value)
        if self.kind not in (Kind.WORDS, Kind.TEXT):
            return value
        typed = text_of(value)
        existing = self.known.get(typed) or self._by_plain_name.get(plain(typed))
        if is_literal(like) or (not like and not input.takes_addresses(self.predicate)):
            # A correction may be of letter case alone, and keeps its language.
            is_reused = existing and not (replacing and is_literal(existing))
            return existing if existing and is_reused else _literal_like(typed, like or value)
        return existing or self._node(typed, like)

    @cached_property
    def _suffix(self) -> str:
        """The unit that follows the numbers, if the data writes them so."""
        written = [re.match(WITH_UNIT_PATTERN, text_of(term)) for term in self.usual if is_literal(term)]
        units = [match[3] for match in written if match and unit_named(match[3])]
        return units[0] if units and 2 * len(units) >= len(self.usual) else ""

    def _numbers(self, cells: Collection[str]) -> Reading:
        column = _column(cells, ColumnKind.NUMBER)
        found = numbers_in(column, self.unit)
        in_unit = f" in {self.unit}" if self.unit else ""
        reading = _reading(found, f"is not a number{in_unit}. Write one such as 12.5, or a range such as 10-14")
        for cell, amounts in column.amounts.items():
            if cell in found.misfits and cell in found.terms:  # a sheet keeps its text too, in a facet of its own
                advice = "Write a plain number, or a range such as 0-5"
                reading.problems[cell] = f"{quoted(cell)} says more than its number, which would be lost. {advice}."
            elif self.like and self._suffix and cell in found.terms:
                has_own_unit = re.match(WITH_UNIT_PATTERN, cell)
                texts = [cell] if has_own_unit else [f"{text_of(term)} {self.unit}" for term in found.terms[cell]]
                reading.values[cell] = dict.fromkeys(map(literal, texts), 1.0)
            elif not self.unit and any(amount.unit for amount in amounts):
                reading.problems[cell] = f"{quoted(cell)} has a unit, but the other numbers here have none."
        return reading

    def _answers(self, cells: Collection[str]) -> Reading:
        """A cell may have both answers, or say how often one is seen."""
        lists = self._words(cells, []).values
        parts = {cell: {text_of(term): share for term, share in lists.get(cell, {}).items()} for cell in cells}
        found = values_of(_column([*cells, *(part for each in parts.values() for part in each)], ColumnKind.YES_NO))
        reading = _reading(found, "is neither yes nor no")
        for cell in found.misfits.intersection(cells):
            if parts[cell] and parts[cell].keys() <= found.terms.keys():
                reading.values[cell] = {found.terms[part][0]: share for part, share in parts[cell].items()}
                del reading.problems[cell]
        return reading

    def _own_values(self, cell: str) -> dict[str, float]:
        """Nothing unless it lists only the data's values. Each is then one, whatever "or" or semicolon it has in it."""
        parts, found, start = cell.split(";"), {}, 0
        while start < len(parts):
            for end in range(min(len(parts), start + MAX_CLAUSES), start, -1):
                text = ";".join(parts[start:end]).strip()
                value, share = (text, 1.0) if plain(text) in self._by_plain_name else bracketed(text) or (text, 1.0)
                if share and plain(value) in self._by_plain_name:
                    found[literal(value)], start = share, end
                    break
            else:
                return {}
        return found

    def _words(self, cells: Collection[str], others: list[str]) -> Reading:
        column = beside_names(self._label or self.working_copy.name(self.predicate), [*cells, *others])
        if column.kind not in _WORDED:
            is_list = list_separators(column.label, column.known)
            column.kind = ColumnKind.SEVERAL_VALUES if is_list else ColumnKind.ONE_VALUE
        return _reading(values_of(column), "cannot be read")

    def _node(self, typed: str, like: str) -> str:
        if re.match(r"https?://", typed, re.IGNORECASE):
            try:
                return str(NamedNode(typed))
            except ValueError as error:
                raise EditRefusedError(f"{quoted(typed)} is not a valid web address.") from error
        if input.takes_addresses(self.predicate) and (not like or web_address(like)):
            name = quoted(self.working_copy.name(self.predicate))
            raise EditRefusedError(f"{name} takes a web address that starts with https://.")
        index = self.working_copy.index
        found = index.texts.called(typed).tolist()
        if len(found) > 1:
            raise EditRefusedError(
                f"{len(found):,} entities are called {quoted(typed)}. Give the one that you mean its own name."
            )
        return index.graph.terms[index.node(found[0])] if found else input.new_node(self.draft, "value", typed)


def _column(cells: Collection[str], kind: ColumnKind) -> Column:
    return Column("Value", list(cells), "Value", kind)


def _measures(column: Column, choices: Choices) -> MeasureReader:
    return MeasureReader([column], ",", choices)


def _are_ranges(cells: Collection[str]) -> bool:
    return all(len(found := amounts_in(cell)) == 2 and not found[1].unit for cell in cells)


def _reading(found: ColumnValues, fault: str) -> Reading:
    values = {
        cell: {term: found.shares.get(cell, {}).get(term, 1.0) for term in terms} for cell, terms in found.terms.items()
    }
    problems = {cell: f"{quoted(cell)} {fault}." for cell in found.misfits - values.keys()}
    if (doubt := found.ambiguity) and doubt.choice == "dates":
        undecided = (cell for cell, terms in found.terms.items() if terms == [literal(cell)])
        problems |= {
            cell: f"{quoted(cell)} could be either of two days. Write {_EXAMPLES['date']}." for cell in undecided
        }
    return Reading(values, problems)


def _literal_like(typed: str, like: str) -> str:
    if language := language_of(like):
        return str(Literal(typed, language=language.partition("--")[0]))
    datatype, kind = like[like.rindex('"') + 1 :][3:-1], datatype_of(like)
    if not datatype:
        return literal(typed)
    is_ill_typed = rdflib.Literal(typed, datatype=datatype).ill_typed
    if _NUMERIC.fullmatch(kind) and is_ill_typed:
        return _literal_like(typed, f'"0"^^<{XSD}decimal>') if kind != "decimal" else literal(typed)
    if is_ill_typed or (kind == "gYear" and not re.fullmatch(r"-?[0-9]{4,}", typed)):
        raise EditRefusedError(
            f"{quoted(typed)} does not fit here. Write {_EXAMPLES.get(kind, f'it like {text_of(like)}')}."
        )
    return str(Literal(typed, datatype=NamedNode(datatype)))

"""A column's cells as the objects of statements."""

import re
from dataclasses import dataclass, field

from pyoxigraph import NamedNode
from rdflib.namespace import XSD

from kxsite.engine.formats.rdf_writer import literal
from rdfsearch.engine.parsers import iris, shares
from rdfsearch.engine.parsers.tables import cells, months, pictures, states
from rdfsearch.engine.parsers.tables.choices import ColumnKind
from rdfsearch.engine.parsers.tables.columns import FLAG_SHARE, Column

_XSD = str(XSD)  # once, as rdflib takes microseconds to spell it and every cell needs it


@dataclass
class Ambiguity:
    """The first cell of a column that can be read in two ways."""

    choice: str  # the field of Choices that settles it, if any
    cell: str
    message: str
    is_guessed: bool


@dataclass
class ColumnValues:
    label: str
    terms: dict[str, list[str]]  # by cell
    unit: str = ""
    misfits: set[str] = field(default_factory=set)  # cells that say something else, or more, than their terms
    ambiguity: Ambiguity | None = None
    shares: dict[str, dict[str, float]] = field(default_factory=dict)  # by cell and term, where one is stated


def values_of(column: Column) -> ColumnValues:
    """For every kind but numbers and dates."""
    label, known = column.label, column.known
    match column.kind:
        case ColumnKind.IGNORED:
            return ColumnValues(label, {})
        case ColumnKind.YES_NO:
            answers = cells.answers(set(column.cells))
            terms = {cell: [typed(str(answer).lower(), "boolean")] for cell, answer in answers.items()}
            hedged = {cell: {terms[cell][0]: shares.WORDS["sometimes"]} for cell in terms if cells.is_hedged(cell)}
            return ColumnValues(label, terms, misfits=set(known) - set(terms), shares=hedged)
        case ColumnKind.MONTHS:
            names = list(map(literal, months.names_for(known)))
            spans = {cell: found for cell in known if (found := months.spans_in(cell, numerals=True))}
            terms = {cell: [names[month] for span in found for month in span] for cell, found in spans.items()}
            return ColumnValues(label, terms, misfits=set(known) - set(terms))
        case ColumnKind.PICTURE:
            terms = {cell: named for cell in known if (named := _pictures(cell))}
            return ColumnValues(label, terms, misfits=set(known) - set(terms))
        case ColumnKind.SEVERAL_VALUES:
            return _with_shares(label, _lists(column))
        case ColumnKind.OTHER_NAME:
            marks = cells.list_separators(label, known)
            return ColumnValues(label, {cell: list(map(literal, cells.items(cell, marks))) for cell in known})
        case ColumnKind.ONE_VALUE:
            return _with_shares(label, {cell: [cell] for cell in known})
        case ColumnKind.IDENTIFIER if column.amounts and not re.search(r"(?i)\b(id|code|identifier)\b", label):
            label += " (ID)"  # or its numbers would be offered as amounts
    return ColumnValues(label, {cell: [literal(cell)] for cell in known})


def typed(lexical: str, datatype: str) -> str:
    return f'"{lexical}"^^<{_XSD}{datatype}>'


def node(iri: str) -> str | None:
    try:
        return str(NamedNode(iris.encoded(iri)))
    except ValueError:
        return None


def _lists(column: Column) -> dict[str, list[str]]:
    """By cell. Who parts values with semicolons has said where one ends, so an "or" among them needs a precedent."""
    known = column.known
    if column.share(states.codes_in) >= FLAG_SHARE:
        return {cell: states.codes_in(cell) or [cell] for cell in known}
    marks = cells.list_separators(column.label, known)
    if not marks and not states.alternatives(known):
        marks = cells.forced_separators(known)
    lists = {cell: cells.items(cell, marks) for cell in known}
    joined = states.alternatives((item for items in lists.values() for item in items), need_precedent=";" in marks)
    if cells.names_one_thing(column.label):
        return lists
    return {cell: [state for item in items for state in joined.get(item, [item])] for cell, items in lists.items()}


def _with_shares(label: str, items: dict[str, list[str]]) -> ColumnValues:
    """A value that is seen in 0% of cases is not one of the cell's."""
    stated = cells.with_shares({item for parts in items.values() for item in parts})
    values = ColumnValues(label, {})
    for cell, parts in items.items():
        read = [stated.get(item, (item, 1.0)) for item in parts]
        values.terms[cell] = [literal(value) for value, share in read if share]
        if stated:
            values.shares[cell] = {literal(value): share for value, share in read if 0 < share < 1}
    return values


def _pictures(cell: str) -> list[str]:
    """A web address is a link, and a file's name is text."""
    terms = (node(name) if pictures.ADDRESS.fullmatch(name) else literal(name) for name in pictures.named_in(cell))
    return list(filter(None, terms))

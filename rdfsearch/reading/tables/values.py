"""A column's cells as the objects of statements."""

import re
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

from pyoxigraph import Literal, NamedNode

from rdfsearch.reading import iris
from rdfsearch.reading.tables import cells, headings
from rdfsearch.reading.tables.amounts import Amount, converted, decimal_shown, is_qualified
from rdfsearch.reading.tables.choices import Choices, Kind
from rdfsearch.reading.tables.columns import Column
from rdfsearch.reading.tables.dates import order_shown, serial_date

_XSD = "http://www.w3.org/2001/XMLSchema#"
_NOT_RECORDED = (-999, -9999)
# What the programs that part cells so take for granted. A workbook has no separator, and its numbers have a point.
_USUAL_DECIMALS = {("", "."): "point", (",", "."): "point", (",", ","): "point", (";", ","): "comma"}


@dataclass
class Doubt:
    """The first cell of a column that can be read in two ways."""

    choice: str  # the field of Choices that settles it, if any
    cell: str
    message: str
    is_guessed: bool


@dataclass
class Values:
    label: str
    terms: dict[str, list[str]]  # by cell
    unit: str = ""
    misfits: set[str] = field(default_factory=set)  # cells that say something else, or more, than their terms
    doubt: Doubt | None = None


class ValueReader:
    """Reads one table's columns, each of which may settle what is ambiguous in another."""

    def __init__(self, columns: list[Column], separator: str, choices: Choices) -> None:
        self.separator, self.choices = separator, choices
        self.decimal = decimal_shown(a for c in columns if c.kind == Kind.NUMBER for a in _all_amounts(c))
        self.order = order_shown([date for c in columns if c.kind == Kind.DATE for date in c.dates.values()])

    def read(self, column: Column) -> Values:
        match column.kind:
            case Kind.NUMBER:
                return self._numbers(column)
            case Kind.DATE:
                return self._dates(column)
            case Kind.YES_NO:
                found = cells.answers(set(column.cells))
                terms = {cell: [_typed(str(answer).lower(), "boolean")] for cell, answer in found.items()}
                return Values(column.label, terms, misfits=set(column.known) - set(found))
            case Kind.PICTURE:
                terms = {cell: links for cell in column.known if (links := _links(cell))}
                return Values(column.label, terms, misfits=set(column.known) - set(terms))
            case Kind.SEVERAL_VALUES | Kind.OTHER_NAME:
                marks = cells.list_separators(column.label, column.known)
                if column.kind == Kind.SEVERAL_VALUES:
                    marks = marks or cells.forced_separators(column.known)
                return Values(column.label, {cell: list(map(text, cells.items(cell, marks))) for cell in column.known})
            case Kind.IGNORED:
                return Values(column.label, {})
        label = column.label
        if column.kind == Kind.IDENTIFIER and column.amounts and not re.search(r"(?i)\b(id|code|identifier)\b", label):
            label += " (ID)"  # or its numbers would be offered as amounts
        return Values(label, {cell: [text(cell)] for cell in column.known})

    def _numbers(self, column: Column) -> Values:
        label, unit = headings.measured(column.label)
        written = Counter(
            a.unit for cell, found in column.amounts.items() for a in found * column.known[cell] if a.unit
        )
        chosen = self.choices.units.get(column.heading, "")
        unit = (
            headings.unit_named(chosen) or chosen or unit or max(sorted(written), key=written.__getitem__, default="")
        )
        decimal, doubt = self._decimal(column)
        is_unsigned = all(a.value(decimal) in _NOT_RECORDED for a in _all_amounts(column) if a.digits[0] == "-")
        values = Values(label, {}, unit, set(column.known) - set(column.amounts), doubt)
        for cell, found in column.amounts.items():
            numbers = [converted(amount.value(decimal), amount.unit, unit) for amount in found]
            if None in numbers or is_qualified(cell):
                values.misfits.add(cell)
            if None not in numbers and (decimal or not any(amount.is_ambiguous for amount in found)):
                values.terms[cell] = [
                    _number(n) for n in numbers if n is not None and not (is_unsigned and n < 0 and n in _NOT_RECORDED)
                ]
        return values

    def _decimal(self, column: Column) -> tuple[str, Doubt | None]:
        doubtful = ((cell, a) for cell, found in column.amounts.items() for a in found if a.is_ambiguous)
        cell, amount = next(doubtful, ("", None))
        if amount is None or self.choices.decimal:
            return self.choices.decimal or "point", None
        mark = amount.digits[-4]
        if shown := (
            "point" if (self.separator, mark) == ("", ".") else decimal_shown(_all_amounts(column)) or self.decimal
        ):
            return shown, None
        usual = _USUAL_DECIMALS.get((self.separator, mark), "")
        if usual and mark == ".":
            return usual, None
        point, comma = (f"{amount.value(decimal).normalize():f}" for decimal in ("point", "comma"))
        outcome = f"was read as {point if usual == 'point' else comma}" if usual else "was left out, with those like it"
        message = f"could be {point} (--decimal point) or {comma} (--decimal comma), and {outcome}"
        return usual, Doubt("decimal", cell, message, bool(usual))

    def _dates(self, column: Column) -> Values:
        order = self.choices.dates or order_shown(list(column.dates.values())) or self.order
        values = Values(column.label, {})
        for cell in column.known:
            date = column.dates.get(cell)
            if date is None and (iso := serial_date(cell)):
                values.terms[cell] = [_typed(iso, "date")]
                values.doubt = values.doubt or Doubt("", cell, f"was read as a spreadsheet's number for {iso}", True)
            elif date is None:
                if re.fullmatch(r"\d{4}", cell):
                    values.terms[cell] = [_typed(cell, "gYear")]
                else:
                    values.misfits.add(cell)
            elif date.is_ambiguous and not order:
                message = (
                    f"could be {date.dmy} (--dates dmy) or {date.mdy} (--dates mdy), and stays text, with those like it"
                )
                values.doubt = (
                    values.doubt if values.doubt and values.doubt.choice else Doubt("dates", cell, message, False)
                )
                values.terms[cell] = [text(cell)]
            else:
                iso = date.value(order)
                values.terms[cell] = [_typed(iso, "dateTime" if "T" in iso else "date")]
                if date.lacks_century and not values.doubt:
                    values.doubt = Doubt("", cell, f"has no century, and was read as {iso}; write years in full", True)
        return values


def text(cell: str) -> str:
    return str(Literal(cell))


def node(iri: str) -> str | None:
    try:
        return str(NamedNode(iris.encoded(iri)))
    except ValueError:
        return None


def _links(cell: str) -> list[str]:
    addresses = re.split(r"[;,|\s](?=https?://)", cell)
    return [
        link for address in addresses if re.match("(?i)https?://", address) and (link := node(address.rstrip(";,| ")))
    ]


def _all_amounts(column: Column) -> list[Amount]:
    return [amount for found in column.amounts.values() for amount in found]


def _number(number: Decimal) -> str:
    digits = f"{number.normalize() + 0:f}"  # adding turns -0 into 0
    return _typed(digits, "decimal" if "." in digits else "integer")


def _typed(lexical: str, datatype: str) -> str:
    return f'"{lexical}"^^<{_XSD}{datatype}>'

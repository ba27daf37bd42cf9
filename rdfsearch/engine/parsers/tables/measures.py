"""Columns of numbers and of dates, whose cells may need the rest of the table to be understood."""

import re
from collections import Counter
from decimal import Decimal

from kxsite.engine.formats.rdf_writer import literal
from rdfsearch.engine.parsers.tables import headings
from rdfsearch.engine.parsers.tables.amounts import Amount, converted, decimal_shown, is_qualified
from rdfsearch.engine.parsers.tables.choices import Choices, ColumnKind
from rdfsearch.engine.parsers.tables.columns import Column
from rdfsearch.engine.parsers.tables.dates import order_shown, serial_date
from rdfsearch.engine.parsers.tables.values import Ambiguity, ColumnValues, typed

_NOT_RECORDED = (-999, -9999)
# By the separator of cells and the mark in a number: what the programs that save such files mean by it.
_USUAL_DECIMALS = {(",", "."): "point", (",", ","): "point", (";", ","): "comma"}


class MeasureReader:
    def __init__(self, columns: list[Column], separator: str, choices: Choices) -> None:
        self.separator, self.choices = separator, choices
        self.decimal = decimal_shown(a for c in columns if c.kind == ColumnKind.NUMBER for a in _all_amounts(c))
        self.order = order_shown([date for c in columns if c.kind == ColumnKind.DATE for date in c.dates.values()])

    def numbers(self, column: Column) -> ColumnValues:
        label, unit = headings.measured(column.label)
        chosen = self.choices.units.get(column.heading, "")
        unit = headings.unit_named(chosen) or chosen or unit or _commonest_unit(column)
        decimal, ambiguity = self._decimal(column)
        negatives = {amount.value(decimal) for amount in _all_amounts(column) if amount.digits[0] == "-"}
        unknowns = negatives if negatives.issubset(_NOT_RECORDED) else set()
        values = ColumnValues(label, {}, unit, set(column.known) - set(column.amounts), ambiguity)
        for cell, amounts in column.amounts.items():
            found = [converted(amount.value(decimal), amount.unit, unit) for amount in amounts]
            numbers = [number for number in found if number is not None]
            if numbers != found or is_qualified(cell):
                values.misfits.add(cell)
            if numbers == found and (decimal or not any(amount.is_ambiguous for amount in amounts)):
                values.terms[cell] = [number_term(number) for number in numbers if number not in unknowns]
        return values

    def dates(self, column: Column) -> ColumnValues:
        order = self.choices.dates or order_shown(list(column.dates.values())) or self.order
        values, ambiguities = ColumnValues(column.label, {}), []
        for cell in column.known:
            date = column.dates.get(cell)
            if date and date.is_ambiguous and not order:
                values.terms[cell] = [literal(cell)]
                message = f"could be {date.dmy} (--dates dmy) or {date.mdy} (--dates mdy), so such dates stay text"
                ambiguities.append(Ambiguity("dates", cell, message, False))
            elif date:
                iso = date.value(order)
                values.terms[cell] = [typed(iso, "dateTime" if "T" in iso else "date")]
                if date.lacks_century:
                    ambiguities.append(
                        Ambiguity("", cell, f"has no century, and was read as {iso}; write years in full", True)
                    )
            elif iso := serial_date(cell):
                values.terms[cell] = [typed(iso, "date")]
                ambiguities.append(Ambiguity("", cell, f"was read as a spreadsheet's number for {iso}", True))
            elif re.fullmatch("[0-9]{4}", cell):
                values.terms[cell] = [typed(cell, "gYear")]
            else:
                values.misfits.add(cell)
        values.ambiguity = min(ambiguities, key=lambda ambiguity: ambiguity.is_guessed, default=None)
        return values

    def _decimal(self, column: Column) -> tuple[str, Ambiguity | None]:
        """The mark of the column's ambiguous numbers, or nothing if they must wait for a choice."""
        ambiguous = ((cell, a) for cell, amounts in column.amounts.items() for a in amounts if a.is_ambiguous)
        cell, amount = next(ambiguous, ("", None))
        if amount is None:
            return "point", None
        if settled := self.choices.decimal or decimal_shown(_all_amounts(column)) or self.decimal:
            return settled, None
        mark = amount.digits[-4]
        usual = _USUAL_DECIMALS.get((self.separator, mark), "")
        if usual and mark == ".":
            return usual, None
        readings = {decimal: f"{amount.value(decimal).normalize():f}" for decimal in ("point", "comma")}
        outcome = f"and was read as {readings[usual]}" if usual else "so such numbers were left out"
        message = f"could be {readings['point']} (--decimal point) or {readings['comma']} (--decimal comma), {outcome}"
        return usual, Ambiguity("decimal", cell, message, bool(usual))


def _all_amounts(column: Column) -> list[Amount]:
    return [amount for amounts in column.amounts.values() for amount in amounts]


def _commonest_unit(column: Column) -> str:
    uses: Counter[str] = Counter()
    for cell, amounts in column.amounts.items():
        if unit := amounts[-1].unit:
            uses[unit] += column.known[cell]
    return max(sorted(uses), key=uses.__getitem__, default="")


def number_term(number: Decimal) -> str:
    digits = f"{number.normalize() + 0:f}"  # adding turns -0 into 0
    return typed(digits, "decimal" if "." in digits else "integer")

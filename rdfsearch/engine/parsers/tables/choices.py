"""The ways to read a column, and what a curator may decide about a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

EVERY_TABLE = "*"
DECIMALS = {
    "point": "Decimal point: 1,234.5",
    "comma": "Decimal comma: 1.234,5",
}
DATE_ORDERS = {"dmy": "Day first: 31/12/2024", "mdy": "Month first: 12/31/2024"}
LAYOUTS = {
    "rows": "A row for each thing",
    "columns": "A column for each thing",
    "long": "A row for each value: thing, trait, value",
}
RANGES = {"joined": "As one range", "apart": "As two columns"}
COMMAS = {"states": "Two states: 1 or 3", "decimal": "One number: 1.3"}
# The fields of Choices that settle what a table leaves in doubt, with the words for their options.
OPTIONS = {"layout": LAYOUTS, "ranges": RANGES, "commas": COMMAS, "decimal": DECIMALS, "dates": DATE_ORDERS}

# A table's title, or EVERY_TABLE → the fields of Choices that were set.
ColumnOverrides = Mapping[str, Mapping[str, Any]]


class Layout(StrEnum):
    ROWS = "rows"
    COLUMNS = "columns"
    LONG = "long"


class ColumnKind(StrEnum):
    NAME = "name"
    OTHER_NAME = "other-name"
    DESCRIPTION = "description"
    PICTURE = "picture"
    PICTURE_CREDIT = "picture-credit"
    PICTURE_LICENCE = "picture-licence"
    IDENTIFIER = "identifier"
    IRI = "iri"
    NUMBER = "number"
    DATE = "date"
    MONTHS = "months"
    YES_NO = "yes-no"
    ONE_VALUE = "one-value"
    SEVERAL_VALUES = "several-values"
    IGNORED = "ignored"


@dataclass(frozen=True)
class Choices:
    """Whatever is empty is worked out from the table."""

    decimal: str = ""  # a key of DECIMALS
    dates: str = ""  # a key of DATE_ORDERS
    kinds: Mapping[str, str] = field(default_factory=dict)  # by heading
    units: Mapping[str, str] = field(default_factory=dict)
    key: str = ""  # the heading of the column that tells the things apart
    merge: bool = False  # whether rows with one key are one thing
    wanted: bool | None = None  # whether the table is read at all
    layout: str = ""  # a key of LAYOUTS
    ranges: str = ""  # a key of RANGES, for columns of minima and maxima
    commas: str = ""  # a key of COMMAS

    def kind_of(self, heading: str) -> ColumnKind | None:
        return next(
            (
                ColumnKind(kind)
                for name, kind in reversed(dict(self.kinds).items())
                if name.casefold() == heading.casefold()
            ),
            None,
        )

    def renamed(self, headings: Mapping[str, str]) -> "Choices":
        """For a version whose columns have other headings."""
        new = {old.casefold(): heading for old, heading in headings.items() if old != heading}
        kinds, units = ({new.get(h.casefold(), h): value for h, value in by.items()} for by in (self.kinds, self.units))
        return replace(self, kinds=kinds, units=units, key=new.get(self.key.casefold(), self.key))

    @classmethod
    def of(cls, overrides: ColumnOverrides, title: str) -> "Choices":
        return cls(**{**overrides.get(EVERY_TABLE, {}), **overrides.get(title, {})})

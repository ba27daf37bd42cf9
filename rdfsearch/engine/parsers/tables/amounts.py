"""Numbers as people type them in cells, in any locale: 1 234,5 or 10-14 mm or about $3."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from kxsite.engine.formats.csv_writer import Verbatim
from kxsite.engine.text import units
from rdfsearch.engine.parsers.tables.headings import CURRENCY, unit_named

_MAX_LENGTH = 200
_NUMBER = (
    r"[-+]?(?:[1-9]\d{0,2}(?:[ '’]\d{3})+(?:[.,]\d+)?|[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?(?!\d)"
    r"|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?(?!\d)|\d+(?:[.,]\d+)?|[.,]\d+)(?:[eE][-+]?\d{1,2})?"
)
_UNIT = rf"(?:[^\W\d_]|[°%])+[23]?(?:/[^\W\d_]+)?|{CURRENCY}"
_PLAIN = re.compile(_NUMBER)
_AMOUNT = re.compile(
    r"(?:(?i:ca?\.?|circa|approx\.?|about|around|up to|[~≈<>≤≥]=?) ?)?"
    rf"(?:(?P<money>{CURRENCY}) ?)?(?P<low>{_NUMBER})"
    rf"(?: ?(?P<low_unit>{_UNIT})??(?: ?(?:[-–—]|\.\.) ?| (?:to|or|bis|oder|à|a|ou) )"
    rf"(?:{CURRENCY})?(?P<high>{_NUMBER}))?"
    rf"(?: ?(?:±|\+/-) ?[\d.,]+)?\+?(?: ?(?P<unit>{_UNIT})\.?)?(?: or (?:more|less|fewer))?"
    r"(?: ?[*†‡?]+| ?\[\w\])?"
)
_FRACTION = re.compile(r"(?<![\d/.,])(?:(\d{1,6}) ([1-9]\d?)/(2|4|8|16|32)\b|(\d{0,6}) ?([¼½¾]))")
_FEET_AND_INCHES = re.compile(r"(\d{1,3}) ?(?:['′]|ft) ?(\d{1,2}) ?(?:[\"″]|in)")
_ASIDE = re.compile(r" ?\([^()]*\)|,-(?!\d)")  # as in "12 cm (4.7 in)", a flora's "(8-)10-14(-16)" and "12,- €"
# 3A, 18th, 1990s, 5 pm and 2021-03 are no amounts, though pint knows a unit for each ending.
_LABEL = re.compile(r"\d(?:[A-KM-UX-Za-fi-kn-rt-z]|st|nd|rd|th| ?[ap]m)$|^\d{3}0s$|^\d{4}-\d\d$")
_QUALIFIED = re.compile(r"(?i)[<>≤≥(]|up to|\d\+(?!/)| or [mlf]")
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
# To pint, "Mm" is a megametre and "ML" a megalitre. Who types them in a cell has slipped on the shift key.
_SMALL_UNITS = frozenset("mm cm dm km mg g kg ml".split())
_SHORT_FORMS = {
    **dict.fromkeys(("gr", "grs", "gm", "gms", "grm"), "g"),
    **dict.fromkeys(("mtr", "mtrs", "mts"), "m"),
    **dict.fromkeys(("lt", "ltr", "ltrs"), "l"),
    **dict.fromkeys(("mo", "mos", "mth", "mths"), "month"),
    **dict.fromkeys(("wk", "wks"), "week"),
    "mcg": "µg",
    "μ": "µm",
}
_MARKS = {".": "point", ",": "comma"}


class Amount(NamedTuple):
    digits: str  # as they were written
    unit: str = ""
    is_stored: bool = False  # as a number, by a workbook: it has a point, whatever mark its author types

    @property
    def is_ambiguous(self) -> bool:
        return not self.is_stored and _AMBIGUOUS.fullmatch(self.digits) is not None

    def value(self, decimal: str) -> Decimal:
        """`decimal` matters only if the amount is ambiguous."""
        is_comma = (decimal if self.is_ambiguous else _decimal_shown(self.digits)) == "comma"
        bare = re.sub(r"[ '’.]" if is_comma else r"[ '’,]", "", self.digits)
        return Decimal(bare.replace(",", "."))


def amounts_in(cell: str) -> list[Amount]:
    """A cell's numbers, with both ends of a range; none if it holds anything else."""
    if len(cell) > _MAX_LENGTH:
        return []
    if isinstance(cell, Verbatim):
        return [amount._replace(is_stored=True) for amount in amounts_in(str(cell))]
    if _PLAIN.fullmatch(cell):
        return [Amount(cell)]
    cell = unicodedata.normalize("NFKC", _FRACTION.sub(_decimal_fraction, cell)).replace("−", "-")
    cell = _ASIDE.sub("", cell[1:-1] if cell.startswith("[") and cell.endswith("]") else cell)
    cell = _FEET_AND_INCHES.sub(lambda found: f"{12 * int(found[1]) + int(found[2])} in", cell)
    parts = [_amounts(part.strip()) for part in re.split(r"[;|\n]|, ", cell) if part.strip()]
    return [amount for part in parts for amount in part] if all(parts) else []


def is_qualified(cell: str) -> bool:
    """Whether a cell says more than its numbers do, as "<5" does."""
    return _QUALIFIED.search(cell) is not None


def decimal_shown(amounts: Iterable[Amount]) -> str:
    """The decimal mark that some of the amounts can only have been written with, if they agree."""
    telling = (amount for amount in amounts if not (amount.is_ambiguous or amount.is_stored))
    shown = {_decimal_shown(amount.digits) for amount in telling} - {""}
    return shown.pop() if len(shown) == 1 else ""


def converted(number: Decimal, unit: str, target: str) -> Decimal | None:
    if unit in ("", target) or (unit in _SMALL_UNITS and unit == target.lower()):
        return number
    rule = units.conversion(unit, target)
    return Decimal(f"{float(number) * rule[0] + rule[1]:.10g}") if rule else None


def _amounts(text: str) -> list[Amount]:
    if not (found := _AMOUNT.fullmatch(text)):
        return []
    written = found["unit"] or found["money"] or ""
    ends = [(found["low"], found["low_unit"] or written), (found["high"], written)]
    if _LABEL.search(text) or any(unit and not _unit_typed(unit) for _, unit in ends):
        return []
    amounts = [Amount(digits, unit and _unit_typed(unit)) for digits, unit in ends if digits]
    low, high = amounts[0], amounts[-1]
    is_score = low.unit == high.unit and all(low.value(mark) > high.value(mark) >= 0 for mark in _MARKS.values())
    return [] if is_score else amounts


def _unit_typed(text: str) -> str:
    lower = text.lower()
    return unit_named(lower if lower in _SMALL_UNITS else _SHORT_FORMS.get(lower, text))


def _decimal_fraction(found: re.Match[str]) -> str:
    if found[5]:
        return f"{int(found[4] or 0) + ('¼½¾'.index(found[5]) + 1) / 4:.5f}"
    return f"{int(found[1]) + int(found[2]) / int(found[3]):.5f}"


def _decimal_shown(digits: str) -> str:
    marks = re.findall("[.,]", digits)
    if not marks:
        return ""
    if marks.count(marks[-1]) > 1:  # it groups the thousands
        return _MARKS["," if marks[-1] == "." else "."]
    return _MARKS[marks[-1]]

"""Write CSV that a spreadsheet opens as it was meant: text stays text, and numbers stay numbers."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

MEDIA_TYPE = "text/csv; charset=utf-8"
ROWS_PER_CHUNK = 500

# Where the list separator is not a comma, a spreadsheet starts cells and rows inside ours. A negative number is safe.
_INNER_START = r'([;\t\r\n][ "]*+)'
_INNER_FORMULA = r"(?='*(?:[=+@]|-(?!\d+(?:\.\d+)?(?:;|\Z))))"
_TO_GUARD = re.compile(_INNER_START + _INNER_FORMULA)
_GUARDED = re.compile(f"{_INNER_START}'{_INNER_FORMULA}")
_LEADING_FORMULA = re.compile(r"""\s|"*\s*[=+@'#-]""")
_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    "|nov(?:ember)?|dec(?:ember)?"
)
# Figures with nothing but signs, months, "am" or an exponent between them.
_VALUE = re.compile(rf"true|false|(?=.*\d)(?:\W|\d|{_MONTH}|(?<=[\d ])(?:[ap]m?|[etz]))*+", re.IGNORECASE | re.DOTALL)


class Verbatim(str):
    """A number, date or truth value that the spreadsheet should read as one."""

    __slots__ = ()

    @classmethod
    def number(cls, value: float) -> "Verbatim":
        """To the 15 digits that a spreadsheet keeps, which also hides the rounding of a converted unit."""
        if value.is_integer() and abs(value) < 2**53:
            return cls(int(value))
        if "e" not in (text := f"{value:.15g}"):
            return cls(text)
        return cls(np.format_float_positional(value, precision=15, fractional=False, trim="-"))


def csv_chunks(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Every cell is guarded as text, unless it is Verbatim."""
    yield "\ufeff"  # without it, Excel reads UTF-8 as the local code page
    rows = iter(rows)
    while chunk := list(islice(rows, ROWS_PER_CHUNK)):
        lines = io.StringIO()
        guarded = ([cell if not cell or isinstance(cell, Verbatim) else as_text(cell) for cell in row] for row in chunk)
        csv.writer(lines).writerows(guarded)
        yield lines.getvalue()


def as_text(text: str) -> str:
    """An apostrophe goes before whatever a spreadsheet might run as a formula, or turn into a number or a date."""
    return "'" * _is_interpreted(text) + _TO_GUARD.sub(r"\1'", text)


def unguarded(cell: str) -> str:
    """The text that `as_text` was given. An apostrophe that guards nothing, as in "'tis", stays."""
    text = _GUARDED.sub(r"\1", cell)
    return text[1:] if text.startswith("'") and _is_interpreted(text[1:]) else text


def _is_interpreted(text: str) -> bool:
    plain = unicodedata.normalize("NFKC", text)  # East Asian versions of Excel take a full-width "=" for "="
    return bool(_LEADING_FORMULA.match(plain) or _VALUE.fullmatch(plain))

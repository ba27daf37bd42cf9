"""Dates as people type them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from rdfsearch.engine.parsers.tables.months import ENGLISH_NAMES

_MONTHS = [name.lower() for name in ENGLISH_NAMES]
_DATE = re.compile(
    r"(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?P<a>\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?P<mark>[-/. ]) ?(?P<b>\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ] ?"
    r"(?P<c>\d{1,4})(?:(?:T|,? )(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r"(?: ?(?P<half>[ap])m)?(?P<zone>Z|[-+]\d\d:\d\d)?)?"
)


class Written(NamedTuple):
    """What a cell means with the day first and with the month first, in ISO 8601, or nothing."""

    dmy: str
    mdy: str
    lacks_century: bool

    @property
    def is_ambiguous(self) -> bool:
        return bool(self.dmy and self.mdy) and self.dmy != self.mdy

    def value(self, order: str) -> str:
        return (self.mdy or self.dmy) if order == "mdy" else (self.dmy or self.mdy)


def date_in(cell: str) -> Written | None:
    if not (found := _DATE.fullmatch(unicodedata.normalize("NFKC", cell))):
        return None
    a, b, c = found["a"], found["b"], found["c"]
    if a.isdigit() and len(a) == 4:
        year, orders = a, [(c, b)] * 2
    elif len(c) not in (2, 4) or (found["mark"] in ". " and len(c) == 2 and not len(a + b) >= 4):  # 1.2.10 is a version
        return None
    elif a.isalpha():
        year, orders = c, [(b, a)] * 2
    elif b.isalpha():
        year, orders = c, [(a, b)] * 2
    else:
        year, orders = c, [(a, b), ("", "") if found["mark"] == "." and int(b) <= 12 else (b, a)]
    dmy, mdy = (_iso(year, month, day, found) for day, month in orders)
    return Written(dmy, mdy, len(year) == 2) if dmy or mdy else None


def serial_date(cell: str) -> str:
    """A date that lost its format is a count of days. Those of 1927 to 2064 cannot be taken for years."""
    is_serial = re.fullmatch(r"[1-5]\d{4}(\.\d+)?", cell)
    return str(date(1899, 12, 30) + timedelta(int(cell[:5]))) if is_serial else ""


def order_shown(dates: list[Written]) -> str:
    """The order that some of the dates can only have been written in, if they agree."""
    shown = {"dmy" if written.dmy else "mdy" for written in dates if not (written.dmy and written.mdy)}
    return shown.pop() if len(shown) == 1 else ""


def _iso(year: str, month: str, day: str, found: re.Match[str]) -> str:
    if month.isalpha():
        month = next((str(number) for number, name in enumerate(_MONTHS, 1) if name.startswith(month.lower())), "")
    with suppress(ValueError):
        hour = int(found["hour"] or 0)
        if found["half"]:
            hour = hour % 12 + 12 * (found["half"].lower() == "p")
        clock = time(hour, int(found["minute"] or 0), int(found["second"] or 0))
        when = date(datetime.strptime(year, "%y").year if len(year) == 2 else int(year), int(month), int(day))
        return f"{when}T{clock}{(found['zone'] or '').upper()}" if clock != time() else str(when)
    return ""

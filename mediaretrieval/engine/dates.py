"""When a photo was taken or a page was published, as ISO 8601 text: 2012, 2012-06 or 2012-06-03.

Text sorts rightly, and can say no more than is known.
"""

import calendar
import re
from datetime import datetime

from dateutil import parser

_MAX_LENGTH = 60
_FIRST_YEAR = 1000  # programs write the year 0 or 1 for a date that was never set
_YEAR_FIRST = re.compile(r"(\d{4})[-/:.](\d\d?)[-/:.](\d\d?)(?!\d)")


def iso_date(written: str) -> str:
    """Empty if the text is no date, lacks a year, or is as unclear as 3/4/2012. A time and its zone are ignored."""
    written = written.strip()[:_MAX_LENGTH]
    year_first = _YEAR_FIRST.match(written)
    if year_first:
        written = "-".join(year_first.groups())
    swaps = not year_first and not written[:4].isdecimal()
    try:
        # What the text leaves open is what differs between two readings.
        one = parser.parse(written, default=datetime(2000, 1, 1), ignoretz=True)
        other = parser.parse(written, default=datetime(2004, 3, 2), ignoretz=True, dayfirst=swaps)
    except (ValueError, ArithmeticError):
        return ""
    is_swapped = one.month != other.month and (one.month, one.day) == (other.day, other.month)
    if one.year != other.year or one.year < _FIRST_YEAR or is_swapped:
        return ""
    length = 4 if one.month != other.month else 7 if one.day != other.day else 10
    return one.date().isoformat()[:length]


def worded(date: str) -> str:
    """2012-06-03 reads "3 June 2012"."""
    year, month, day = [*date.split("-"), "", ""][:3]
    return " ".join(filter(None, [day.lstrip("0"), month and calendar.month_name[int(month)], year]))

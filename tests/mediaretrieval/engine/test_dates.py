from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mediaretrieval.engine.dates import iso_date, worded


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2012-06-03T23:30:00-08:00", "2012-06-03"),
        ("2012:06:03 10:00:00", "2012-06-03"),
        ("2012/6/3", "2012-06-03"),
        ("20120603", "2012-06-03"),
        ("Sun, 03 Jun 2012 10:00:00 GMT", "2012-06-03"),
        ("23.06.2012", "2012-06-23"),
        ("6/6/2012", "2012-06-06"),
        ("March 2012", "2012-03"),
        ("2012-01", "2012-01"),
        ("1932", "1932"),
        *((unclear, "") for unclear in ("3/4/2012", "3 June", "0000:00:00 00:00:00", "0001-01-01", "2012-02-30", "")),
    ],
)
def test_a_date_says_no_more_than_was_written(written, expected):
    assert iso_date(written) == expected


@settings(derandomize=True, max_examples=200)
@given(st.dates(date(1000, 1, 1)), st.sampled_from([4, 7, 10]))
def test_a_worded_date_reads_back(day, length):
    known = day.isoformat()[:length]
    assert iso_date(worded(known)) == iso_date(known) == known


@settings(derandomize=True, max_examples=300)
@given(st.text("0123456789-/:. TZ+JunMayinfe²", max_size=30))
def test_any_text_gives_a_date_or_nothing(written):
    assert iso_date(iso_date(written)) == iso_date(written)

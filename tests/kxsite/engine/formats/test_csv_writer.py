import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kxsite.engine.formats.csv_writer import Verbatim, as_text, csv_chunks, unguarded

AWKWARD = st.text(st.sampled_from("=+-@'\";,\t\r\n 1.aé＝"), max_size=8)
FORMULAS = ["=A1", "-1", "@A1", " =A1", "＝A1", "+44 20", "#N/A", "'s"]
VALUES = ["007", "1-2", "true", "MARCH1", "3 May 2020", "1e5", "12:30 pm", "50%", "$5", "(5)"]


@pytest.mark.parametrize("text", FORMULAS + VALUES)
def test_what_a_spreadsheet_would_interpret_is_marked_as_text(text):
    assert as_text(text) == f"'{text}"


@pytest.mark.parametrize("text", ["Wren", "2008_0001.jpg", "© BBC", "3 dogs", "A4", "May", "(untitled)", "a; -3", ""])
def test_other_text_is_left_alone(text):
    assert as_text(text) == text


@pytest.mark.parametrize("text", ["a;=A1", "a\t=A1", "a\n=A1", "a; +A1", "a; -A1"])
def test_no_formula_appears_where_a_spreadsheet_splits_on_another_separator(text):
    assert as_text(text) == f"{text[:-3]}'{text[-3:]}"


@settings(max_examples=300)
@given(AWKWARD)
def test_the_guard_can_be_taken_off_again(text):
    [[cell]] = csv.reader(io.StringIO("".join(csv_chunks([[text]]))[1:], newline=""))
    assert not cell.lstrip().startswith(("=", "+", "-", "@", "＝"))
    assert unguarded(cell) == text


def test_an_apostrophe_that_guards_nothing_stays():
    assert unguarded("'s-Hertogenbosch") == "'s-Hertogenbosch"


def test_numbers_are_written_plainly_after_a_byte_order_mark():
    numbers = [Verbatim.number(value) for value in (-3.5, 12.0, 0.1 + 0.2, 1e-7)]
    assert "".join(csv_chunks([numbers])).encode() == b"\xef\xbb\xbf-3.5,12,0.3,0.0000001\r\n"

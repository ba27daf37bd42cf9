from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    "heading",
    "Length (mm)|length_mm|Length [mm]|Length in mm|LENGTH (MM)|length.mm|lengthMm|Length, mm|Length / mm"
    "|Length (in millimetres)|Length （mm）|Length (mm)*|Length\n(mm)".split("|"),
)
def test_a_heading_gives_its_unit_however_it_is_written(column, heading):
    assert column(heading, "12.5", "7") == ("Length (mm)", [["12.5"], ["7"]])


@pytest.mark.parametrize(
    ("heading", "label"),
    [
        ("length_min", "Length min"),
        ("clutches_per_y", "Clutches per y"),
        ("Built in", "Built in"),
        ("height_in", "Height (in)"),
        ("Year (AD)", "Year (AD)"),
        ("Mass (F)", "Mass (F)"),
        ("Length (max, cm)", "Length, max (cm)"),
        ("price_usd", "Price (USD)"),
        ("pH", "pH"),
    ],
)
def test_a_word_in_a_heading_is_not_taken_for_a_unit(column, heading, label):
    assert column(heading, "12", "7")[0] == label


def test_units_in_cells_are_converted_to_the_heading_s_or_the_commonest(column):
    assert column("Length", "12 cm", "1.5m", "7 cm") == ("Length (cm)", [["12"], ["150"], ["7"]])
    assert column("Length (mm)", "12", "2 cm", "1 in") == ("Length (mm)", [["12"], ["20"], ["25.4"]])
    assert column("Price", "$1,200.50", "$3") == ("Price ($)", [["1200.5"], ["3"]])
    assert column("Length", "12", "7", units={"Length": "inches"})[0] == "Length (in)"


@pytest.mark.parametrize(
    ("cell", "numbers"),
    [
        ("12,5", ["12.5"]),
        ("1.234,5", ["1234.5"]),
        ("1,234.5", ["1234.5"]),
        ("1 234 567", ["1234567"]),
        ("1'234.50", ["1234.5"]),
        ("12,34,567", ["1234567"]),
        ("0,125", ["0.125"]),
        ("−3", ["-3"]),
        ("'-3", ["-3"]),
        ("1.5E+03", ["1500"]),
        ("１２．５", ["12.5"]),
        ("2½", ["2.5"]),
        ("10-14", ["10", "14"]),
        ("10,5 – 14 mm", ["10.5", "14"]),
        ("-5 to 3", ["-5", "3"]),
        ("(8-)10-14(-16)", ["10", "14"]),
        ("3; 4", ["3", "4"]),
        ("ca. 12", ["12"]),
        ("12 ± 2", ["12"]),
        ("12*", ["12"]),
        ("12,-", ["12"]),
        *((unknown, []) for unknown in ("", "?", "n/a", "NA", "-", "#DIV/0!", "NaN", "unknown", "-999")),
        *((words, []) for words in ("18th", "1990s", "5 pm", "3-1", "2 kg", "3 Musketeers")),
    ],
)
def test_numbers_are_read_as_people_type_them(column, cell, numbers):
    assert column("Length (mm)", cell, "20", "30", "40") == ("Length (mm)", [numbers, ["20"], ["30"], ["40"]])


@given(
    st.lists(st.decimals(-(10**9), 10**9, places=2), min_size=1, max_size=4),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_any_number_survives_any_country_s_marks(column, numbers, marks):
    cells = [f"{number:,.2f}".translate(str.maketrans(",.", marks)) for number in numbers]
    assert [Decimal(value) for [value] in column("Balance", *cells, "-1")[1]] == [*numbers, -1]


def test_a_remark_among_numbers_is_kept_and_named(sheet):
    read = sheet("Name,Length (mm)\nA,12\nB,varies\nC,<5\nD,7\n")
    assert read.things["b"] == {"label": ["B"], "Length, as written": ["varies"]}
    assert read.things["c"] == {"label": ["C"], "Length (mm)": ["5"], "Length, as written": ["<5"]}
    assert read.notes == [("repaired", 3), ("repaired", 4)]


def test_other_cells_settle_an_ambiguous_number(column, sheet):
    assert column("Mass", "1.234", "2.5")[1] == [["1.234"], ["2.5"]]
    assert column("Mass", "1.234", "2,5")[1] == [["1234"], ["2.5"]]
    read = sheet("Name;Mass;Length\nA;1.234;2,5\n")
    assert (read.things["a"]["Mass"], read.notes) == (["1234"], [])
    assert column("Mass", "1.234", separator=",")[1] == [["1.234"]]


def test_a_number_that_nothing_settles_waits_for_a_choice(sheet):
    text = "Name;Mass\nA;12\nB;1.234\n"
    read = sheet(text)
    assert (read.things["a"]["Mass"], read.things["b"], read.notes) == (["12"], {"label": ["B"]}, [("skipped", 3)])
    assert "“1.234” in “Mass” could be 1.234 (--decimal point) or 1234 (--decimal comma)" in read.report
    assert sheet(text, decimal="point").things["b"]["Mass"] == ["1.234"]
    assert sheet(text, decimal="comma").things["b"]["Mass"] == ["1234"]


def test_the_separator_s_usual_decimal_mark_is_assumed_aloud(sheet):
    read = sheet('Name,People\nA,"56,000"\n')
    assert (read.things["a"]["People"], read.notes) == (["56000"], [("repaired", 2)])


@pytest.mark.parametrize(
    "cell", ["2021-03-04", "2021/3/4", "04.03.2021", "4 March 2021", "Mar 4th, 2021", "04-Mar-21", "44259"]
)
def test_dates_are_read_however_they_are_spelled(column, cell):
    assert column("First seen", cell, "2020-12-31")[1] == [["2021-03-04"], ["2020-12-31"]]


def test_day_and_month_are_settled_by_other_dates_or_by_a_choice(column, sheet):
    assert column("Seen", "01/02/2024", "13/02/2024")[1][0] == ["2024-02-01"]
    assert column("Seen", "01/02/2024", "02/13/2024 1:05 PM")[1] == [["2024-01-02"], ["2024-02-13T13:05:00"]]
    assert column("Seen", "01/02/2024", dates="mdy")[1] == [["2024-01-02"]]
    read = sheet("Name,Seen\nA,01/02/2024\n")
    assert (read.things["a"]["Seen"], read.notes) == (["01/02/2024"], [("skipped", 2)])
    assert "--dates dmy" in read.report


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["Yes", "no", "", "?"], ["true", "false", "", ""]),
        (["x", "", "X", "?"], ["true", "false", "true", ""]),
        (["TRUE", "FALSE", "-"], ["true", "false", ""]),
        (["1", "0"], ["true", "false"]),
        (["+", "-"], ["true", "false"]),
        (["M", "F"], ["M", "F"]),
        (["F", "F"], ["F", "F"]),
        (["X", "Y"], ["X", "Y"]),
        (["EU", "NA"], ["EU", "NA"]),
        (["none", "NA"], ["none", ""]),
    ],
)
def test_yes_no_and_unknown_are_told_from_values(column, cells, values):
    assert ["".join(found) for found in column("Trait", *cells)[1]] == values


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["river; coast", "bog"], ["coast", "river"]),
        (["river|coast", "bog"], ["coast", "river"]),
        (["river\ncoast", "bog"], ["coast", "river"]),
        (["river, coast, and bog", "heath"], ["bog", "coast", "river"]),
        (["Asia, Europe", "Europe", "Africa, Asia", "Africa"], ["Asia", "Europe"]),
        (["['river', \"St John's\"]", "[]"], ["St John's", "river"]),
        (["red/black", "red", "black"], ["black", "red"]),
        (["Smith, John; Doe, Jane", "Smith, John"], ["Doe, Jane", "Smith, John"]),
        (["wood (oak; ash); stone", "stone"], ["stone", "wood (oak; ash)"]),
        (["salt &amp; pepper; <b>oil</b>", "oil"], ["oil", "salt & pepper"]),
    ],
)
def test_lists_are_split(column, cells, first):
    assert column("Trait", *cells)[1][0] == first


@pytest.mark.parametrize(
    "cells",
    [
        ["Smith, John", "Smith, Jane", "Doe, John", "Rembrandt"],
        ["Lyon, France", "Paris, France", "France", "Bern, Switzerland"],
        ["green, with white spots", "red"],
        ["about 1,5 times as long", "short"],
        ["Hunts by day; sleeps in burrows.", "Rarely seen."],
        ["and/or", "24/7 care", "either"],
        ["https://example.org/a;b,c", "https://example.org/d"],
    ],
)
def test_what_only_looks_like_a_list_stays_whole(column, cells):
    assert column("Trait", *cells)[1] == [[cell] for cell in cells]


def test_a_plural_heading_promises_a_list_unless_it_is_of_people(column):
    assert column("Genres", "Horror, Sci-Fi", "Crime, Drama")[1][0] == ["Horror", "Sci-Fi"]
    assert column("Authors", "Smith, John", "Doe, Jane")[1][0] == ["Smith, John"]


def test_numbered_columns_are_one_list(sheet):
    read = sheet("Name,Colour 1,Colour 2\nA,red,black\nB,black,\n")
    assert read.things["a"] == {"label": ["A"], "Colour": ["black", "red"]}

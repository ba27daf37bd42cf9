import io
from datetime import datetime

import openpyxl
import pytest

from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read


@pytest.mark.parametrize("cell", ["1,3", "1/3", "1&3", "1 & 3", "1+3", "1 or 3", "1, 3", "(1,3)", "3/1", "1;3", "1|3"])
def test_numbered_states_are_not_a_number(column, cell):
    assert column("Leaf shape", cell, "1", "2", "3", "?") == ("Leaf shape", [["1", "3"], ["1"], ["2"], ["3"], []])


@pytest.mark.parametrize(
    ("heading", "cells"),
    [("Leaf (cm)", ["1,3", "1", "3"]), ("Blattlänge", ["1,3", "1", "3"]), ("Index", ["1,3", "2,0", "1", "3"])],
)
def test_a_decimal_comma_is_not_a_pair_of_states(column, heading, cells):
    assert column(heading, *cells)[1][0] == ["1.3"]


def test_a_comma_that_nothing_settles_is_asked_about(sheet):
    text = "Name;Form\nA;1\nB;1,3\nC;2,5\n"
    assert (sheet(text).things["b"]["Form"], sheet(text).document.tables[0].doubts) == (["1.3"], {"commas": "1,3"})
    assert "line 3: “1,3” in “Form” could be the state 1 or 3 (--commas states)" in sheet(text).report
    assert (sheet(text, commas="states").things["b"]["Form"], sheet(text, commas="states").notes) == (["1", "3"], [])
    settled = sheet("Name;Form;Hair\nA;1;1,2,4\nB;1,3;2\n")
    assert (settled.things["b"]["Form"], settled.notes) == (["1", "3"], [])


def test_numbered_states_have_nothing_between_them():
    table = b"Name,Form,Petals\nA,1/3,1-3\nB,2,4\nC,1,5\n"
    facets = DatasetIndex.of(Graph.of([read("t.csv", table, DEFAULT_BASE)]), "").features.facets
    assert {facet.label: facet.scale is not None for facet in facets} == {"Form": False, "Petals": True}


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["violet or yellow", "blue"], ["violet", "yellow"]),
        (["Violet OR Yellow", "Violet"], ["Violet", "Yellow"]),
        (["rot oder blau", "gelb"], ["blau", "rot"]),
        (["blanc ou rose pâle", "jaune"], ["blanc", "rose pâle"]),
        (["Red, pink or white", "Blue"], ["Red", "pink", "white"]),
        (["red & white", "red"], ["red", "white"]),
        (["red and white", "red", "white"], ["red", "white"]),
        (["ovate to lanceolate", "ovate"], ["lanceolate", "ovate"]),
        (["red; pink or white", "white"], ["pink", "red", "white"]),
        (["white or rarely pink", "white"], ["pink", "white"]),
        (["[red, orange]", "[brown]"], ["orange", "red"]),
        (["[red]", "[x,f]"], ["red"]),
        (["{red,pink}", "red"], ["pink", "red"]),
        (['c("red", "pink")', "red"], ["pink", "red"]),
        (["erect, branched, but not dendroid", "erect", "erect, simple"], ["branched, but not dendroid", "erect"]),
    ],
)
def test_states_are_parted_however_they_are_joined(column, cells, first):
    assert column("Trait", *cells)[1][0] == first


@pytest.mark.parametrize(
    "cells",
    [
        ["more or less hairy", "hairy"],
        ["with or without hairs", "smooth"],
        ["black and white", "black"],
        ["Trick or Treat", "Dune"],
        ["Marks & Sons", "Oak Ltd"],
        ["close to water", "dry ground"],
        ["Trinidad and Tobago", "Chad"],
        ["branched, but not dendroid", "simple", "branched and dendroid"],
        ["2 upper, 2 lower, and 2 lateral ranks", "spiral"],
        ["[Untitled]", "Rain", "Steam"],
        ["April", "May", "June"],
        ["3/5", "4/5", "2/5"],
    ],
)
def test_one_state_stays_whole(column, cells):
    assert column("Trait", *cells)[1] == [[cell] for cell in cells]


@pytest.mark.parametrize("cell", ["[10, 20]", "[10,20]", "[10; 20]", "[10, 20] mm", "[10-20]", "10 or 20", "10 à 20"])
def test_a_range_may_stand_in_brackets(column, cell):
    assert column("Cap (mm)", cell, "7")[1] == [["10", "20"], ["7"]]


@pytest.mark.parametrize(
    ("heading", "cell", "months"),
    [
        ("Seen", "Mar-May", "March April May"),
        ("Seen", "MARCH to MAY", "March April May"),
        ("Seen", "Nov.–Feb.", "November December January February"),
        ("Seen", "(Feb-) late Mar - Apr, Sept", "March April September"),
        ("Zeit", "März bis Mai", "März April Mai"),
        ("Saison", "juin-août", "juin juillet août"),
        ("Blütezeit", "III-V", "March April May"),
        ("flowering_months", "11-1", "November December January"),
        ("Gestation (months)", "3-5", "3 5"),
    ],
)
def test_a_span_of_months_holds_each_of_them(column, heading, cell, months):
    assert column(heading, cell)[1] == [sorted(months.split())]


@pytest.mark.parametrize(("tick", "hedged"), [("x", "(x)"), ("X", "(x)"), ("✓", "(✓)")])
def test_a_tick_in_brackets_means_sometimes_and_an_empty_cell_still_no(sheet, tick, hedged):
    said = sheet(f"Name,Coast\nA,{tick}\nB,{hedged}\nC,\nD,{tick}\nE,{tick}\nF,rare\n").things
    assert [said[row].get("Coast") for row in "abcf"] == [["true"], ["true"], ["false"], None]
    assert [each["share"] for each in said.values() if "share" in each] == [["0.3333333"]]


@pytest.mark.parametrize("cell", ["5-Oct", "Oct-05", "10-May", "05. Okt", "2024-10-05", "10/05/2024", "45570"])
def test_a_range_that_became_a_date_is_a_range_again(column, cell):
    assert column("Leaf", cell, "13-18", "2")[1][0] == ["10", "5"]


def test_a_workbook_s_format_tells_a_day_from_a_year(sheet):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Leaf length", "Collected"])
    for row, (date, shown) in enumerate([(datetime(2015, 10, 1), "mmm-yy"), (datetime(2024, 10, 1), "d-mmm")], 2):
        book.active.append([f"r{row}", date, date])
        book.active[f"B{row}"].number_format = shown
    book.save(saved := io.BytesIO())
    said = sheet(saved.getvalue())
    assert [each["Leaf length"] for each in said.things.values()] == [["10", "15"], ["1", "10"]]
    assert (said.kinds["Collected"], said.notes) == ("date", [("repaired", 2), ("repaired", 3)])


@pytest.mark.parametrize(
    ("heading", "cell", "number"),
    [
        ("Mass (g)", "18 GR", "18"),
        ("Mass (g)", "500 Mg", "0.5"),
        ("Mass (kg)", "500 gms.", "0.5"),
        ("Wood (Mg)", "5 Mg", "5"),
        ("Length (cm)", "170 Mm", "17"),
        ("Length (Mm)", "2 Cm", "20"),
        ("Length (cm)", "2 mtrs", "200"),
        ("Volume (l)", "5 ML", "0.005"),
    ],
)
def test_a_unit_in_the_wrong_case_or_a_short_form_is_the_everyday_one(column, heading, cell, number):
    assert column(heading, cell, "1")[1][0] == [number]


def test_long_states_are_no_description(sheet):
    short, long = (f"Much {word} than the body of the lemma when it is ripe" for word in ("shorter", "longer"))
    assert sheet(f"Name,Awn\nA,{short}\nB,{long}\nC,{short}\n").kinds["Awn"] == "one-value"
    assert sheet(f"Name,Awn\nA,{short.lower()}\nB,{long.lower()}\n").kinds["Awn"] == "one-value"
    assert sheet(f"Name,Text\nA,{short}.\nB,{long}.\n").kinds["Text"] == "description"

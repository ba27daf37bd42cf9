import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse

from kxsite.engine.formats.csv_writer import csv_chunks
from rdfsearch.engine.parsers.document import read as read_file

BEETLES = "Name,Colour,Length (mm)\nTiger beetle,green,12.5\nStag beetle,black,55\nLadybird,red,7\n"
THINGS = {
    "tiger-beetle": {"label": ["Tiger beetle"], "Colour": ["green"], "Length (mm)": ["12.5"]},
    "stag-beetle": {"label": ["Stag beetle"], "Colour": ["black"], "Length (mm)": ["55"]},
    "ladybird": {"label": ["Ladybird"], "Colour": ["red"], "Length (mm)": ["7"]},
}
ROWS = BEETLES.partition("\n")[2]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        (BEETLES, []),
        (BEETLES.replace(",", ";").replace(".", ","), []),
        ("Beetles of the garden\n\n" + BEETLES, [1]),
        ("Name,Colour,Length\n,,mm\n" + ROWS, []),
        ("Name,Colour,Length\nUnit,-,[mm]\n" + ROWS, []),
        (BEETLES + "Total,,74.5\nMean,,24.8\n", [5, 6]),
        (BEETLES + ",,74.5\n", [5]),
        (BEETLES + "* measured dry\nSource: Field notes, 2020\n", [5, 6]),
        (BEETLES + "\nAll were measured in May\n", [6]),
        (BEETLES + "Ladybird,red,7\n", []),
        ("Name,Colour,Length (mm)\n---,---,---\n" + ROWS, []),
        (",Name,Colour,Length (mm)\n" + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS.splitlines())), []),
    ],
)
def test_only_the_rows_that_are_things_are_read(sheet, text, skipped):
    read = sheet(text)
    assert (read.things, read.notes) == (THINGS, [("skipped", line) for line in skipped])


def test_things_that_resemble_totals_or_footnotes_stay(sheet):
    assert sheet("Name,Country,Staff\nTotal,France,100\nShell,UK,90\nGreat Northern Oil,,\n").names == [
        "Great Northern Oil",
        "Shell",
        "Total",
    ]


@pytest.mark.parametrize("header", ["Name,Wing,,Tail,\n,min,max,min,max", ",Wing,,Tail,\nName,min,max,min,max"])
def test_two_header_rows_make_one(sheet, header):
    read = sheet(f"{header}\nWren,4,5,2,3\nOwl,28,30,11,12\n")
    assert read.things["wren"] == {"label": ["Wren"], "Wing": ["4", "5"], "Tail": ["2", "3"]}
    assert "skipped" not in read.report


def test_a_missing_header_costs_no_row(sheet):
    read = sheet(ROWS)
    assert (read.names, read.notes) == (["Ladybird", "Stag beetle", "Tiger beetle"], [("repaired", 1)])


def test_a_second_table_on_the_sheet_has_its_own_columns(sheet):
    read = sheet(BEETLES + "\nName,Eats,Mass (mg)\nLadybird,aphids,20\n")
    assert read.things == THINGS | {"ladybird": THINGS["ladybird"] | {"Eats": ["aphids"], "Mass (mg)": ["20"]}}


def test_section_titles_become_a_value(sheet):
    read = sheet("Name,Colour,Legs\nBEETLES,,\nLadybird,red,6\nSPIDERS,,\nWolf spider,brown,8\n")
    assert {iri: said["Section"] for iri, said in read.things.items()} == {
        "ladybird": ["Beetles"],
        "wolf-spider": ["Spiders"],
    }


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Colour,Beetle name\nred,Ladybird\ngreen,Tiger\n", ["Ladybird", "Tiger"]),
        ("Family,Bird\nOwls,Barn owl\nOwls,Tawny owl\n", ["Barn owl", "Tawny owl"]),
        ("Genus,Species,Common name\nTyto,alba,Barn owl\nStrix,aluco,\n", ["Barn owl", "Strix aluco"]),
        ("Title,First name,Surname\nDr,Ada,Byron\nDr,Mary,Anning\n", ["Ada Byron", "Mary Anning"]),
        ("Name,Title\nTurner,Rain\nTurner,Steam\n", ["Rain", "Steam"]),
        ("Specimen ID,colour\nB-1,red\nB-2,green\n", ["B-1", "B-2"]),
        ("Name,Year\n1984,1949\n2666,2004\n", ["1984", "2666"]),
        ("Beetle\nLadybird\nStag\n", ["Ladybird", "Stag"]),
        ("Name,Colour\nLadybird,red\n,green\n", ["Ladybird", "Unnamed"]),
    ],
)
def test_the_names_are_found(sheet, text, names):
    assert sheet(text).names == names


def test_description_picture_and_other_names_use_common_vocabularies(sheet):
    read = sheet("Name,Scientific name,Synonyms,Description,Photo\nOwl,Tyto alba,Hob; Billy,Pale.,https://e.org/a b\n")
    assert read.things["owl"] == {
        "label": ["Owl"],
        "scientificName": ["Tyto alba"],
        "altLabel": ["Billy", "Hob"],
        "description": ["Pale."],
        "depiction": ["<https://e.org/a%20b>"],
    }


def test_a_curator_s_choice_overrules_the_guess(sheet):
    read = sheet(
        'Name,Latin,Where,Price\nOwl,Tyto,"Asia, Europe",3\n',
        kinds={"latin": "name", "Where": "several-values", "Price": "ignored"},
    )
    assert read.things == {"tyto": {"label": ["Tyto"], "Name": ["Owl"], "Where": ["Asia", "Europe"]}}


@given(st.permutations([*ROWS.splitlines(), "Ladybird,yellow,5"]))
def test_sorting_extending_and_renaming_keep_every_statement(sheet, rows):
    before = sheet(BEETLES + "Ladybird,yellow,5\n").statements
    after = ["Legs,name,colour,length_mm", "6,Weevil,grey,4", *(f"6,{row}" for row in rows)]
    assert before < sheet("\n".join(after), name="other.tsv").statements


def test_rows_of_one_name_stay_apart_unless_merged(sheet):
    text = "Name,Habitat\nOtter,river\nMole,meadow\notter,coast\n"
    read = sheet(text)
    assert (sorted(iri.partition("/")[0] for iri in read.things), read.notes) == (
        ["mole", "otter", "otter"],
        [("repaired", 4)],
    )
    assert not any("river" in iri or "coast" in iri for iri in read.things)  # a cell may be withheld, and an IRI is not
    assert sheet(text, merge=True).things["otter"]["Habitat"] == ["coast", "river"]
    assert set(sheet("Name,Age\nC,50\nC++,40\nC#,25\n").things) == {"c", "c%2B%2B", "c%23"}


def test_a_record_number_is_the_key_but_a_row_count_is_not(sheet):
    assert set(sheet("Accession no.,Title\nP.1961-12,Untitled\nP.1961-13,Untitled\n").things) == {
        "p.1961-12",
        "p.1961-13",
    }
    counted = "No.,Name\n1,Wren\n2,Owl\n"
    assert sheet(counted).things["wren"] == {"label": ["Wren"], "No. (ID)": ["1"]}
    assert set(sheet(counted, key="No.").things) == {"1", "2"}


def test_careless_new_rows_leave_the_other_iris_alone(sheet):
    text = "ID,Name\n" + "".join(f"B-{number},Beetle {number}\n" for number in range(5))
    after = sheet(text + ",Weevil\nB-4,Chafer\n").things
    assert sorted(iri.partition("/")[0] for iri in after) == ["b-0", "b-1", "b-2", "b-3", "b-4", "b-4", "weevil"]


def test_an_export_comes_back_as_the_same_things(sheet):
    rows = [
        ["Name", "Length (mm)", "Marks", "Form", "IRI"],
        ["=Wren", "9", "+ cross; =bar", "small, round", "https://e.org/wren#it"],
        ["Owl", "", "'tis", "tall", ""],
    ]
    assert sheet("".join(csv_chunks(rows))).things == {
        "https://e.org/wren#it": {
            "label": ["=Wren"],
            "Length (mm)": ["9"],
            "Marks": ["+ cross", "=bar"],
            "Form": ["small, round"],
        },
        "owl": {"label": ["Owl"], "Marks": ["'tis"], "Form": ["tall"]},
    }


def test_worksheets_about_the_same_things_are_read_and_others_named(sheet):
    data = workbook(
        Readme=[["How to fill this in"], *([f"Step {number}"] for number in range(9))],
        Beetles=[["Name", "Colour", "Mass"], ["Ladybird", "red", 1.234], ["Stag", "black", "2,5"]],
        Moths=[["Name", "Colour", "Mass"], ["Hawk", "pink", "heavy"]],
        Diet=[["Name", "Eats"], ["Ladybird", "aphids"]],
        Colours=[["Shade", "Hex"], ["red", "f00"]],
    )
    read = sheet(data, name="t.xlsx")
    assert read.names == ["Hawk", "Ladybird", "Stag"]
    assert read.things["ladybird"] == {
        "label": ["Ladybird"],
        "Colour": ["red"],
        "Mass": ["1.234"],
        "Eats": ["aphids"],
        "Worksheet": ["Beetles"],
    }
    for title in ("Readme", "Colours"):
        assert f"t.xlsx, worksheet “{title}”, line 1: the table is left out" in read.report
    assert "red" in sheet(data, name="t.xlsx", wanted=True).names


def test_the_worksheets_titles_stay_text_when_they_are_to_be_read_as_numbers(sheet):
    data = workbook(Beetles=[["Name", "Colour"], ["Ladybird", "red"]], Moths=[["Name", "Colour"], ["Hawk", "pink"]])
    read = sheet(data, name="t.xlsx", kinds={"Worksheet": "number"})
    assert read.things["hawk"]["Worksheet, as written"] == ["Moths"]


def test_a_decimal_comma_in_a_workbook_s_text_leaves_its_stored_numbers_alone(sheet):
    data = workbook(Sheet=[["Name", "Mass"], ["A", 1.234], ["B", "2.500"], ["C", "2,5"]])
    for choices in ({}, {"decimal": "comma"}):
        assert [said["Mass"] for said in sheet(data, **choices).things.values()] == [["1.234"], ["2500"], ["2.5"]]


def test_a_percentage_is_read_as_the_workbook_shows_it(sheet):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Sheet=[["Name", "Fat"], ["Brie", 0.28]])))
    book.active["B2"].number_format = "0.0%"
    book.save(saved := io.BytesIO())
    assert sheet(saved.getvalue()).things["brie"]["Fat (%)"] == ["28"]


@pytest.mark.parametrize(
    ("name", "text", "is_table"),
    [
        ("beetles.txt", BEETLES, True),
        ("beetles", BEETLES, True),
        ("beetles.csv", "Note: draft\n" + BEETLES, True),
        ("beetles.ttl", BEETLES, False),
        ("README.txt", "Beetles, moths and more\n\nFree to use, copy, and share.\nAsk us.\n", False),
        ("gone.csv", "<!doctype html><title>404</title>\n<p>Not found, sorry</p>", False),
        ("turtle.csv", "@prefix : <e:> .\n:a :b :c, :d .\n", False),
        ("broken", ":a :b :c, :d ;\n:e :f, :g ;\n:h :i, :j\n", False),
    ],
)
def test_only_a_table_is_read_as_one(sheet, name, text, is_table):
    assert bool(sheet(text, name=name).document.tables) is is_table


CELLS = [
    "",
    "Name",
    "IRI",
    "ID",
    "Total",
    "mm",
    "(",
    "1.234",
    "0",
    "1e99",
    "5 kg",
    "1/2/2020",
    "x",
    "a;b",
    "\x01é",
    "e:%",
    "*",
    "http://[",
]


@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=3), max_size=6))
def test_any_table_gives_valid_statements_or_a_cause(rows):
    document = read_file("t.csv", "\n".join(map(",".join, rows)).encode(), "b:/")
    lines = [" ".join(document.terms[term] for term in row) for row in document.triples]
    assert [str(quad) for quad in parse("".join(f"{line} .\n" for line in lines), RdfFormat.N_TRIPLES)] == lines
    assert lines or any(note.action == "skipped" for note in document.notes)


def test_the_column_before_a_latin_name_names_the_rows_and_notes_describe_them(sheet):
    trees = sheet("Tree,Latin name,Bark,Notes\nAsh,Fraxinus,grey,Black buds\nYew,Taxus,red,All of it is poisonous")
    assert (trees.names, trees.kinds["Notes"]) == (["Ash", "Yew"], "description")
    assert sheet("Family,Latin name,Bark\nOleaceae,Fraxinus,grey\nTaxaceae,Taxus,red").names == ["Fraxinus", "Taxus"]

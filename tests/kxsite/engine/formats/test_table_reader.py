import csv
import io
import zipfile
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kxsite.engine.formats import table_reader
from kxsite.engine.formats.table_reader import TableError, read_table

MOTHS = [["name", "colour", "span"], ["Gamma", "grün", "40"], ["Tiger moth", "red", "55"]]
PLAIN = "name,colour,span\nGamma,grün,40\nTiger moth,red,55\n"


def cells(data, **options):
    table = read_table("t", data.encode() if isinstance(data, str) else data, **options)
    return [table.header, *(row.cells for row in table.rows)]


def workbook(*sheets, change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    change(sheet)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        *(PLAIN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(PLAIN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        *(PLAIN.replace("\n", end) for end in ("\r\n", "\r", ",\n", "\n,,\n\n")),
        PLAIN.replace("ü", "u\u0308").replace(" ", "\xa0"),
        "sep=;\r\n" + PLAIN.replace(",", ";"),
        "Moths, by wing span\n\n" + PLAIN,
        "Moths;;\n" + PLAIN.replace(",", ";"),
        "Insect,,Size\n" + PLAIN,
        f"```csv\n{PLAIN}```\n",
        PLAIN.replace("Tiger", "name,colour,span\nTiger"),
        workbook(MOTHS),
        workbook([["Read me"]], [["Moths"], [], *MOTHS]),
    ],
    ids=range(21),
)
def test_a_table_reads_the_same_however_it_was_saved(data):
    assert cells(data) == MOTHS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("file,tags\na,x;y;z\nb,p;q;r", [["file", "tags"], ["a", "x;y;z"], ["b", "p;q;r"]]),
        ("name;span\nGamma;4,5\nTiger;5,5", [["name", "span"], ["Gamma", "4,5"], ["Tiger", "5,5"]]),
        ("name\nGamma\nMoth, tiger\nOwlet", [["name"], ["Gamma"], ["Moth, tiger"], ["Owlet"]]),
        (",a,b\n0,x,y\n1,p,q", [["", "a", "b"], ["0", "x", "y"], ["1", "p", "q"]]),
        ("a,b,c\nx\ny,z", [["a", "b", "c"], ["x", "", ""], ["y", "z", ""]]),
    ],
)
def test_the_separator_and_the_header_are_not_misjudged(text, expected):
    assert cells(text) == expected


@given(
    st.lists(st.lists(st.text('ab ,;"\n|é', min_size=1).map("x{}x".format), min_size=3, max_size=3), min_size=1),
    st.sampled_from(",;\t"),
)
@settings(derandomize=True, deadline=None, max_examples=60)
def test_any_cells_survive_a_csv_writer(rows, separator):
    rows = [["one", "two", "three"], *rows]
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    assert cells(file.getvalue()) == rows


def test_rows_and_notes_carry_the_line_that_an_editor_shows():
    table = read_table("t.csv", b'Title\na,b\n"x\ny",1\n\np,q,r\nz,2\n')
    assert [row.line for row in table.rows] == [3, 7]
    assert [(note.action, note.line) for note in table.notes] == [("skipped", 1), ("skipped", 6)]


def test_a_known_header_wins_over_a_guess():
    assert cells("By,Ann\nfile,tags\na,b", is_header=lambda row: "file" in row) == [["file", "tags"], ["a", "b"]]


def test_workbook_values_are_the_text_that_a_spreadsheet_shows():
    def change(sheet):
        sheet["A2"].number_format = "0000"
        sheet.merge_cells("D2:D3")

    rows = [list("abcd"), [42, 0.1 + 0.2, datetime(2020, 1, 2), "both"], [7.0, True, "x"]]
    assert cells(workbook(rows, change=change))[1:] == [
        ["0042", "0.3", "2020-01-02", "both"],
        ["7", "TRUE", "x", "both"],
    ]


def other_zip():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", "")
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (b'a,b\nx,y\nz,"open\nq,r\n', "line 3: a cell opens a quotation mark"),
        (b'a,b\nx,"open\n' + b"q,r\n" * 40_000, "line 2: a cell opens a quotation mark"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a CSV"),
        (b"\xd0\xcf\x11\xe0", r"old \.xls"),
        (other_zip(), "not an Excel workbook"),
        (workbook(MOTHS)[:300], "damaged"),
        (workbook([["a", "b"], [1, "=A2*2"]]), "formula in B2"),
    ],
    ids=range(8),
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(TableError, match=cause):
        read_table("t", data)


@pytest.mark.parametrize("data", [PLAIN, workbook(MOTHS)], ids=["csv", "xlsx"])
def test_too_many_cells_are_refused(data, monkeypatch):
    monkeypatch.setattr(table_reader, "MAX_CELLS", 8)
    with pytest.raises(TableError, match="cells"):
        cells(data)

import csv
import io
import re
import zipfile
from datetime import datetime

import openpyxl
import pytest
import xlwt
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
        *(PLAIN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman")),
        PLAIN.replace("red", "red\0\0\0"),
        PLAIN.encode("cp1252") + b"\0" * 400,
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
    ids=range(24),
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


@pytest.mark.parametrize(
    "text",
    [
        '"colour"\t"span"\n"Gamma"\t"grey"\t40\n"Tiger moth"\t"red"\t55\n',
        '"colour" "span"\n"Gamma" "grey" 40\n"Tiger moth" "red" 55\n',
        "colour,span\nGamma,grey,40\nTiger moth,red,55\n",
    ],
)
def test_r_writes_no_heading_over_its_row_names(text):
    assert cells(text) == [["", "colour", "span"], ["Gamma", "grey", "40"], ["Tiger moth", "red", "55"]]


@pytest.mark.parametrize("calls", [['"tick', "boom", "caw"], ['"big" boom', '"', '"'], ['"tick', 'a 5"', '"caw']])
def test_a_stray_quotation_mark_in_a_tsv_costs_no_row(calls):
    rows = [["name", "call", "size"], *([f"bird {at}", call, "5"] for at, call in enumerate(calls))]
    table = read_table("t", "\n".join(map("\t".join, rows)).encode())
    assert ([table.header, *(row.cells for row in table.rows)], table.notes[0].line) == (rows, 2)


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


def test_the_zero_of_a_formula_that_was_never_calculated_is_no_value():
    def saved(*results):
        data = workbook([["a", "b"], [1, "=A2*2"], [0, "=A3*2"]])
        with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name in source.namelist():
                stored = iter(results)
                archive.writestr(name, re.sub(rb"<v ?/>|<v></v>", lambda _, r=stored: next(r), source.read(name)))
        return read_table("t", file.getvalue())

    table = saved(b"<v>0</v>", b"<v>0</v>")
    assert ([row.cells for row in table.rows], [note.line for note in table.notes]) == ([["1", ""], ["0", ""]], [2, 3])
    assert [row.cells for row in saved(b"<v>2</v>", b"<v>0</v>").rows] == [["1", "2"], ["0", "0"]]


SHOWN = [["name", "code", "fat", "seen"], ["a", "0042", "28%", "2020-01-02"], ["c", "1.5", "28%", "TRUE"]]


def old_workbook():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Shown")
    rows = [["name", "owner", "code", "fat", "seen"], ["a", "x", 42, None, datetime(2020, 1, 2)]]
    for row, values in enumerate([*rows, ["c", "x", 1.5, None, True], ["hidden", "x"]]):
        for column, value in enumerate(values):
            number_format = {int: "0000", datetime: "yyyy-mm-dd"}.get(type(value), "General")
            if value is not None:
                sheet.write(row, column, value, xlwt.easyxf(num_format_str=number_format))
    sheet.write_merge(1, 2, 3, 3, 0.28, xlwt.easyxf(num_format_str="0%"))
    sheet.row(3).hidden = sheet.col(1).hidden = True
    secret = book.add_sheet("Secret")
    secret.write(0, 0, "x")
    secret.visibility = 1
    book.save(file := io.BytesIO())
    return file.getvalue()


def open_document(rows):
    spaces = (f'xmlns:{name[0]}{name[1]}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ODF_NAMES)
    content = f"""<of:document-content {" ".join(spaces)}><of:automatic-styles>
        <st:style st:name="off"><st:table-properties ta:display="false"/></st:style></of:automatic-styles>
        <of:body><of:spreadsheet><ta:table ta:name="Shown"><ta:table-column/><ta:table-column ta:visibility="collapse"/>
        {rows}</ta:table><ta:table ta:style-name="off"><ta:table-row>{texts("x")}</ta:table-row></ta:table>
        </of:spreadsheet></of:body></of:document-content>"""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", content)
    return file.getvalue()


def texts(*values):
    return "".join(f"<ta:table-cell><te:p>{value}</te:p></ta:table-cell>" for value in values)


ODF_NAMES = ("office", "style", "table", "text")
ODF_ROWS = f"""<ta:table-row>{texts("name", "owner", "code", "fat", "seen")}</ta:table-row>
    <ta:table-row><ta:table-cell><of:annotation><te:p>x</te:p></of:annotation><te:p>a</te:p></ta:table-cell>{texts("x")}
      <ta:table-cell of:value-type="float" of:value="42"><te:p>0042</te:p></ta:table-cell>
      <ta:table-cell of:value-type="percentage" of:value="0.28" ta:number-rows-spanned="2"/>
      <ta:table-cell of:value-type="date" of:date-value="2020-01-02"/></ta:table-row>
    <ta:table-row>{texts("c", "x")}<ta:table-cell of:value-type="float" of:value="1.5"><te:p>1,5</te:p></ta:table-cell>
      <ta:covered-table-cell/><ta:table-cell of:value-type="boolean" of:boolean-value="true"/></ta:table-row>
    <ta:table-row ta:visibility="filter">{texts("hidden", "x")}</ta:table-row>
    <ta:table-row ta:number-rows-repeated="1048572">
      <ta:table-cell ta:number-columns-repeated="16384"/></ta:table-row>"""


@pytest.mark.parametrize("data", [old_workbook(), open_document(ODF_ROWS)], ids=["xls", "ods"])
def test_other_workbooks_give_what_they_show_and_nothing_that_is_hidden(data):
    [table] = table_reader.read_tables("t", data)
    assert [table.header, *(row.cells for row in table.rows)] == SHOWN
    assert [note.message.partition(" is hidden")[0] for note in table.notes] == ["row 4", "column B"]


def test_an_open_document_cannot_repeat_a_cell_beyond_the_limit():
    cell = '<ta:table-cell ta:number-columns-repeated="16000"><te:p>x</te:p></ta:table-cell>'
    with pytest.raises(TableError, match="too many cells"):
        cells(open_document(f'<ta:table-row ta:number-rows-repeated="1000000">{cell}</ta:table-row>'))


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
        (b"\xd0\xcf\x11\xe0", "password or is no workbook"),
        (other_zip(), "not a workbook"),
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

import pytest

from kxsite.engine.formats.table_reader import TableError
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.engine.images.sheet import Annotated, read_sheet


def tags(text):
    return [row.annotation.tags for row in read_sheet("s.csv", text.encode()).rows]


def test_columns_are_found_by_their_usual_names_in_any_order():
    text = (
        "Holiday, 2020\nKeywords,Title,File name,Caption,Photographer,License\nGull; gull;Sea,T,day\\a.jpg,,Ann,CC0\n"
    )
    assert read_sheet("s.csv", text.encode()).rows == [
        Annotated("day/a.jpg", Annotation("T", ["Gull", "Sea"], "Ann", "CC0"), 3)
    ]


def test_a_comma_parts_tags_only_where_the_sheet_plainly_means_it_to():
    assert tags('file,tags\na,"gull, sea"\nb,"tern, rock"') == [["gull", "sea"], ["tern", "rock"]]
    assert tags('file,tags\na,"man, old;hat"\nb,"boat, sailing"') == [["man, old", "hat"], ["boat, sailing"]]
    assert tags('file,tags\na,"Washington, D.C."\nb,gull') == [["Washington, D.C."], ["gull"]]


def test_tags_may_have_a_column_each():
    assert tags("file,Tag 1,Tag 2\na,gull,sea") == [["gull", "sea"]]


def test_what_is_not_used_is_reported():
    notes = read_sheet("s.csv", b"file,tags,lens\n,gull,x\n").notes
    assert "“lens”" in notes[0].message
    assert str(notes[1]) == "skipped: s.csv, line 2: it names no file"


@pytest.mark.parametrize("text", ["a.jpg,A gull,bird\nb.jpg,A tern,bird", "file,lens\na.jpg,x"])
def test_a_sheet_without_the_header_is_refused(text):
    with pytest.raises(TableError, match="its header must have “file”"):
        read_sheet("s.csv", text.encode())


def test_the_guards_of_an_exported_sheet_are_removed():
    [row] = read_sheet("s.csv", b"file,description,tags\n'-1.jpg,'=big cat,'tis; '+1\n").rows
    assert (row.file, row.annotation.description, row.annotation.tags) == ("-1.jpg", "=big cat", ["'tis", "+1"])


def test_a_sheet_without_rows_says_so():
    assert [note.message for note in read_sheet("s.csv", b"file,tags\n").notes] == [
        "it has a header but no rows under it"
    ]

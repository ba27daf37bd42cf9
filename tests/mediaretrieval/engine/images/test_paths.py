import pytest
from hypothesis import given
from hypothesis import strategies as st

from kxsite.engine.formats.report import Note
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.engine.images.paths import Paths, match
from mediaretrieval.engine.images.sheet import Annotated


def matched(files, paths, sheet="s.csv"):
    """For each row, the path of its picture or the message about it."""
    rows = [Annotated(file, Annotation(), line) for line, file in enumerate(files, 2)]
    outcomes = match(sheet, rows, [Paths((path, path) for path in paths)])
    return [outcome.message if isinstance(outcome, Note) else outcome for outcome in outcomes]


@pytest.mark.parametrize("file", ["a.jpg", "A.JPG", "a", "may/a.jpg", "../may/a.jpg", "C:/Users/x/may/a.jpg"])
def test_a_file_may_be_named_in_any_usual_way(file):
    assert matched([file], ["all.zip/may/a.jpg", "all.zip/may/b.jpg"]) == ["all.zip/may/a.jpg"]


def test_an_exact_name_beats_one_in_another_case():
    assert matched(["A.jpg", "a.jpg"], ["x/a.jpg", "x/A.jpg"]) == ["x/A.jpg", "x/a.jpg"]


def test_a_name_that_fits_two_images_describes_neither():
    assert matched(["a.jpg"], ["may/a.jpg", "june/a.jpg"]) == [
        "2 different images are called a.jpg; name its folder too"
    ]


def test_a_row_about_another_folder_describes_nothing():
    assert matched(["may/a.jpg"], ["june/a.jpg"]) == ["there is no image called may/a.jpg"]


def test_a_loose_file_that_rows_of_two_folders_fit_gets_neither():
    assert all("another row" in message for message in matched(["may/a.jpg", "june/a.jpg"], ["a.jpg"]))


@given(st.sets(st.lists(st.sampled_from(["a", "A", "b.jpg"]), min_size=1, max_size=3).map("/".join)))
def test_a_whole_path_always_finds_its_own_file(paths):
    assert matched(sorted(paths), paths) == sorted(paths)

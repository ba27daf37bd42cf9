import io

import pytest
from django.core.management import CommandError, call_command

from mediaretrieval.engine.evaluation.judgments import read_judgments
from mediaretrieval.engine.evaluation.metrics import quality
from mediaretrieval.engine.ranking import Document


def test_the_measures_of_one_list():
    # One of four results is right, one of two is missed, and so four of twenty items are misjudged.
    assert quality([7, 1, 8, 9], {1, 2}, 20) == (0.25, 0.5, 0.8, 0.5)
    assert quality([], {1, 2}, 20) == (0, 0, 0.9, 0)


def test_judgments_leave_out_the_irrelevant_and_report_the_unknown_and_the_ambiguous():
    documents = [Document(n, name=name) for n, name in enumerate(["a", "b", "twin", "twin"])]
    found = read_judgments("j", b"File;Query;Grade\nday/a;dog;2\nb;dog;0\ntwin;dog;1\ngone;cat;1", "query", documents)
    assert found.items == {"dog": {0}}
    assert [note.line for note in found.notes] == [4, 5]


@pytest.mark.django_db
def test_the_command_compares_the_methods(farm, tmp_path):
    (judged := tmp_path / "j.csv").write_text("query,file\nvehicle,tractor.png\nvehicle,old-tractor.png\n")
    (kinds := tmp_path / "c.csv").write_text("file,category\npuppy.png,a\nbeagle.png,a\ntractor.png,b\n")
    call_command("evaluate", "farm", str(judged), "--top=2", f"--categories={kinds}", stdout=(output := io.StringIO()))
    lines = [[cell.strip() for cell in line.split("|")[1:]] for line in output.getvalue().splitlines()[4:]]
    rows = {line[0]: line[1:7] for line in lines}
    assert list(rows) == ["BM25", "published", "default, WordNet alone"]
    assert rows["BM25"] == ["0.000", "0.000", "0.600", "0.000", "", ""]
    assert rows["default, WordNet alone"] == ["1.000", "1.000", "1.000", "1.000", "2", "1.000"]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("slug", "text", "cause"),
    [
        ("zoo", "", "no library"),
        ("farm", None, "No such file"),
        ("farm", "q,file\na,b", "must have “query”"),
        ("farm", "query,file\ndog,gone.png", "no row pairs"),
        ("farm", "query,file,relevant\ndog,puppy.png,maybe", "line 2: “maybe”"),
    ],
)
def test_a_refusal_names_its_cause(farm, tmp_path, slug, text, cause):
    if text is not None:
        (tmp_path / "j.csv").write_text(text)
    with pytest.raises(CommandError, match=cause):
        call_command("evaluate", slug, str(tmp_path / "j.csv"))

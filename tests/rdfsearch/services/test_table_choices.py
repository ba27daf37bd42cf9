import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from rdfsearch import jobs
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from rdfsearch.models import Dataset, SourceFile
from rdfsearch.services import sources
from rdfsearch.services.builds import INDEX
from tests.rdfsearch.graphs import BIRDS, form, ntriples, turtle

BEETLES = (
    "Name;Colour;mass_mg;Owner\nTiger beetle;green;80;Ann\nStag beetle;black;2.500;<script>\nLadybird;red;20;Ann\n"
)


@pytest.fixture(autouse=True)
def no_networks(monkeypatch):
    monkeypatch.setattr("rdfsearch.jobs.TRAIN.enqueue", lambda dataset: None)
    monkeypatch.setattr("rdfsearch.management.commands.import_rdf._encode_and_train", lambda dataset: ("", ""))


@pytest.fixture
def report(curator, run_jobs):
    """The address of the page of BEETLES, which was uploaded in a zip."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("beetles.csv", BEETLES)
    curator.post(reverse("datasets:upload"), {"upload": SimpleUploadedFile("beetles.zip", packed.getvalue())})
    run_jobs()
    return reverse("datasets:source", args=["beetles", SourceFile.objects.get().pk])


def statements():
    return ntriples(INDEX.load(Dataset.objects.get()).graph)


def index_of(**files):
    return DatasetIndex.of(
        Graph.of(read(name.replace("_", "."), data, DEFAULT_BASE) for name, data in files.items()), ""
    )


def names(index):
    return {index.entity_name(entity) for entity in range(index.features.entity_count)}


def test_two_tables_join_and_every_column_is_a_facet():
    index = index_of(
        a_csv=b"Album,Label,Page,length_s\nBlue,Reprise,verso,2160\nPearl,Columbia,recto,2050\n",
        b_csv=b"album,Unit\nPEARL,band\nBlue,solo\n",
    )
    assert {name.lower() for name in names(index)} == {"blue", "pearl"}
    assert set(form(index)) == {"Label", "Page", "Length (s)", "Unit"}
    assert [facet.unit for facet in index.features.facets if facet.scale] == ["s"]


def test_a_table_of_identifiers_does_not_rename_the_things_of_another():
    assert names(index_of(a_csv=b"ID,Name\nA-1,Wren\n", b_csv=b"ID,Eggs\nA-1,6\nA-2,3\n")) == {"Wren", "A-2"}


def test_rows_are_searched_beside_the_class_that_stands_out(birds):
    assert names(index_of(a_ttl=turtle(BIRDS), b_csv=b"Name,Call\nDodo,coo\n")) == names(birds) | {"Dodo"}


def test_a_column_without_values_is_no_entity():
    left = f'<{DEFAULT_BASE}column-call> <http://www.w3.org/2000/01/rdf-schema#label> "Call" .'.encode()
    assert names(index_of(a_nt=left, b_csv=b"Name,Mass\nDodo,-999\n")) == {"Dodo"}


def test_the_page_shows_the_columns_and_asks_what_is_ambiguous(curator, outsider, report):
    assert "Settle what is ambiguous" in curator.get(reverse("datasets:manage", args=["beetles"])).text
    shown = curator.get(report).text
    assert "“2.500” can be read in two ways" in shown and "Name (automatic)" in shown and "<span>80 mg</span>" in shown
    assert "&lt;script&gt;" in shown
    assert outsider.get(report).status_code in (302, 403, 404)


def test_corrections_are_built_and_pass_to_the_file_s_next_version(curator, report, run_jobs):
    chosen = {"action": "columns", "wanted": "on", "decimal": "comma", "kind_4": "ignored"}
    assert "Nothing was saved" in curator.post(report, chosen | {"kind_1": "nonsense"}).text
    assert "Ann" in statements()
    curator.post(report, chosen)
    assert Dataset.objects.get().build_holds_withdrawn_data
    run_jobs()
    assert '"2500"' in statements() and "Ann" not in statements()
    assert "two ways" not in curator.get(report).text

    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("beetles.csv", BEETLES + "Goliath;white;50.000;Bea\n")
    dataset = Dataset.objects.get()
    sources.add_sources(
        dataset,
        sources.store_files(dataset, [("beetles.zip", io.BytesIO(packed.getvalue()))]),
        intent=sources.Intent.REPLACE,
    )
    jobs.BUILD.enqueue(dataset)
    run_jobs()
    assert '"50000"' in statements() and "Bea" not in statements()


def test_the_command_settles_what_is_ambiguous(db, tmp_path, capsys):
    (path := tmp_path / "beetles.csv").write_text(BEETLES)
    call_command("import_rdf", "beetles", path)
    said = capsys.readouterr().out
    assert "skipped: beetles.csv, line 3: “2.500”" in said and "name: Name; one-value: Colour, Owner" in said
    call_command("import_rdf", "beetles", path, "--decimal", "point", "--column", "owner=ignored")
    assert "1 read again" in capsys.readouterr().out
    assert '"2.5"' in statements() and "Ann" not in statements()


def test_a_mistyped_column_publishes_nothing(db, tmp_path):
    (path := tmp_path / "beetles.csv").write_text(BEETLES)
    with pytest.raises(CommandError, match="no table has a column “Onwer”"):
        call_command("import_rdf", "beetles", path, "--column", "Onwer=ignored", "--public")
    with pytest.raises(CommandError, match="HEADING=KIND"):
        call_command("import_rdf", "beetles", path, "--column", "Owner=secret")
    assert not Dataset.objects.exists()


def test_the_command_and_the_page_choose_a_shape_and_group_their_notes(curator, run_jobs, tmp_path, capsys):
    (path := tmp_path / "tits.csv").write_text(
        "Site,Parus major,Parus ater,Sitta europaea,Pica pica,Pica hudsonia\nWood,4,2,9,few,many\nPark,7,1,8,3,2\n"
    )
    call_command("import_rdf", "tits", path)
    report = reverse("datasets:source", args=["tits", SourceFile.objects.get().pk])
    assert "How is it laid out?" in curator.get(report).text and "row/wood" in statements()
    call_command("import_rdf", "tits", path, "--layout", "columns", "--column", "Park=ignored")
    assert "\n  and 1 more like it: tits.csv, line 2 (“many”)\n" in capsys.readouterr().out
    shown = curator.get(report).text
    assert "laid out?" not in shown and "1 more like it" in shown and "row/parus-major" in statements()
    assert "Park" not in statements()

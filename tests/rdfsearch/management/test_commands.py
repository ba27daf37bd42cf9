import gzip

import pytest
import rdflib
from django.core.management import CommandError, call_command
from rdflib.compare import isomorphic

from rdfsearch.models import Dataset
from tests.rdfsearch.graphs import BIRDS, EX, turtle

pytestmark = pytest.mark.django_db

AWKWARD = """:coin :minted "-0050"^^xsd:gYear ; :shelf "007"^^xsd:integer ; :note "two\\nlines, \\"é\\""@en-gb ;
    :side [ :shows "head" ], [ :shows "head" ] ; :owners (:a :b) ."""


@pytest.fixture
def birds_file(tmp_path):
    (tmp_path / "birds.ttl").write_bytes(turtle(BIRDS))
    return tmp_path / "birds.ttl"


def test_export_gives_back_the_graph_of_a_folder_imported_twice(tmp_path, birds_file, capsysbinary, monkeypatch):
    monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", False)
    (tmp_path / "coins.gz").write_bytes(gzip.compress(turtle(AWKWARD)))
    for _ in range(2):
        call_command("import_rdf", "mixed", tmp_path)
    assert b"2 already there" in capsysbinary.readouterr().out
    call_command("export_rdf", "mixed")
    exported = capsysbinary.readouterr().out
    assert isomorphic(
        rdflib.Graph().parse(data=exported, format="nt"), rdflib.Graph().parse(data=turtle(BIRDS + AWKWARD))
    )
    assert b'"007"' in exported and not Dataset.objects.get().is_public


def test_the_report_names_the_file_and_line(tmp_path, capsys):
    (tmp_path / "torn.nt").write_text(f'<{EX}a> <{EX}p> "one" .\n<{EX}b> <{EX}p> .\n')
    call_command("import_rdf", "torn", tmp_path / "torn.nt", "--public")
    assert "skipped: torn.nt, line 2" in capsys.readouterr().out
    assert (Dataset.objects.get().statement_count, Dataset.objects.get().is_public) == (1, True)


def test_nothing_loaded_is_a_failure_that_leaves_nothing_behind(tmp_path, birds_file):
    (tmp_path / "gone.rdf").write_text("<!doctype html><h1>Not found</h1>")
    call_command("import_rdf", "birds", birds_file)
    for slug in ("birds", "new"):
        with pytest.raises(CommandError, match="Nothing was loaded from gone.rdf"):
            call_command("import_rdf", slug, tmp_path / "gone.rdf", "--public")
    dataset = Dataset.objects.get()
    assert (dataset.is_public, dataset.entity_count, dataset.files.count()) == (False, 6, 1)


def test_a_corrected_base_is_applied_to_a_known_file(tmp_path, capsys):
    (tmp_path / "near.ttl").write_bytes(turtle('<wren> rdfs:label "Wren" .'))
    call_command("import_rdf", "near", tmp_path / "near.ttl")
    call_command("import_rdf", "near", tmp_path / "near.ttl", "--base", EX)
    capsys.readouterr()
    call_command("export_rdf", "near")
    assert capsys.readouterr().out == f'<{EX}wren> <{rdflib.RDFS.label}> "Wren" .\n'


@pytest.mark.parametrize(
    ("slug", "options", "cause"),
    [
        ("no/slug", [], "valid “slug”"),
        ("birds", ["missing.ttl"], "No such file"),
        ("birds", ["--base", "example.org"], "absolute IRI"),
        ("birds", ["--type", EX + "Fish"], f"classes are: {EX}Bird"),
    ],
)
def test_a_wrong_argument_is_refused_with_its_cause(birds_file, slug, options, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("import_rdf", slug, birds_file, *options)
    assert not Dataset.objects.exists()

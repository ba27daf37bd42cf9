"""A file is read again only when something that its reading depends on has changed."""

import io
import shutil

import pytest
from PIL import Image

from rdfsearch.services import datasets, reading, sources
from tests.rdfsearch.graphs import BIRDS, pictures_of, turtle
from tests.rdfsearch.versions.curator import TRAITS


@pytest.fixture
def read(monkeypatch):
    """The names of the files that have been read."""
    names, documents_of = [], reading.documents_of
    monkeypatch.setattr("rdfsearch.services.parsed.MIN_STATEMENTS", 0)
    monkeypatch.setattr(
        reading, "documents_of", lambda file, *rest: names.append(file.name) or documents_of(file, *rest)
    )
    return names


def test_an_edit_reads_no_file_and_a_new_choice_reads_only_the_tables(empty, read):
    empty.upload("traits.csv", TRAITS)
    empty.correct("Osprey", "Colour: brown", "white")
    assert (read, empty.row("Osprey")["Colour"]) == (["traits.csv"], "white")
    empty.upload("birds.ttl", turtle(BIRDS))
    read.clear()
    empty.choose(kinds={"Recorder": "ignored"})
    assert read == ["traits.csv"]
    assert "ann@example.org" not in empty.public()


def test_nothing_is_kept_of_a_deleted_file(empty, read):
    empty.upload("traits.csv", TRAITS)
    empty.upload("birds.ttl", turtle(BIRDS))

    def files_with(text):
        return [path for path in empty.dataset.folder.glob("parsed/*/*") if text in path.read_bytes()]

    assert files_with(b"Loch Garten")
    sources.delete_file(empty.file)
    empty.built()
    assert not files_with(b"Loch Garten") and files_with(b"Kingfisher")


def test_a_picture_whose_copy_has_gone_is_read_again(empty, read):
    empty.upload("traits.csv", TRAITS)
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "PNG")
    empty.upload("Osprey.png", picture.getvalue())
    shutil.rmtree(empty.dataset.folder / "renditions")
    datasets.rebuild(empty.dataset)
    assert pictures_of(empty.built(), "Osprey") == [("Osprey.png", "", "")]
    assert len(list(empty.dataset.folder.glob("renditions/*.webp"))) == 2


def test_an_edit_made_while_a_lost_build_is_made_again_is_not_passed_over(me, monkeypatch):
    dataset, graph = me.dataset, reading.FileReader.graph

    def unpublishing_meanwhile(*arguments):
        monkeypatch.setattr(reading.FileReader, "graph", graph)
        sources.unpublish_file(me.file)
        return graph(*arguments)

    shutil.rmtree(dataset.folder / "builds")
    monkeypatch.setattr("kxsite.collections.builds._opened", {})
    monkeypatch.setattr(reading.FileReader, "graph", unpublishing_meanwhile)
    datasets.rebuild(dataset)
    assert me.built() is None

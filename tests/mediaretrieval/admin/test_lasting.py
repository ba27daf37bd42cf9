"""Edits in the admin, against real imports, builds and clusterings."""

import numpy as np
import pytest
from django.core.management import call_command
from PIL import Image

from mediaretrieval.admin.clusters import in_use
from mediaretrieval.engine.clustering import partitions
from mediaretrieval.models import Cluster, Edit, Item, Library, TagSuggestion
from mediaretrieval.services import libraries

PICTURES = {
    "cow": ["A cow in a pasture,cow;barn;pasture"] * 3 + ["A cow in a pasture by a barn,cow;pasture"],
    "boat": ["A sailing boat in a harbour,boat;harbour"] * 3,
    "piano": ["A piano at a concert,piano;music"] * 3,
}


@pytest.fixture
def import_pictures(tmp_path, run_jobs, wordnet):
    folder, sheet = tmp_path / "pictures", tmp_path / "sheet.csv"
    folder.mkdir()
    rows = {f"{topic}{n}.png": row for topic, rows in PICTURES.items() for n, row in enumerate(rows)}
    for shade, name in enumerate(rows):
        Image.new("L", (8, 8), shade).save(folder / name)
    sheet.write_text("file,description,tags\n" + "".join(f"{name},{row}\n" for name, row in rows.items()))

    def run():
        call_command("import_images", "farm", str(folder), "--metadata", str(sheet), "--public")
        run_jobs()

    run()
    return run


def item(name):
    return Item.objects.get(name=f"{name}.png")


def found(client, words):
    return [hit["name"] for hit in client.get("/api/libraries/farm/images/search", {"q": words}).json()["results"]]


def test_edit_shows_in_search_and_outlasts_the_same_upload(visit, client, import_pictures, run_jobs):
    visit(f"item/{item('boat0').pk}/change/").save(description="A volcano", tags="boat, lava")
    run_jobs()
    assert found(client, "lava") == ["boat0.png"]
    import_pictures()
    assert (item("boat0").description, item("boat0").tags) == ("A volcano", ["boat", "lava"])
    visit("edit/").press("Undo: Changed description and tags of “boat0.png”")
    run_jobs()
    assert found(client, "lava") == []


def test_names_moves_and_merges_outlast_reclustering_and_can_then_be_undone(visit, import_pictures, run_jobs):
    def recluster():
        visit("library/").act("recluster", Library.objects.all())
        assert {job.state for job in run_jobs()} == {"done"}

    cows, boats, pianos = (item(f"{topic}0").cluster for topic in PICTURES)
    visit(f"cluster/{boats.pk}/change/").save(curator_name="Leisure")
    visit("item/").act("move", [item("boat1")]).submit(cluster=cows.pk)
    visit("cluster/").act("merge", [boats, pianos]).submit(target=boats.pk)
    recluster()
    assert item("boat1").cluster == cows
    assert sorted(Cluster.objects.get(curator_name="Leisure").items.values_list("name", flat=True)) == [
        f"{name}.png" for name in ("boat0", "boat2", "piano0", "piano1", "piano2")
    ]
    visit("edit/").act("undo", Library.objects.get().edits.all())
    recluster()
    assert [item(name).cluster for name in ("cow1", "boat1", "piano1")] == [cows, boats, pianos]


def test_rejected_suggestion_does_not_come_back(visit, import_pictures, run_jobs):
    waiting = TagSuggestion.objects.filter(item=item("cow3"), state="pending")
    visit("tagsuggestion/").press("Reject barn for cow3.png")
    run_jobs()
    assert not waiting.exists()
    visit(f"library/{Library.objects.get().pk}/tags/").submit(chosen="barn", name="Barns")
    import_pictures()
    assert not waiting.exists()


def test_a_rejection_covers_other_spellings_of_the_tag(import_pictures, run_jobs):
    assert TagSuggestion.objects.filter(item=item("cow3"), tag="barn").update(tag="Barns", state="rejected") == 1
    libraries.changed(Library.objects.get())
    run_jobs()
    assert not TagSuggestion.objects.filter(item=item("cow3"), state="pending").exists()


def members():
    return {cluster.name: sorted({item.name[:-5] for item in cluster.items.all()}) for cluster in in_use()}


def test_a_merge_keeps_the_name_that_a_curator_gave_whichever_is_the_target(visit, import_pictures):
    cows, boats = item("cow0").cluster, item("boat0").cluster
    visit(f"cluster/{boats.pk}/change/").save(curator_name="Leisure")
    for typed in ({}, {"target": cows.pk}):
        visit("cluster/").act("merge", [cows, boats]).submit(**typed)
        assert members()["Leisure"] == ["boat", "cow"]
        visit("edit/").act("undo", [Edit.objects.first()])
        assert (members()["Leisure"], item("cow0").cluster.curator_name) == (["boat"], "")


@pytest.mark.parametrize("merged", [["boat"], ["boat", "piano"]], ids=["named", "merged"])
def test_a_threshold_can_be_tried_and_taken_back(visit, import_pictures, run_jobs, monkeypatch, merged):
    def try_threshold(threshold):
        visit(f"library/{Library.objects.get().pk}/change/").save(threshold=threshold)
        assert {job.state for job in run_jobs()} == {"done"}

    chosen = [item(f"{topic}0").cluster for topic in merged]
    visit(f"cluster/{chosen[0].pk}/change/").save(curator_name="Leisure")
    if len(chosen) > 1:
        visit("cluster/").act("merge", chosen).submit()
    before = members()
    with monkeypatch.context() as patch:  # these topics are too far apart for any threshold to join them
        patch.setattr(partitions, "place", lambda vectors, threshold, labels, free: np.zeros_like(labels))
        try_threshold(0.1)
    assert len(members()) <= 2
    try_threshold(0.5)
    assert members() == before and before["Leisure"] == merged

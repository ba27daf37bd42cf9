"""Changes that take many transactions. Batches are made tiny here, and a kill is an exception in the first pause."""

from types import SimpleNamespace

import pytest
from django.db import connection

from kxsite.collections import turns as shared_turns
from kxsite.collections.deletion import delete_collection
from kxsite.collections.maintenance import clean_up
from kxsite.engine import batching
from kxsite.jobs.models import Job
from mediaretrieval import jobs
from mediaretrieval.models import Cluster, Edit, Item, Library
from mediaretrieval.services import deletion, libraries
from mediaretrieval.services.edits import items, tags
from mediaretrieval.services.edits.history import undo
from tests.mediaretrieval.admin.pages import ADMIN
from tests.mediaretrieval.albums import FARM, described, found, send
from tests.mediaretrieval.services.edits.rows import column, library_of, named


class Killed(BaseException):
    pass


def kill():
    raise Killed


@pytest.fixture
def in_pauses(monkeypatch):
    """A list of functions, of which one runs in each pause between two transactions."""
    todo = []
    clock = SimpleNamespace(monotonic=shared_turns.time.monotonic, sleep=lambda _: todo and todo.pop(0)())
    monkeypatch.setattr(shared_turns, "time", clock)
    monkeypatch.setattr(shared_turns, "TURN_SECONDS", 0)
    monkeypatch.setattr(batching, "BATCH_SIZE", 2)
    monkeypatch.setattr(deletion, "PURGE_SIZE", 2)
    return todo


@pytest.mark.django_db(transaction=True)
def test_an_action_on_all_items_frees_the_database_between_its_batches(curator, in_pauses):
    library, seen = library_of(*[[]] * 5), []
    in_pauses += [lambda: seen.append((connection.in_atomic_block, column(library, "published").count(False)))] * 2
    curator.post(f"{ADMIN}item/", {"action": "unpublish", "index": 0, "select_across": 1, "_selected_action": 1})
    assert seen == [(False, 2), (False, 4)]
    assert column(library, "published") == [False] * 5


def test_an_edit_that_was_killed_is_finished_and_is_undone_in_one_step(curator, in_pauses, run_jobs):
    library = library_of(*[["cow"]] * 5)
    in_pauses.append(kill)
    with pytest.raises(Killed):
        tags.add_tags(library, curator.user, library.items.all(), ["barn"])
    assert column(library, "tags") == [["cow", "barn"]] * 2 + [["cow"]] * 3
    run_jobs()
    assert column(library, "tags") == [["cow", "barn"]] * 5
    undo(Edit.objects.get(), curator.user)
    assert column(library, "tags") == [["cow"]] * 5


def test_unpublishing_overrules_a_publishing_that_was_cut_short(curator, in_pauses, run_jobs):
    library = library_of(*[[]] * 5, published=False)
    in_pauses.append(kill)
    with pytest.raises(Killed):
        items.set_published(library, curator.user, library.items.all(), True)
    items.set_published(library, curator.user, named(library, 4), False)
    run_jobs()
    assert column(library, "published") == [True] * 4 + [False]


def test_what_others_do_between_the_batches_stays(curator, in_pauses):
    library = library_of(*[["cow"]] * 6)

    def meanwhile():
        items.edit_item(named(library, 3).get(), curator.user, {"tags": ["cow", "hen"]})
        items.edit_item(named(library, 4).get(), curator.user, {"tags": []})
        deletion.delete_items(named(library, 5))

    in_pauses.append(meanwhile)
    tags.rename_tags(library, curator.user, ["cow"], "cattle")
    assert column(library, "tags") == [["cattle"]] * 3 + [["hen", "cattle"], []]


def test_deleted_items_are_gone_before_their_rows_are(
    farm, client, curator, in_pauses, run_jobs, django_capture_on_commit_callbacks
):
    collie = farm.items.first()
    deletion.delete_items(farm.items.exclude(name="tractor.png"))
    assert Item.with_deleted.count() == 5
    assert [who.get(collie.thumbnail_url).status_code for who in (client, curator)] == [404, 404]
    assert (found(client, "dog"), found(client, "tractor")) == ([], ["tractor.png"])
    assert set(farm.clusters.values_list("machine_name", flat=True)) == {""}
    assert ">1 item<" in curator.get(f"{ADMIN}library/").text
    with django_capture_on_commit_callbacks(execute=True):
        assert {job.state for job in run_jobs()} == {"done"}
    assert (Item.with_deleted.count(), len(list((farm.folder / "originals").iterdir()))) == (1, 1)


def test_a_picture_can_be_sent_again_while_its_deletion_waits(
    farm, client, in_pauses, run_jobs, django_capture_on_commit_callbacks
):
    send(described({"collie.png": FARM["collie.png"]}))
    deletion.delete_items(farm.items.all())
    with django_capture_on_commit_callbacks(execute=True):
        assert {job.state for job in run_jobs()} == {"done"}
    assert found(client, "dog") == ["collie.png"]
    assert client.get(Item.with_deleted.get().thumbnail_url).getvalue()


def test_a_deleted_library_is_gone_at_once_and_purged_even_if_its_job_is_lost(farm, curator, in_pauses, run_jobs):
    tags.add_tags(farm, curator.user, farm.items.all(), ["field"])
    delete_collection(farm)
    assert (curator.get("/libraries/farm/").status_code, Item.with_deleted.count()) == (404, 5)
    for rows in ("library", "item", "cluster", "edit", "tagsuggestion"):
        assert curator.get(f"{ADMIN}{rows}/").context["cl"].result_count == 0
    again = Library.objects.create_titled("Farm", "images")
    Job.objects.cancel()
    assert clean_up() == []
    assert [(job.kind, job.state) for job in run_jobs()] == [(jobs.PURGE.name, "done")]
    assert (again.slug, Library.with_deleted.get()) == ("farm", again)
    assert not (Item.with_deleted.exists() or Cluster.objects.exists() or Edit.objects.exists())


@pytest.mark.parametrize("pause", range(5))
def test_no_name_quotes_an_item_that_is_unpublished_while_clusters_are_saved(farm, curator, in_pauses, run_jobs, pause):
    dogs = farm.items.filter(description__contains="dog")
    farm.clusters.all().delete()
    libraries.recluster(farm)

    def unpublish():
        items.set_published(farm, curator.user, dogs.filter(name="collie.png"), False)
        jobs.INDEX.jobs(farm).cancel()

    in_pauses += [lambda: None] * pause + [unpublish]
    run_jobs()
    assert (dogs.last().cluster.machine_name, farm.items.last().cluster.machine_name != "") == ("", True)

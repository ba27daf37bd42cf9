"""What tidying removes, and what it must leave."""

import io
import os
import shutil
import time
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from kxsite.collections.deletion import delete_collection
from kxsite.collections.embeddings import vector_cache
from kxsite.collections.maintenance import clean_up
from kxsite.engine.encoders import PictureEncoder, SentenceEncoder
from kxsite.engine.encoders.cache import text_key
from kxsite.jobs import supervisor
from kxsite.jobs.models import Job
from kxsite.jobs.queue import retry
from mediaretrieval import jobs as library_jobs
from mediaretrieval.models import Item, Library, Upload
from mediaretrieval.services import deletion
from rdfsearch import jobs as dataset_jobs
from rdfsearch.engine.ranking.text_score import profile
from rdfsearch.models import Dataset
from rdfsearch.services import sources
from rdfsearch.services.builds import INDEX
from tests.kxsite.sites import wait_for
from tests.mediaretrieval.albums import found, png, send
from tests.rdfsearch.graphs import BIRDS, new_dataset, turtle


def age(folder, hours=2):
    then = time.time() - 3600 * hours
    for path in folder.rglob("*"):
        os.utime(path, (then, then))


def plant(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("left over")
    return [folder / name for name in names]


def files(folder):
    return {path for path in folder.rglob("*") if path.is_file() and path.name != "tidy.lock"}


def ago(**length):
    return timezone.now() - timedelta(**length)


def test_leftovers_go_after_an_hour_and_nothing_else_does(dataset, farm, data_dir):
    wanted = files(data_dir)
    inside = f"builds/{dataset.build}"
    plant(dataset.folder, "originals/abc", "originals/incoming-1/file", "builds/99-a/build.npy", "pictures/a.part")
    plant(dataset.folder, f"{inside}/model_sets/1-a/x", f"{inside}/embeddings/1-a/x", "pretrained/1-a/x")
    plant(farm.folder, "originals/abc", "renditions/abc-preview.webp", "builds/0-a/x", "incoming/abc/file")
    plant(data_dir, "locks/claim-00000000-0000-0000-0000-000000000000.lock")
    everything = files(data_dir)
    age(data_dir, hours=0.9)
    assert (clean_up(), files(data_dir)) == ([], everything)
    age(data_dir)
    assert (clean_up(), files(data_dir)) == ([], wanted)


def test_what_a_slow_job_or_a_slow_upload_has_written_stays(dataset, data_dir):
    kept = plant(dataset.folder, "builds/2-a/build.json", "originals/first")
    age(data_dir)
    plant(dataset.folder, "originals/latest")
    job = Job.objects.create(kind="slow", state="running", started_at=ago(hours=3))
    clean_up()
    assert [path.exists() for path in kept] == [True, True]
    job.delete()
    clean_up()
    assert [path.exists() for path in kept] == [False, True]


def test_a_deletion_that_was_cut_short_is_finished(dataset, farm, data_dir):
    delete_collection(dataset)  # this test's transaction never commits, so the folders stay
    delete_collection(farm)
    Job.objects.update(ended_at=ago(hours=2))
    assert dataset.folder.exists() and farm.folder.exists()
    age(data_dir)
    assert (clean_up(), files(data_dir) - files(data_dir / "locks"), Job.objects.count()) == ([], set(), 0)


def test_starting_on_another_database_deletes_nothing(farm, data_dir):
    before = files(data_dir)
    Library.objects.all().delete()
    age(data_dir)
    assert (clean_up(), files(data_dir)) == ([], before)


def test_an_import_that_failed_after_moving_its_files_can_be_retried_much_later(
    run_jobs, data_dir, client, monkeypatch
):
    send({"owl.png": png(1)}, tags=["owl"])
    with monkeypatch.context() as broken:
        broken.setattr(Item.objects, "bulk_create", lambda items: 1 / 0)
        (job,) = run_jobs()
    age(data_dir, hours=1000)
    Job.objects.update(ended_at=ago(hours=1000))
    clean_up()
    retry(job.pk)
    run_jobs()
    assert (job.state, found(client, "owl")) == ("failed", ["owl.png"])


def test_changes_whose_process_died_before_queuing_their_job_get_one(run_jobs, client):
    send({"owl.png": png(1)}, tags=["owl"])
    new_dataset()
    Job.objects.all().delete()
    Upload.objects.update(created_at=ago(hours=2))
    clean_up()
    assert sorted(Job.objects.values_list("kind", flat=True)) == [library_jobs.IMPORT.name, dataset_jobs.BUILD.name]
    Job.objects.cancel()
    clean_up()
    assert not Job.objects.active().exists()


def test_ended_jobs_go_after_a_week_unless_their_retry_is_still_needed(db):
    rows = [("a", "done", 8), ("b", "done", 6), ("c", "failed", 9), ("d", "failed", 9), ("d", "done", 8)]
    for kind, state, days in rows:
        Job.objects.create(kind=kind, state=state, ended_at=ago(days=days))
    clean_up()
    assert sorted(Job.objects.values_list("kind", flat=True)) == ["b", "c"]


def test_only_the_vectors_of_what_was_deleted_go(dataset, farm, run_jobs):
    digests = [item.digest for item in farm.items.all()]
    texts = [text_key("A dog sleeps dog, pet"), text_key("An earlier description")]
    cache, entities = vector_cache(farm), vector_cache(dataset)
    cache.put(PictureEncoder, digests, np.ones((5, 768)))
    cache.put(SentenceEncoder, texts, np.ones((2, 384)))
    heron = text_key(profile(INDEX.load(dataset), 0))
    entities.put(SentenceEncoder, [heron, *map(str, range(200))], np.ones((201, 384)))
    farm.items.filter(digest=digests[1]).update(published=False)
    deletion.delete_items(farm.items.filter(digest=digests[0]))
    run_jobs()
    assert clean_up() == []
    assert (cache.missing(PictureEncoder, digests), cache.missing(SentenceEncoder, texts)) == (digests[:1], texts[1:])
    assert entities.missing(SentenceEncoder, [heron, "0"]) == ["0"]
    assert (entities.folder / "vectors.sqlite3").stat().st_size < 50 * 384 * 4


def test_deleting_a_file_spares_the_same_bytes_in_another_curator_s_upload(db, django_capture_on_commit_callbacks):
    source = new_dataset().files.get()
    time.sleep(0.02)  # a file's clock is coarse
    stored = sources.store_files(source.dataset, [("again.ttl", io.BytesIO(turtle(BIRDS)))])
    with django_capture_on_commit_callbacks(execute=True):
        sources.delete_file(source)
    (again,) = sources.add_sources(source.dataset, stored).added
    assert again.path.read_bytes() == turtle(BIRDS)


def test_an_upload_whose_file_has_gone_is_not_accepted(db):
    dataset = Dataset.objects.create(slug="birds")
    stored = sources.store_files(dataset, [("birds.ttl", io.BytesIO(turtle(BIRDS)))])
    shutil.rmtree(dataset.folder)
    with pytest.raises(FileNotFoundError):
        sources.add_sources(dataset, stored)
    assert not dataset.files.exists()


def test_workers_tidy_by_themselves(data_dir, monkeypatch):
    (stale,) = plant(data_dir, "locks/claim-00000000-0000-0000-0000-000000000000.lock")
    age(data_dir)
    for name, value in {
        "DJANGO_SETTINGS_MODULE": "kxsite.settings",
        "KX_DATA_DIR": data_dir,
        "DATABASE_URL": "",
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(supervisor, "FIRST_TIDY_SECONDS", 0)
    monkeypatch.setattr(supervisor, "_keep_alive", lambda queue, stopping: None)
    with supervisor.supervised_workers():
        assert wait_for(lambda: not stale.exists())

"""Large encoding jobs are shared out as children, and interrupted ones leave nothing undone."""

import numpy as np
import pytest

from kxsite.collections.embeddings import vector_cache
from kxsite.engine import encoders
from kxsite.jobs.models import Job
from kxsite.jobs.queue import finish_here, retry
from kxsite.jobs.runner import run_queued
from mediaretrieval import jobs as library_jobs
from mediaretrieval.services.maintenance import vector_keys
from mediaretrieval.tasks import embed
from rdfsearch import jobs as dataset_jobs
from rdfsearch.engine.ranking.text_score import profile
from rdfsearch.services import embeddings
from rdfsearch.services.builds import EMBEDDINGS, INDEX
from tests.mediaretrieval.albums import FARM, described, send
from tests.mediaretrieval.tasks.test_stages import run_only
from tests.rdfsearch.graphs import add_file, new_dataset


@pytest.fixture
def small_parts(monkeypatch):
    for task in (embed.SENTENCES, embed.PICTURES, *embeddings.TASKS.values()):
        monkeypatch.setattr(task, "shard_size", 2)


def seen(models):
    return [len(model.seen) for model in models]


def run_children():
    children = list(Job.objects.active().exclude(parent=None))
    for child in reversed(children):
        run_queued(child.pk, "another worker")
    return len(children)


def farm_awaiting_vectors():
    library = send(described(FARM)).library
    for kind in (library_jobs.IMPORT.name, library_jobs.INDEX.name):
        run_only(kind)
    return library


def test_a_dataset_s_children_encode_each_entity_once_and_in_its_own_row(models, small_parts, run_jobs):
    dataset = new_dataset()
    run_only(dataset_jobs.BUILD.name)
    run_only(dataset_jobs.EMBED_TEXTS.name)
    assert (seen(models), run_children(), seen(models)) == ([0, 0], 3, [6, 0])
    assert {job.state for job in run_jobs()} == {"done"}
    assert (seen(models), Job.objects.filter(parent__kind=dataset_jobs.EMBED_LABELS.name).count()) == ([6, 6], 3)
    dataset.refresh_from_db()
    texts = [profile(INDEX.load(dataset), entity) for entity in range(6)]
    assert np.array_equal(EMBEDDINGS.load(dataset).texts, models[0].texts(texts))


def test_a_dataset_that_changes_while_its_children_wait_gets_the_vectors_of_its_new_build(
    models, small_parts, run_jobs
):
    dataset = new_dataset()
    run_only(dataset_jobs.BUILD.name)
    run_only(dataset_jobs.EMBED_TEXTS.name)
    add_file(dataset, ':robin a :Bird ; rdfs:label "Robin" ; :colour "red" .', name="robin.ttl")
    assert {job.state for job in run_jobs()} == {"done"}
    dataset.refresh_from_db()
    assert (len(EMBEDDINGS.load(dataset).labels), seen(models)) == (7, [7, 7])


def test_a_library_s_children_encode_each_text_and_picture_once(models, small_parts, run_jobs):
    library = farm_awaiting_vectors()
    run_only(library_jobs.EMBED.name)
    assert (seen(models), run_children(), seen(models)) == ([0, 0], 2, [5, 0])
    run_only(library_jobs.EMBED.name)
    assert (run_children(), seen(models)) == (2, [5, 5])
    assert {job.state for job in run_jobs()} == {"done"}
    library.refresh_from_db()
    assert (library.awaiting_vectors, seen(models)) == (0, [5, 5])


def test_a_second_job_waits_for_the_children_of_the_first(models, small_parts, db):
    library = farm_awaiting_vectors()
    run_only(library_jobs.EMBED.name)
    library_jobs.EMBED.enqueue(library)
    assert not Job.objects.claimable().filter(kind=library_jobs.EMBED.name).exists()


def test_a_command_does_large_work_itself(models, small_parts, db):
    finish_here(send(described(FARM)).library.job_subject)
    assert (seen(models), Job.objects.exclude(parent=None).count()) == ([5, 5], 0)


def test_small_work_stays_one_job(models, farm):
    assert (seen(models), Job.objects.exclude(parent=None).count()) == ([5, 5], 0)


def test_vectors_cached_by_a_run_that_died_reach_the_searches(models, run_jobs):
    library = farm_awaiting_vectors()
    cache, keys = vector_cache(library), list(vector_keys(library))
    for model in models:
        cache.put(model, keys, np.ones((len(keys), model.dimensions)))
    run_jobs()
    library.refresh_from_db()
    assert (library.awaiting_vectors, seen(models)) == (0, [0, 0])


def test_a_worker_goes_on_with_what_a_killed_command_meant_to_do_next(models, run_jobs):
    dataset = new_dataset()
    Job.objects.update(arguments={"dataset": dataset.pk, "caller_trains": True})
    run_jobs()
    dataset.refresh_from_db()
    assert dataset.model_set and EMBEDDINGS.load(dataset).labels is not None


def test_a_download_that_failed_is_made_up_for_by_retry(models, run_jobs, monkeypatch):
    def unavailable(in_job=False):
        raise encoders.EncoderUnavailable("The model could not be downloaded")

    dataset = new_dataset()
    with monkeypatch.context() as outage:
        outage.setattr(encoders, "sentences", unavailable)
        (failed,) = [job for job in run_jobs() if job.error]
    retry(failed.pk)
    run_jobs()
    dataset.refresh_from_db()
    assert len(EMBEDDINGS.load(dataset).labels) == 6

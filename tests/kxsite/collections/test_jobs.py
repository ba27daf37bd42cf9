from importlib import import_module

import pytest
from django.apps import apps
from django.utils.module_loading import import_string

from kxsite.collections.jobs import JobKind
from kxsite.jobs.models import Job, Queue
from mediaretrieval import jobs as library_jobs
from rdfsearch import jobs as dataset_jobs
from rdfsearch.models import Dataset

KINDS = [kind for module in (dataset_jobs, library_jobs) for kind in vars(module).values() if isinstance(kind, JobKind)]
RELEASED = {
    "rdfsearch": "build training encode looks encode_part pictures evaluation trial pretraining tuning "
    "transfer_evaluation transfer_trial",
    "mediaretrieval": "import index encode encode_part cluster suggest fetch extract",
}


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_a_kind_names_a_function_of_a_run_and_its_target(kind):
    annotations = list(import_string(kind.function).__annotations__.values())
    assert annotations[1:] == [kind.model, None]


def test_a_job_that_a_release_left_in_the_queue_still_has_its_kind():
    assert {f"{app}.{name}" for app, names in RELEASED.items() for name in names.split()} <= {k.name for k in KINDS}


def test_braces_in_a_title_stay_text(db):
    dataset = Dataset.objects.create(slug="sets", title="{0.key} {}")
    assert dataset_jobs.BUILD.enqueue(dataset).title == "Import and train {0.key} {}"


def test_only_what_fetches_is_on_the_fetch_queue():
    assert {kind.name for kind in KINDS if kind.queue == Queue.FETCH} == {"mediaretrieval.fetch", "rdfsearch.pictures"}


def test_a_call_chooses_the_queue_and_a_waiting_job_moves_to_the_short_one_but_never_back(db):
    dataset = Dataset.objects.create(slug="birds", title="Birds")
    seen = []
    for short in (False, True, False):
        dataset_jobs.BUILD.enqueue(dataset, short=short)
        seen.append(dataset_jobs.BUILD.jobs(dataset).get().queue)
    assert seen == ["long", "short", "short"]


def test_fetching_that_a_release_left_in_the_long_queue_moves_to_its_own(db):
    for kind in ("mediaretrieval.fetch", "rdfsearch.pictures", "rdfsearch.build"):
        Job.objects.create(kind=kind, queue="long")
    import_module("kxsite.jobs.migrations.0002_fetch_queue").move_fetching(apps, None)
    assert [job.queue for job in Job.objects.claimable()] == ["fetch", "fetch", "long"]

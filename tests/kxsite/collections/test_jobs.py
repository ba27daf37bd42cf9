import pytest
from django.utils.module_loading import import_string

from kxsite.collections.jobs import JobKind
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

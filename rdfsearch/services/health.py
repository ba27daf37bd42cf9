"""A dataset's health report. It takes many seconds on a wide table, so a job makes it when a curator asks."""

from kxsite.jobs.models import Job
from rdfsearch import jobs
from rdfsearch.engine.classifiers.model_set import AUTO
from rdfsearch.engine.evaluation.health.report import HealthReport
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset
from rdfsearch.services.builds import HEALTH, live_models

SMALL_ENTITIES, SMALL_FACETS = 5000, 100  # whose report takes a few seconds, and need not wait for the long jobs


def model_version(dataset: Dataset, index: DatasetIndex) -> str:
    return f"{dataset.build}:{dataset.model_set}:{live_models(dataset, index)[AUTO].name}"


def current_report(dataset: Dataset, index: DatasetIndex) -> HealthReport | None:
    report = HEALTH.load(dataset)
    return report if report and report.model_version == model_version(dataset, index) else None


def awaited_job(dataset: Dataset, index: DatasetIndex) -> Job | None:
    """The job that is making the report, or one on the same data that failed or was cancelled and waits for Retry."""
    last = jobs.CHECK_HEALTH.jobs(dataset).order_by("pk").last()
    is_stopped = last and last.is_retryable and last.arguments["version"] == model_version(dataset, index)
    return last if last and (last.is_active or is_stopped) else None


def request_report(dataset: Dataset, index: DatasetIndex) -> None:
    if not current_report(dataset, index) and not awaited_job(dataset, index):
        is_small = index.features.entity_count <= SMALL_ENTITIES and len(index.features.facets) <= SMALL_FACETS
        jobs.CHECK_HEALTH.enqueue(dataset, short=is_small, version=model_version(dataset, index))

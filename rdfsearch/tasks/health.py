"""The job that makes a dataset's health report."""

from dataclasses import replace

from kxsite.jobs.runner import Run
from rdfsearch.engine.classifiers.model_set import AUTO
from rdfsearch.engine.evaluation.health.report import HealthReport
from rdfsearch.models import Dataset
from rdfsearch.services.builds import HEALTH, INDEX, live_models
from rdfsearch.services.health import current_report, model_version


def check_health(run: Run, dataset: Dataset) -> None:
    if (index := INDEX.load(dataset)) is None or current_report(dataset, index):
        return
    run.progress("Looking for gaps and lookalikes", 0.1)
    report = HealthReport.of(index, live_models(dataset, index)[AUTO])
    HEALTH.publish(run, dataset, replace(report, model_version=model_version(dataset, index)))

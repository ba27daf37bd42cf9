"""The job that follows a build: it trains networks on the live catalogue, which is searchable meanwhile."""

import shutil
import time

from kxsite.files import builds
from kxsite.jobs.models import Job
from kxsite.jobs.running import JobError, Run
from rdfsearch import curating
from rdfsearch.classifiers.auto import compare, default_repertoire
from rdfsearch.classifiers.repertoire import Repertoire
from rdfsearch.classifiers.training import DoesNotFit, Progress, Trainer
from rdfsearch.live import live_catalogue, live_repertoire
from rdfsearch.models import Dataset

SEED = 0
LOOK_SECONDS = 1.0


class OvertakenError(Exception):
    """The dataset has changed, or is about to, so what is being trained would never be served."""


def train(run: Run, dataset: Dataset) -> None:
    try:
        _train(run, dataset)
    except OvertakenError:
        curating.queue_training(dataset)
    except DoesNotFit as error:
        raise JobError(f"The chosen model does not fit this dataset, so Auto answers. {error}") from error
    finally:
        # Saving makes the folder of a dataset that was deleted meanwhile again.
        if not Dataset.objects.filter(key=dataset.key).exists():
            shutil.rmtree(dataset.folder, ignore_errors=True)


def _train(run: Run, dataset: Dataset) -> None:
    if (catalogue := live_catalogue(dataset)) is None:
        return
    trainer, progress = Trainer(catalogue.features, catalogue.model, SEED), giving_way(run, dataset)
    if (repertoire := live_repertoire(dataset)) is None:
        repertoire = default_repertoire(trainer, progress)
        _publish(run, dataset, repertoire)
    if dataset.wanted_model not in repertoire.models(catalogue.model):
        network = trainer.network(dataset.wanted_model, progress)
        _publish(run, dataset, compare(trainer, [*repertoire.networks, network]))


def giving_way(run: Run, dataset: Dataset) -> Progress:
    """A waiting build goes first: after a withdrawal, visitors see nothing until it is live."""
    waiting = Job.objects.claimable().filter(kind=curating.BUILD_JOB, subject=dataset.job_subject)
    next_look = 0.0

    def progress(stage: str, done: float) -> None:
        nonlocal next_look
        run.progress(stage, done)
        if time.monotonic() >= next_look:
            next_look = time.monotonic() + LOOK_SECONDS
            if waiting.exists() or not Dataset.objects.filter(pk=dataset.pk, build=dataset.build).exists():
                raise OvertakenError

    return progress


def _publish(run: Run, dataset: Dataset, repertoire: Repertoire) -> None:
    folder, previous = dataset.repertoires_folder, dataset.repertoire
    name = builds.write(folder, dataset.build_revision, repertoire)
    with run.publishing():
        unchanged = Dataset.objects.filter(pk=dataset.pk, build=dataset.build, repertoire=previous)
        is_published = unchanged.update(repertoire=name)
    if spare := previous if is_published else name:
        shutil.rmtree(folder / spare, ignore_errors=True)
    if not is_published:
        raise OvertakenError
    dataset.repertoire = name

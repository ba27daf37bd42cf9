"""The job that follows a build: it trains networks on the live catalogue, which is searchable meanwhile."""

import shutil

from kxsite.engine import builds
from kxsite.jobs.runner import JobError, Run
from rdfsearch.engine.classifiers.model_set import Repertoire
from rdfsearch.engine.classifiers.selection import compare, default_repertoire
from rdfsearch.engine.classifiers.trainer import DoesNotFit, Trainer
from rdfsearch.models import Dataset
from rdfsearch.services import datasets
from rdfsearch.services.builds import live_catalogue, live_repertoire
from rdfsearch.tasks.preemption import OvertakenError, giving_way

SEED = 0


def train(run: Run, dataset: Dataset) -> None:
    try:
        _train(run, dataset)
    except OvertakenError:
        datasets.queue_training(dataset)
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

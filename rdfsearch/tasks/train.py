"""The job that follows a build: it trains networks on the live index, which is searchable meanwhile."""

import shutil

from kxsite.engine import builds
from kxsite.jobs.runner import JobError, Run
from rdfsearch.engine.classifiers.model_set import ModelSet
from rdfsearch.engine.classifiers.selection import compare, default_model_set
from rdfsearch.engine.classifiers.trainer import DoesNotFitError, Trainer
from rdfsearch.models import Dataset
from rdfsearch.services import datasets
from rdfsearch.services.builds import live_index, live_model_set
from rdfsearch.tasks.preemption import SupersededError, preemptible_progress

SEED = 0


def train(run: Run, dataset: Dataset) -> None:
    try:
        _train(run, dataset)
    except SupersededError:
        datasets.queue_training(dataset)
    except DoesNotFitError as error:
        raise JobError(f"The chosen model does not fit this dataset, so Auto answers. {error}") from error
    finally:
        # Saving makes the folder of a dataset that was deleted meanwhile again.
        if not Dataset.objects.filter(key=dataset.key).exists():
            shutil.rmtree(dataset.folder, ignore_errors=True)


def _train(run: Run, dataset: Dataset) -> None:
    if (index := live_index(dataset)) is None:
        return
    trainer, progress = Trainer(index.features, index.model, SEED), preemptible_progress(run, dataset)
    if (model_set := live_model_set(dataset)) is None:
        model_set = default_model_set(trainer, progress)
        _publish(run, dataset, model_set)
    if dataset.wanted_model not in model_set.models(index.model):
        network = trainer.network(dataset.wanted_model, progress)
        _publish(run, dataset, compare(trainer, [*model_set.networks, network]))


def _publish(run: Run, dataset: Dataset, model_set: ModelSet) -> None:
    folder, previous = dataset.model_sets_folder, dataset.model_set
    name = builds.write(folder, dataset.build_revision, model_set)
    with run.publishing():
        unchanged = Dataset.objects.filter(pk=dataset.pk, build=dataset.build, model_set=previous)
        is_published = unchanged.update(model_set=name)
    if spare := previous if is_published else name:
        shutil.rmtree(folder / spare, ignore_errors=True)
    if not is_published:
        raise SupersededError
    dataset.model_set = name

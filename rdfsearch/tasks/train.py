"""The job that follows a build: it trains networks on the live index, which is searchable meanwhile."""

from kxsite.jobs.runner import JobError, Run
from rdfsearch import jobs
from rdfsearch.engine.classifiers.model_set import ModelSet
from rdfsearch.engine.classifiers.selection import compare, default_model_set
from rdfsearch.engine.classifiers.trainer import DoesNotFitError, Trainer
from rdfsearch.models import Dataset
from rdfsearch.services.builds import INDEX, MODEL_SET
from rdfsearch.services.transfer import queue_tuning_if_due
from rdfsearch.tasks.preemption import SupersededError, preemptible_progress, requeued_if_superseded

SEED = 0


def train(run: Run, dataset: Dataset) -> None:
    try:
        with requeued_if_superseded(lambda: jobs.TRAIN.enqueue(dataset)):
            _train(run, dataset)
            queue_tuning_if_due(dataset)  # what judgments teach is weighted beside the live model
    except DoesNotFitError as error:
        raise JobError(f"The chosen model does not fit this dataset, so Auto answers. {error}") from error


def _train(run: Run, dataset: Dataset) -> None:
    if (index := INDEX.load(dataset)) is None:
        return
    trainer, progress = Trainer(index.features, index.model, SEED), preemptible_progress(run, dataset)
    if (model_set := MODEL_SET.load(dataset)) is None:
        model_set = default_model_set(trainer, progress)
        _publish(run, dataset, model_set)
    if dataset.wanted_model not in model_set.models(index.model):
        network = trainer.network(dataset.wanted_model, progress)
        _publish(run, dataset, compare(trainer, [*model_set.networks, network]))


def _publish(run: Run, dataset: Dataset, model_set: ModelSet) -> None:
    if not MODEL_SET.publish(run, dataset, model_set):
        raise SupersededError

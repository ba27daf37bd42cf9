"""A dataset's builds, and opening them for whoever may see the dataset."""

from typing import TYPE_CHECKING

from django.http import Http404, HttpRequest

from kxsite.auth import can_edit
from kxsite.collections.builds import BuildSlot, IndexSlot, NotReadyError, StageSlot
from kxsite.jobs.runner import JobError
from rdfsearch.engine import transfer
from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.classifiers.model_set import AUTO, ModelSet
from rdfsearch.engine.graph.classes import EVERYTHING
from rdfsearch.engine.index.dataset_index import FORMAT, DatasetIndex
from rdfsearch.engine.ranking.text_score import EntityEmbeddings
from rdfsearch.models import Dataset

if TYPE_CHECKING:  # no import needs these, and torch takes seconds and memory that most sites never need
    from rdfsearch.engine.evaluation.health.report import HealthReport
    from rdfsearch.engine.learning.lessons import Lessons
    from rdfsearch.engine.transfer.finetuning import SecondStage
    from rdfsearch.engine.transfer.pretraining import Pretrained

INDEX = IndexSlot(DatasetIndex, FORMAT)
MODEL_SET = StageSlot("model_set", "model_sets", ModelSet)
EMBEDDINGS = StageSlot("embeddings", "embeddings", EntityEmbeddings)
HEALTH: "StageSlot[HealthReport]" = StageSlot(
    "health", "health", "rdfsearch.engine.evaluation.health.report.HealthReport"
)
LESSONS: "StageSlot[Lessons]" = StageSlot("lessons", "lessons", "rdfsearch.engine.learning.lessons.Lessons")
RERANKER: "StageSlot[SecondStage]" = StageSlot(
    "reranker", f"rerankers-{transfer.FORMAT}", "rdfsearch.engine.transfer.finetuning.SecondStage"
)
PRETRAINED: "BuildSlot[Pretrained]" = BuildSlot(
    "pretrained", "pretrained", "rdfsearch.engine.transfer.pretraining.Pretrained", transfer.FORMAT, keep_open=False
)
STAGES: list[StageSlot] = [MODEL_SET, EMBEDDINGS, HEALTH, LESSONS, RERANKER]


def open_dataset(request: HttpRequest, slug: str) -> tuple[Dataset, DatasetIndex]:
    # Every search starts here, and having the ORM compile the query would take a twentieth of its time.
    dataset = next(iter(Dataset.objects.raw("SELECT * FROM rdfsearch_dataset WHERE slug = %s", [slug])), None)
    if dataset is None or not (dataset.is_public or can_edit(request.user, dataset)):
        raise Http404
    index = INDEX.load(dataset)
    if index is None or (dataset.build_holds_withdrawn_data and not can_edit(request.user, dataset)):
        raise NotReadyError(dataset)
    return dataset, index


def require_index(dataset: Dataset) -> DatasetIndex:
    """For a job that can do nothing without one."""
    if (index := INDEX.load(dataset)) is None:
        raise JobError(f"{dataset.title} has to be imported first.")
    return index


def live_models(dataset: Dataset, index: DatasetIndex) -> dict[str, Classifier]:
    """By name. The empty name is the live one: the curator's choice if it is trained, and otherwise Auto's."""
    models = (MODEL_SET.load(dataset) or ModelSet()).models(index.model)
    return models | {AUTO: models.get(dataset.wanted_model, models[AUTO])}


def class_choices(dataset: Dataset) -> list[str]:
    """What a curator may have searched: the proposed class, everything, or one of the data's classes."""
    index = INDEX.load(dataset)
    return ["", EVERYTHING, *(choice.iri for choice in (index.scope.choices if index else []))]

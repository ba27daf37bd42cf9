"""Open the build that a dataset points to, for whoever may see it."""

from pathlib import Path
from typing import TYPE_CHECKING

from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from kxsite.auth import is_curator
from kxsite.engine import builds
from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.classifiers.model_set import AUTO, ModelSet
from rdfsearch.engine.graph.classes import EVERYTHING
from rdfsearch.engine.index.dataset_index import FORMAT, DatasetIndex
from rdfsearch.engine.ranking.text_score import EntityEmbeddings
from rdfsearch.models import Dataset

if TYPE_CHECKING:
    from rdfsearch.engine.transfer.finetuning import SecondStage

_opened: dict[Path, tuple[str, DatasetIndex]] = {}
_model_sets: dict[Path, tuple[str, ModelSet]] = {}
_embeddings: dict[Path, tuple[str, EntityEmbeddings]] = {}
_second_stages: dict[Path, tuple[str, "SecondStage"]] = {}


def class_choices(dataset: Dataset) -> list[str]:
    index = live_index(dataset)
    return ["", EVERYTHING, *(choice.iri for choice in (index.scope.choices if index else []))]


class NotReadyError(Exception):
    """The dataset has no build, or no stage of one, that can answer."""

    def __init__(self, dataset: Dataset, state: str = "is being prepared. Try again in a moment.") -> None:
        super().__init__(f"{dataset.title} {state}")
        self.dataset = dataset


def visible_datasets(request: HttpRequest) -> QuerySet[Dataset]:
    return Dataset.objects.all() if is_curator(request.user) else Dataset.objects.filter(is_public=True)


def open_dataset(request: HttpRequest, slug: str) -> tuple[Dataset, DatasetIndex]:
    # Every search starts here, and having the ORM compile the query would take a tenth of its time.
    dataset = next(iter(Dataset.objects.raw("SELECT * FROM rdfsearch_dataset WHERE slug = %s", [slug])), None)
    if dataset is None or not (dataset.is_public or is_curator(request.user)):
        raise Http404
    index = live_index(dataset)
    if index is None or (dataset.build_holds_withdrawn_data and not is_curator(request.user)):
        raise NotReadyError(dataset)
    return dataset, index


def live_index(dataset: Dataset) -> DatasetIndex | None:
    if not dataset.build or dataset.build_format != FORMAT:
        return None
    name, index = _opened.get(dataset.folder, ("", None))
    if name == dataset.build:
        return index
    try:
        index = builds.read(dataset.folder / "builds" / dataset.build, DatasetIndex)
    except FileNotFoundError:
        # A newer build may have gone live, and this one been removed, since the row was read.
        missing = dataset.build
        dataset.refresh_from_db()
        return live_index(dataset) if dataset.build != missing else None
    _close_deleted()
    _opened[dataset.folder] = dataset.build, index
    return index


def live_model_set(dataset: Dataset) -> ModelSet | None:
    """The networks of the index that `live_index` gave for this same object; None until they are trained."""
    if not dataset.model_set:
        return None
    name, model_set = _model_sets.get(dataset.model_sets_folder, ("", None))
    if name == dataset.model_set:
        return model_set
    try:
        model_set = builds.read(dataset.model_sets_folder / dataset.model_set, ModelSet)
    except FileNotFoundError:
        # Only a successor on the same build will do: the caller already holds that build's index.
        successor = Dataset.objects.filter(pk=dataset.pk, build=dataset.build).exclude(model_set=dataset.model_set)
        return next(map(live_model_set, successor), None)
    _model_sets[dataset.model_sets_folder] = dataset.model_set, model_set
    return model_set


def live_embeddings(dataset: Dataset) -> EntityEmbeddings | None:
    """The sentence vectors of that same index; None until its entities are encoded."""
    if not dataset.embeddings or not (folder := dataset.embeddings_folder / dataset.embeddings).exists():
        return None
    name, embeddings = _embeddings.get(dataset.embeddings_folder, ("", None))
    if name == dataset.embeddings:
        return embeddings
    try:
        embeddings = builds.read(folder, EntityEmbeddings)
    except FileNotFoundError:
        return None
    _embeddings[dataset.embeddings_folder] = dataset.embeddings, embeddings
    return embeddings


def live_second_stage(dataset: Dataset) -> "SecondStage | None":
    """The GRU that was compared on that same index; None unless it gained."""
    if not dataset.reranker:
        return None
    name, stage = _second_stages.get(dataset.rerankers_folder, ("", None))
    if name == dataset.reranker:
        return stage
    if not (folder := dataset.rerankers_folder / dataset.reranker).exists():
        return None
    from rdfsearch.engine.transfer.finetuning import SecondStage

    try:
        stage = builds.read(folder, SecondStage)
    except FileNotFoundError:  # replaced since the row was read
        return None
    _second_stages[dataset.rerankers_folder] = dataset.reranker, stage
    return stage


def live_models(dataset: Dataset, index: DatasetIndex) -> dict[str, Classifier]:
    """By name. The empty name is the live one: the curator's choice if it is trained, and otherwise Auto's."""
    models = (live_model_set(dataset) or ModelSet()).models(index.model)
    return models | {AUTO: models.get(dataset.wanted_model, models[AUTO])}


def _close_deleted() -> None:
    """Deleted files hold their disk space for as long as they are mapped."""
    for opened in (_opened, _model_sets, _embeddings, _second_stages):
        for folder in [folder for folder in list(opened) if not folder.exists()]:
            opened.pop(folder, None)


def needs_building_again(dataset: Dataset) -> bool:
    """Whether the build is of an older format, or gone from the disk."""
    return bool(dataset.build) and live_index(dataset) is None

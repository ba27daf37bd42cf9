"""Open the build that a dataset points to, for whoever may see it."""

from pathlib import Path
from typing import TYPE_CHECKING

from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from kxsite.auth import is_curator
from kxsite.engine import builds
from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.classifiers.model_set import AUTO, Repertoire
from rdfsearch.engine.graph.classes import EVERYTHING
from rdfsearch.engine.index.dataset_index import FORMAT, Catalogue
from rdfsearch.engine.ranking.text_score import Meanings
from rdfsearch.models import Dataset

if TYPE_CHECKING:
    from rdfsearch.engine.transfer.finetuning import SecondStage

_opened: dict[Path, tuple[str, Catalogue]] = {}
_repertoires: dict[Path, tuple[str, Repertoire]] = {}
_meanings: dict[Path, tuple[str, Meanings]] = {}
_second_stages: dict[Path, tuple[str, "SecondStage"]] = {}


def class_choices(dataset: Dataset) -> list[str]:
    catalogue = live_catalogue(dataset)
    return ["", EVERYTHING, *(choice.iri for choice in (catalogue.scope.choices if catalogue else []))]


class NotReadyError(Exception):
    """The dataset has no build, or no stage of one, that can answer."""

    def __init__(self, dataset: Dataset, state: str = "is being prepared. Try again in a moment.") -> None:
        super().__init__(f"{dataset.title} {state}")
        self.dataset = dataset


def visible_datasets(request: HttpRequest) -> QuerySet[Dataset]:
    return Dataset.objects.all() if is_curator(request.user) else Dataset.objects.filter(is_public=True)


def open_dataset(request: HttpRequest, slug: str) -> tuple[Dataset, Catalogue]:
    # Every search starts here, and having the ORM compile the query would take a tenth of its time.
    dataset = next(iter(Dataset.objects.raw("SELECT * FROM rdfsearch_dataset WHERE slug = %s", [slug])), None)
    if dataset is None or not (dataset.is_public or is_curator(request.user)):
        raise Http404
    catalogue = live_catalogue(dataset)
    if catalogue is None or (dataset.build_holds_withdrawn_data and not is_curator(request.user)):
        raise NotReadyError(dataset)
    return dataset, catalogue


def live_catalogue(dataset: Dataset) -> Catalogue | None:
    if not dataset.build or dataset.build_format != FORMAT:
        return None
    name, catalogue = _opened.get(dataset.folder, ("", None))
    if name == dataset.build:
        return catalogue
    try:
        catalogue = builds.read(dataset.folder / "builds" / dataset.build, Catalogue)
    except FileNotFoundError:
        # A newer build may have gone live, and this one been removed, since the row was read.
        missing = dataset.build
        dataset.refresh_from_db()
        return live_catalogue(dataset) if dataset.build != missing else None
    _close_deleted()
    _opened[dataset.folder] = dataset.build, catalogue
    return catalogue


def live_repertoire(dataset: Dataset) -> Repertoire | None:
    """The networks of the catalogue that `live_catalogue` gave for this same object; None until they are trained."""
    if not dataset.repertoire:
        return None
    name, repertoire = _repertoires.get(dataset.repertoires_folder, ("", None))
    if name == dataset.repertoire:
        return repertoire
    try:
        repertoire = builds.read(dataset.repertoires_folder / dataset.repertoire, Repertoire)
    except FileNotFoundError:
        # Only a successor on the same build will do: the caller already holds that build's catalogue.
        successor = Dataset.objects.filter(pk=dataset.pk, build=dataset.build).exclude(repertoire=dataset.repertoire)
        return next(map(live_repertoire, successor), None)
    _repertoires[dataset.repertoires_folder] = dataset.repertoire, repertoire
    return repertoire


def live_meanings(dataset: Dataset) -> Meanings | None:
    """The sentence vectors of that same catalogue; None until its entities are encoded."""
    if not dataset.meanings or not (folder := dataset.meanings_folder / dataset.meanings).exists():
        return None
    name, meanings = _meanings.get(dataset.meanings_folder, ("", None))
    if name == dataset.meanings:
        return meanings
    try:
        meanings = builds.read(folder, Meanings)
    except FileNotFoundError:
        return None
    _meanings[dataset.meanings_folder] = dataset.meanings, meanings
    return meanings


def live_second_stage(dataset: Dataset) -> "SecondStage | None":
    """The GRU that was compared on that same catalogue; None unless it gained."""
    if not dataset.reranker:
        return None
    name, stage = _second_stages.get(dataset.rerankers_folder, ("", None))
    if name == dataset.reranker:
        return stage
    if not (folder := dataset.rerankers_folder / dataset.reranker).exists():
        return None
    from rdfsearch.engine.transfer.finetuning import (
        SecondStage,  # torch takes seconds and memory that most sites never need
    )

    try:
        stage = builds.read(folder, SecondStage)
    except FileNotFoundError:  # replaced since the row was read
        return None
    _second_stages[dataset.rerankers_folder] = dataset.reranker, stage
    return stage


def live_models(dataset: Dataset, catalogue: Catalogue) -> dict[str, Classifier]:
    """By name. The empty name is the live one: the curator's choice if it is trained, and otherwise Auto's."""
    models = (live_repertoire(dataset) or Repertoire()).models(catalogue.model)
    return models | {AUTO: models.get(dataset.wanted_model, models[AUTO])}


def _close_deleted() -> None:
    """Deleted files hold their disk space for as long as they are mapped."""
    for opened in (_opened, _repertoires, _meanings, _second_stages):
        for folder in [folder for folder in list(opened) if not folder.exists()]:
            opened.pop(folder, None)


def needs_building_again(dataset: Dataset) -> bool:
    """Whether the build is of an older format, or gone from the disk."""
    return bool(dataset.build) and live_catalogue(dataset) is None

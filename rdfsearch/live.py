"""Open the build that a dataset points to, for whoever may see it."""

from pathlib import Path

from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from kxsite.access import is_curator
from kxsite.files import builds
from rdfsearch.catalogue import FORMAT, Catalogue
from rdfsearch.models import Dataset

_opened: dict[Path, tuple[str, Catalogue]] = {}


class NotReadyError(Exception):
    """The dataset has no build to show."""

    def __init__(self, dataset: Dataset) -> None:
        super().__init__(f"{dataset.title} is being prepared. Try again in a moment.")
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
    for folder in [folder for folder in list(_opened) if not folder.exists()]:
        _opened.pop(folder, None)  # a deleted dataset's files hold their disk space for as long as they are mapped
    _opened[dataset.folder] = dataset.build, catalogue
    return catalogue


def needs_building_again(dataset: Dataset) -> bool:
    """Whether the build is of an older format, or gone from the disk."""
    return bool(dataset.build) and live_catalogue(dataset) is None

"""The pictures of entities, facets and values, as pages show them."""

from dataclasses import dataclass

from django.http import FileResponse, Http404, HttpRequest
from django.urls import reverse
from django.views.decorators.cache import cache_control

from kxsite.engine.formats.images import RENDITION_MEDIA_TYPE
from kxsite.publishing.licences import read_licence
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset
from rdfsearch.services.pictures import PictureCopy, copies_of
from rdfsearch.views.decorators import visitor_page


@dataclass
class Figure:
    url: str
    credit: str = ""
    licence: str = ""

    @property
    def small(self) -> str:
        return f"{self.url}?small"

    @property
    def attribution(self) -> str:
        return ", ".join(filter(None, [self.credit, read_licence(self.licence).name]))


@cache_control(private=True, max_age=3600)
@visitor_page
def picture(request: HttpRequest, dataset: Dataset, index: DatasetIndex, key: str) -> FileResponse:
    """Only one that shows something: an uploaded file that matches nothing stays unseen."""
    if (term := index.graph.with_key(key)) is None or term not in index.depictions.shown:
        raise Http404
    copy = PictureCopy.of(dataset, index.graph.terms[term])
    if not (path := copy.small if "small" in request.GET and copy.small.exists() else copy.large).exists():
        raise Http404
    return FileResponse(path.open("rb"), content_type=RENDITION_MEDIA_TYPE)


def figures_of(dataset: Dataset, index: DatasetIndex, owner: int) -> list[Figure]:
    return [Figure(_url(dataset, index, row), *index.credit(row)) for row in copies_of(dataset, index, owner)]


def first_figure(dataset: Dataset, index: DatasetIndex, *owners: int) -> Figure | None:
    """Of the first of the owners that has one."""
    rows = (row for owner in owners for row in copies_of(dataset, index, owner))
    return next((Figure(_url(dataset, index, row), *index.credit(row)) for row in rows), None)


def value_figure(dataset: Dataset, index: DatasetIndex, feature: int) -> Figure | None:
    return first_figure(dataset, index, index.owners.of_feature(feature), int(index.features.value[feature]))


def _url(dataset: Dataset, index: DatasetIndex, row: int) -> str:
    return reverse("datasets:picture", args=[dataset.slug, index.graph.key(index.depictions.shown[row])])

"""Downloads of a dataset, or of one entity."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from kxsite.collections.exports import MEDIA_TYPES, download
from rdfsearch.engine.export.statements import entity_rdf
from rdfsearch.engine.export.table import entities_csv
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset
from rdfsearch.services.exports import FORMATS, NotBuiltError, export_dataset
from rdfsearch.views.decorators import entity_or_404, visitor_page

MAX_FILE_NAME_LENGTH = 60


@require_safe
def dataset(request: HttpRequest, slug: str, extension: str) -> HttpResponseBase:
    if extension not in FORMATS:
        raise Http404
    try:
        chunks = export_dataset(get_object_or_404(Dataset, slug=slug), extension)
        return download(chunks, slug, "sdd.xml" if extension == "sdd" else extension, FORMATS[extension])
    except NotBuiltError as error:
        messages.error(request, str(error))
        return redirect("datasets:manage", slug)


@visitor_page
def entity(
    request: HttpRequest, dataset: Dataset, index: DatasetIndex, key: str, extension: str
) -> StreamingHttpResponse:
    number = entity_or_404(index, key)
    if extension not in MEDIA_TYPES:
        raise Http404
    chunks = entities_csv(index, [number]) if extension == "csv" else entity_rdf(index, number, extension)
    name = slugify(index.entity_name(number), allow_unicode=True)[:MAX_FILE_NAME_LENGTH]
    return download(chunks, name or dataset.slug, extension)

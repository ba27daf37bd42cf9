"""The curator's pages: upload, and a dataset's files, jobs and settings."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from kxsite.access import curator_required
from kxsite.collections.first_upload import start_collection
from kxsite.collections.moving.views import adds_to, takes_exports
from kxsite.collections.views import (
    change_collection,
    manage_context,
    notes_page,
)
from kxsite.forms import bound_if_posted
from kxsite.web.addresses import absolute_url
from rdfsearch import jobs
from rdfsearch.engine.parsers.tables.choices import Choices
from rdfsearch.forms import COLUMNS_PER_PAGE, EmptyDatasetForm, NewDatasetForm, SourceFilesForm, TableForm
from rdfsearch.models import Dataset, SourceFile
from rdfsearch.services import datasets, embeddings, sources, table_choices
from rdfsearch.services.builds import INDEX, class_choices
from rdfsearch.services.pictures import missing_pictures
from rdfsearch.services.sources import take_files

FILES_PER_PAGE = 25
FILE_VERBS = {
    "unpublish": sources.unpublish_file,
    "restore": sources.restore_file,
    "delete": sources.delete_file,
}


@curator_required
@takes_exports
def upload(request: HttpRequest) -> HttpResponse:
    form = bound_if_posted(NewDatasetForm, request)
    if not form.is_valid():
        return render(request, "datasets/upload.html", {"form": form, "empty_form": EmptyDatasetForm()})
    stem = form.cleaned_data["upload"][0].name.partition(".")[0].replace("-", " ").replace("_", " ")[:200]
    title = form.cleaned_data["title"] or stem[:1].upper() + stem[1:] or "Dataset"
    return start_collection(
        request, Dataset, title, "dataset", lambda new: _take_files(request, new, form.cleaned_data)
    )


@curator_required
def start(request: HttpRequest) -> HttpResponse:
    """A dataset with no files, to be written in its matrix."""
    form = bound_if_posted(EmptyDatasetForm, request)
    if not form.is_valid():
        return render(request, "datasets/start.html", {"empty_form": form})
    return start_collection(request, Dataset, form.cleaned_data["title"], "key", lambda new: redirect(new.matrix_url))


@adds_to(Dataset)
def manage(request: HttpRequest, slug: str) -> HttpResponse:
    dataset = get_object_or_404(Dataset, slug=slug)
    form = bound_if_posted(SourceFilesForm, request)
    if form.is_valid():
        return _take_files(request, dataset, form.cleaned_data)
    context = manage_context(request, dataset)
    index = INDEX.load(dataset)
    context |= {
        "form": form,
        "reconciliation": absolute_url(request, reverse("api:reconcile", args=[slug])),
        "scope": index and index.scope,
        "facets": index and [facet for facet in index.features.facets if facet.askable],
        "missing_pictures": len(missing_pictures(dataset, index)) if index else 0,
        "depictions": index and index.depictions,
        "photo_search_minutes": embeddings.minutes_to_prepare_photo_search(dataset),
        "files": Paginator(dataset.files.current(), FILES_PER_PAGE).get_page(request.GET.get("page")),
        "under_review": dataset.files.under_review()[:5],
        "conflicts": dataset.conflicts.count(),
    }
    return render(request, "datasets/manage.html", context)


@require_POST
def change(request: HttpRequest, slug: str) -> HttpResponse:
    dataset = get_object_or_404(Dataset, slug=slug)
    match request.POST.get("action"):
        case "class" if (wanted := request.POST.get("class", "")) in class_choices(dataset):
            datasets.choose_class(dataset, wanted)
        case "pictures":
            jobs.FETCH_PICTURES.enqueue(dataset)
        case "photo-search":
            embeddings.queue_label_embedding(dataset, is_asked=True)
        case _:
            return change_collection(request, dataset)
    return redirect(dataset.manage_url)


def file(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    found = get_object_or_404(SourceFile, dataset__slug=slug, pk=pk)
    if request.method != "POST" or request.POST.get("action") == "columns":
        return _report(request, found)
    if (verb := FILE_VERBS.get(request.POST.get("action", ""))) is None:
        return HttpResponseBadRequest()
    verb(found)
    return redirect("datasets:manage", slug)


def _report(request: HttpRequest, file: SourceFile) -> HttpResponse:
    """What was repaired or skipped and, for a table, how its columns were read, with the form that corrects that."""
    # The choices are for the source's latest version, whose headings an earlier one may lack.
    is_latest = file.state in (SourceFile.State.IN_USE, SourceFile.State.UNPUBLISHED)
    dataset, tables = file.dataset, table_choices.previews_of(file) if is_latest else []
    context = {
        "dataset": dataset,
        "file": file,
        "notes": notes_page(request, file.report),
        "tables": sorted(tables, key=lambda table: table.title),
        "is_stale": dataset.build_revision < dataset.revision,
    }
    if table := next((table for table in tables if request.GET.get("table", table.title) == table.title), None):
        columns = Paginator(table.columns, COLUMNS_PER_PAGE).get_page(request.GET.get("columns"))
        form = TableForm(
            request.POST or None, table, columns, Choices.of(table_choices.overrides_of(file), table.title)
        )
        if form.is_valid():
            if not table_choices.choose(file, table.title, form.chosen()):
                messages.info(request, "Nothing was changed.")
            return redirect(dataset.manage_url)
        context |= {"form": form, "columns": columns}
    elif request.method == "POST" or "table" in request.GET:
        raise Http404
    return render(request, "datasets/source.html", context)


def _take_files(request: HttpRequest, dataset: Dataset, given: dict[str, Any]) -> HttpResponse:
    intake = take_files(dataset, given["upload"], given["base"], SourceFile.Intent.ASK)
    if intake.unchanged:
        messages.info(request, f"Already there: {', '.join(file.name for file in intake.unchanged[:5])}.")
    return redirect(dataset.manage_url)

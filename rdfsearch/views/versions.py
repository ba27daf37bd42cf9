"""The curator's pages for a source's versions, and for reviewing a new one before it goes live."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from kxsite.collections.views import progress_context
from kxsite.forms import bound_if_posted
from rdfsearch import jobs
from rdfsearch.forms import VersionForm
from rdfsearch.models import Dataset, Source
from rdfsearch.services import datasets, sources, versions

# Each listing of a review: its title, what it means, and its columns.
EDIT_SECTIONS = {
    "conflicts": (
        "Conflicts with your edits",
        "The file has changed what you corrected. Its value will be shown, and yours stays one click away.",
        ["Entity", "Property", "Your value", "The file's value"],
    ),
    "held": (
        "Kept out",
        "These may be values that you retracted. They stay out until you say otherwise.",
        ["Entity", "Property", "Value"],
    ),
    "detached": (
        "Edits that no longer apply",
        "Their row or column has gone. They are kept, and apply again if it returns.",
        ["Entity", "Property", "Your value"],
    ),
    "unneeded": (
        "Retracted values that the file no longer has",
        "They stay retracted, should they return.",
        ["Entity", "Property", "Value"],
    ),
}
DATA_SECTIONS = {
    "rows_added": ("Rows added", "", []),
    "rows_removed": ("Rows removed", "", []),
    "rows_renamed": ("Rows renamed", "Each keeps its address and your edits.", ["Before", "Now"]),
    "columns_added": ("Columns added", "", []),
    "columns_removed": ("Columns removed", "", []),
    "columns_renamed": ("Columns renamed", "Each keeps its settings.", ["Before", "Now"]),
    "cells": ("Cells changed", "", ["Entity", "Property", "Before", "Now"]),
}
OUTCOMES = {
    "use": "The new version is going live.",
    "separate": "Added as a separate file.",
    "discard": "The new version was discarded. Nothing has changed.",
}


def source(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    found = get_object_or_404(Source.objects.defer("memory"), dataset__slug=slug, pk=pk)
    form = bound_if_posted(VersionForm, request)
    if form.is_valid():
        upload = form.cleaned_data["upload"]
        (original,) = sources.store_files(found.dataset, [(upload.name, upload)])
        if sources.add_version(found, original):
            return redirect("datasets:review", slug)
        form.add_error("upload", f"Nothing has changed: {original.name} is the same as a file that is in use.")
    context = {"dataset": found.dataset, "source": found, "files": found.files.order_by("-uploaded_at"), "form": form}
    return render(request, "datasets/versions.html", context)


def review(request: HttpRequest, slug: str) -> HttpResponse:
    dataset = get_object_or_404(Dataset, slug=slug)
    context = progress_context(dataset)
    if not dataset.files.under_review().exists():
        return redirect(dataset.manage_url)
    if request.method == "POST":
        verb, seen = request.POST.get("action", ""), request.POST.get("seen", "")
        if verb == "compare":
            datasets.queue_build(dataset)
        elif verb in OUTCOMES and versions.decide(dataset, seen, verb, request.POST.getlist("ignore")):
            messages.success(request, OUTCOMES[verb])
            return redirect(dataset.manage_url)
        else:
            messages.error(request, "Nothing was done, since the dataset has changed. Look at the changes again.")
        return redirect("datasets:review", slug)
    # In this order, so that a job which ends in between has left its review.
    context |= {"is_comparing": jobs.BUILD.jobs(dataset).active().exists(), "review": dataset.current_review()}
    if context["review"]:
        changes = context["review"].changes
        context["sections"] = [
            {"id": name, "title": title, "help": meaning, "columns": columns, **changes[name]}
            for name, (title, meaning, columns) in (EDIT_SECTIONS | DATA_SECTIONS).items()
            if changes[name]["count"]
        ]
    return render(request, "datasets/review.html", context)

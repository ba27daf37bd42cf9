"""Settling the edits that a new version of a file is at odds with."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from kxsite.collections.models import EditRefusedError
from rdfsearch.admin.base import ROWS_PER_PAGE, page, save, with_working_copy
from rdfsearch.models import Dataset, Override
from rdfsearch.services.edits.conflicts import VERBS, Conflict, settle, token_of
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.working_copy import WorkingCopy


@with_working_copy
def conflicts(request: HttpRequest, working_copy: WorkingCopy) -> HttpResponse:
    dataset = working_copy.dataset
    if request.method == "POST":
        try:
            save(request, _draft(request, working_copy))
        except EditRefusedError as refusal:
            messages.error(request, str(refusal))
        return redirect(request.path)
    sections = {}
    for kind in VERBS:
        rows = _of_kind(dataset, kind)
        listed = [Conflict.of(working_copy, row) for row in rows[:ROWS_PER_PAGE]]
        sections[kind] = {"rows": listed, "more": rows.count() - len(listed)}
    return page(request, dataset, "conflicts", "Conflicts", **sections)


def _of_kind(dataset: Dataset, kind: str) -> QuerySet[Override]:
    return dataset.conflicts.filter(conflict="" if kind == Override.State.HELD else kind).order_by("subject", "pk")


def _draft(request: HttpRequest, working_copy: WorkingCopy) -> StatementDraft:
    """The button's value is a verb and a conflict's token, or a verb alone for all that the page lists."""
    verb, _, token = request.POST.get("action", "").partition(":")
    kind = next((kind for kind, verbs in VERBS.items() if verb in verbs), "")
    tokens = {token} if token else set(request.POST.getlist("listed"))
    listed = _of_kind(working_copy.dataset, kind) if kind else Override.objects.none()
    if not (rows := [row for row in listed if token_of(row) in tokens]):
        raise EditRefusedError("Not saved: that has changed since you opened this page.")
    return settle(working_copy, rows, verb)

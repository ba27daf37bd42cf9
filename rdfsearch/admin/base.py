"""What the pages that edit a dataset have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.html import format_html

from kxsite.collections.admin import curator
from kxsite.collections.models import EditRefusedError
from rdfsearch.models import Dataset, SourceFile
from rdfsearch.services.builds import INDEX
from rdfsearch.services.edits import history
from rdfsearch.services.edits.working_copy import WorkingCopy

ROWS_PER_PAGE = 100
View = Callable[..., HttpResponse]


def with_working_copy(view: View, may_be_empty: bool = False) -> View:
    """Gives a view its working copy. A change holds the dataset's lock from its first read to its last write."""

    def opened(request: HttpRequest, dataset: Dataset, **route: Any) -> HttpResponse:
        index = INDEX.load(dataset)
        if index is None and ((awaits_files := _awaits_files(dataset)) or not may_be_empty):
            return page(request, dataset, "not_ready", dataset.title, awaits_files=awaits_files)
        return view(request, WorkingCopy(dataset, index), **route)

    @wraps(view)
    def guarded(request: HttpRequest, pk: int, **route: Any) -> HttpResponse:
        if request.method != "POST":
            return opened(request, get_object_or_404(Dataset, pk=pk), **route)
        with transaction.atomic():
            return opened(request, get_object_or_404(Dataset.objects.select_for_update(), pk=pk), **route)

    return guarded


def even_if_empty(view: View) -> View:
    """`with_working_copy` for a page that also works before the dataset has anything to build."""
    return with_working_copy(view, may_be_empty=True)


def _awaits_files(dataset: Dataset) -> bool:
    """Edits are laid over what the files say, which only a build tells."""
    return dataset.files.filter(state=SourceFile.State.IN_USE).exclude(statement_count=0).exists()


def page(request: HttpRequest, dataset: Dataset, template: str, title: str, **context: Any) -> HttpResponse:
    shared = {
        "dataset": dataset,
        "title": title,
        "opts": Dataset._meta,
        "is_lagging": dataset.build_revision < dataset.revision,
        "waiting": dataset.waiting_mistakes.count(),
        "conflicts": dataset.conflicts.count(),
    }
    return render(request, f"admin/rdfsearch/{template}.html", admin.site.each_context(request) | shared | context)


def seen_by(request: HttpRequest) -> int:
    """The revision that the submitted page showed. A form that does not say has seen no edit."""
    try:
        return forms.IntegerField(min_value=0, max_value=2**31 - 1).clean(request.POST.get("seen"))
    except forms.ValidationError:
        return 0


def cleaned(form: forms.Form) -> dict[str, Any]:
    """Raises `EditRefusedError` with the form's errors."""
    if not form.is_valid():
        raise EditRefusedError(" ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data


def save(request: HttpRequest, draft: history.StatementDraft) -> None:
    """Raises `EditRefusedError` if another curator was quicker."""
    if edit := history.record(draft, curator(request), seen_by(request)):
        url = f"{reverse('admin:rdfsearch_edit_changelist')}?dataset__id__exact={edit.dataset_id}"
        messages.success(request, format_html('{}. <a href="{}">Review or undo</a>', edit, url))
    else:
        messages.warning(request, "There was nothing to change.")

"""The pages of a dataset's facets and of one facet's values, with their bulk actions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from kxsite.collections.models import EditRefusedError
from kxsite.engine.text.words import folded
from kxsite.text import quoted
from rdfsearch.admin.base import ROWS_PER_PAGE, page, save, seen_by, with_working_copy
from rdfsearch.services.edits import facets as facet_edits
from rdfsearch.services.edits import questions
from rdfsearch.services.edits.facets import FacetRow, facet_rows
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.values import FacetValues, ValueRow
from rdfsearch.services.edits.working_copy import WorkingCopy

MAX_NAME_LENGTH = 150
NAMES_OFFERED = 200
Row = FacetRow | ValueRow


@dataclass
class Action:
    title: str
    verb: Callable[..., StatementDraft]  # takes the ticked rows, and the answer if the action asks for one
    asks: str = ""
    explanation: str = ""
    may_be_empty: bool = False
    offers: Sequence[str] = ()


@with_working_copy
def facets(request: HttpRequest, working_copy: WorkingCopy) -> HttpResponse:
    rows = facet_rows(working_copy)
    headings = sorted({row.heading for row in rows} - {""})
    actions = {
        "rename": Action("Rename", partial(facet_edits.rename, working_copy), "Name"),
        "merge": Action(
            "Merge", partial(facet_edits.merge, working_copy), "Keep", "They become one feature, with this name."
        ),
        "group": Action(
            "Group",
            partial(facet_edits.group, working_copy),
            "Heading",
            "Visitors see them together under this heading. Leave it empty for none.",
            may_be_empty=True,
            offers=headings,
        ),
        "move": Action(
            "Move",
            partial(questions.move, working_copy),
            "Position",
            "1 is the top of the list, as visitors see it too.",
        ),
        "unit": Action(
            "Set unit",
            partial(facet_edits.set_unit, working_copy),
            "Unit",
            "Such as cm or kg. Bare numbers are taken to be in it; numbers with a unit of their own are converted.",
            may_be_empty=True,
        ),
        "hide": Action("Hide", partial(facet_edits.hide, working_copy)),
        "restore": Action("Restore", partial(facet_edits.restore, working_copy)),
    }
    return _list(request, working_copy, "facets", "Features", rows, actions)


@with_working_copy
def values(request: HttpRequest, working_copy: WorkingCopy, key: str) -> HttpResponse:
    facet = next((row for row in facet_rows(working_copy) if key in row.facet.keys and row.values is not None), None)
    if facet is None:
        messages.error(request, "That feature has been hidden or has left the data, so nothing was changed.")
        return redirect("admin:rdfsearch_dataset_features", working_copy.dataset.pk)
    found = FacetValues.of(working_copy, facet)
    names = list(dict.fromkeys([*(row.groups for row in found.rows if row.groups), *(r.name for r in found.rows)]))
    actions = {
        "rename": Action("Rename", found.rename, "Name", "A name that another value has makes a merge."),
        "merge": Action("Merge", found.merge, "Keep", "They become one value. Links to the others keep working."),
        "group": Action(
            "Group",
            found.group,
            "Broader value",
            "A new value or one in the list. Choosing it finds all of these. Leave it empty for none.",
            may_be_empty=True,
            offers=names[:NAMES_OFFERED],
        ),
        "hide": Action("Hide", found.hide),
        "restore": Action("Restore", found.restore),
    }
    return _list(request, working_copy, "values", facet.name, found.rows, actions)


def _list(
    request: HttpRequest,
    working_copy: WorkingCopy,
    template: str,
    title: str,
    rows: Sequence[Row],
    actions: dict[str, Action],
) -> HttpResponse:
    ticked = set(request.POST.getlist("chosen"))
    if action := actions.get(request.POST.get("action", "")):
        chosen = [row for row in rows if row.key in ticked]
        if not ticked:
            messages.error(request, "Tick some rows first.")
        elif len(chosen) < len(ticked):
            messages.error(request, "Not saved: some of those have been changed since you opened this page.")
        elif response := _act(request, working_copy, action, chosen):
            return response
    if wanted := folded(request.GET.get("q", "")):
        rows = [row for row in rows if wanted in folded(row.name)]
    if "gone" in request.GET:
        rows = [row for row in rows if row.is_hidden or row.merged_into]
    listed = Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return page(request, working_copy.dataset, template, title, page=listed, actions=actions, ticked=ticked)


def _act(request: HttpRequest, working_copy: WorkingCopy, action: Action, rows: list[Row]) -> HttpResponse | None:
    """The page that asks for the action's answer, or the list's address once it is done; None if it is refused."""
    if action.asks == "Name" and len(rows) > 1:
        messages.error(request, "Tick one row to rename, or merge them.")
        return None
    form = _form(action, rows, request.POST.dict() if "answered" in request.POST or not action.asks else None)
    seen = seen_by(request)
    if form.is_valid():
        try:
            save(request, action.verb(rows, *form.cleaned_data.values()))
            return redirect(request.get_full_path())
        except EditRefusedError as refusal:
            messages.error(request, str(refusal))
            seen = working_copy.dataset.revision
        if not action.asks:
            return None
    title = f"{action.title}: {quoted(*(row.name for row in rows))}"
    return page(request, working_copy.dataset, "ask", title, action=action, form=form, rows=rows, seen=seen)


def _form(action: Action, rows: list[Row], data: dict[str, Any] | None) -> forms.Form:
    form = forms.Form(data, label_suffix="")
    if action.asks == "Keep":
        by_key = {row.key: row for row in rows}
        choices = [(row.key, f"{row.name} ({row.entities or 0:,})") for row in rows]
        form.fields["answer"] = forms.TypedChoiceField(
            label=action.asks, choices=choices, coerce=by_key.get, initial=rows[0].key, widget=forms.RadioSelect
        )
    elif action.asks == "Position":
        form.fields["answer"] = forms.IntegerField(label=action.asks, min_value=1, max_value=10**6, initial=1)
    elif action.asks:
        form.fields["answer"] = forms.CharField(
            label=action.asks,
            max_length=MAX_NAME_LENGTH,
            required=not action.may_be_empty,
            initial=rows[0].name if action.asks == "Name" else "",
            widget=forms.TextInput({"autofocus": True, "list": "offers", "autocomplete": "off"}),
        )
    return form

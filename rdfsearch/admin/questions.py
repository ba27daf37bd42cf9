"""The pages on which a facet's question is worded and one of its values is defined."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from kxsite.collections.models import EditRefusedError
from rdfsearch.admin.base import page, save, with_working_copy
from rdfsearch.admin.pictures import album_context
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.lookup import trait_by_id
from rdfsearch.services.edits import questions
from rdfsearch.services.edits.facets import facet_rows
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.questions import Question
from rdfsearch.services.edits.working_copy import WorkingCopy

MAX_TEXT_LENGTH = 4000
MAX_CONTROLLING_VALUES, MAX_CONTROLLING_FACETS = 30, 500
EASE = [(None, "Automatic"), *enumerate(["Never ask", "Very hard", "Hard", "Moderate", "Easy", "Very easy"])]


class QuestionForm(forms.Form):
    wording = forms.CharField(
        label="Question", required=False, max_length=500, help_text="Such as “What shape are the leaves?”"
    )
    hint = forms.CharField(
        required=False,
        max_length=MAX_TEXT_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        help_text="Where and how to look.",
    )
    ease = forms.TypedChoiceField(
        label="Ease of observation",
        choices=EASE,
        coerce=int,
        empty_value=None,
        required=False,
        help_text="Easy questions are asked sooner.",
    )
    heading = forms.CharField(required=False, max_length=150, help_text="Features under one heading stand together.")
    only_if = forms.MultipleChoiceField(
        label="Ask it only if",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="One ticked value of each feature must hold, as “Wings: yes” must before the colour of the wings.",
    )


class DefinitionForm(forms.Form):
    definition = forms.CharField(
        required=False,
        max_length=MAX_TEXT_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        help_text="Visitors read it beside the value when they are asked.",
    )


@with_working_copy
def question(request: HttpRequest, working_copy: WorkingCopy, key: str) -> HttpResponse:
    index, rows = working_copy.index, facet_rows(working_copy)
    if (row := next((row for row in rows if key in row.facet.keys and row.number is not None), None)) is None:
        return _gone(request, working_copy)
    now = Question.of(working_copy, row)
    initial = asdict(now) | {"only_if": list(map(index.feature_id, now.only_if))}
    form = QuestionForm(request.POST or None, initial=initial, label_suffix="")
    form.fields["only_if"].choices = _conditions(index, row.number, now.only_if)  # type: ignore[attr-defined]
    if form.is_valid():
        traits = filter(None, (trait_by_id(index, given) for given in form.cleaned_data["only_if"]))
        wanted = replace(Question(**form.cleaned_data), only_if=[trait.feature for trait in traits])
        if _saved(request, lambda: questions.reword(working_copy, row, wanted)):
            return redirect(request.path)
    context = {"form": form, "row": row, **album_context(request, working_copy, row.key)}
    return page(request, working_copy.dataset, "question", row.name, **context)


@with_working_copy
def value(request: HttpRequest, working_copy: WorkingCopy, key: str, value_key: str) -> HttpResponse:
    index = working_copy.index
    if (trait := trait_by_id(index, f"{key}.{value_key}")) is None:
        return _gone(request, working_copy)
    initial = {"definition": questions.definition_of(working_copy, trait.feature)}
    form = DefinitionForm(request.POST or None, initial=initial, label_suffix="")
    if form.is_valid() and _saved(request, lambda: questions.define(working_copy, trait.feature, **form.cleaned_data)):
        return redirect(request.path)
    context = {"form": form, "facet": index.features.facets[trait.facet]}
    context |= album_context(request, working_copy, index.feature_id(trait.feature))
    return page(request, working_copy.dataset, "question", index.feature_name(trait.feature), **context)


def _saved(request: HttpRequest, draft: Callable[[], StatementDraft]) -> bool:
    try:
        save(request, draft())
    except EditRefusedError as refusal:
        messages.error(request, str(refusal))
        return False
    return True


def _conditions(index: DatasetIndex, own: int | None, chosen: list[int]) -> list[tuple[str, Any]]:
    """The values of the other facets that have only a few."""
    features = index.features
    few = [at for at in features.in_order if at != own and 0 < len(features.of_facet(at)) <= MAX_CONTROLLING_VALUES]
    facets = dict.fromkeys([*features.facet[chosen].tolist(), *few[:MAX_CONTROLLING_FACETS]])
    return [
        (
            features.facets[at].label,
            [(index.feature_id(each), index.feature_name(each)) for each in features.of_facet(at)],
        )
        for at in facets
    ]


def _gone(request: HttpRequest, working_copy: WorkingCopy) -> HttpResponse:
    messages.error(request, "That has been hidden or is not in the data yet, so nothing was changed.")
    return redirect("admin:rdfsearch_dataset_features", working_copy.dataset.pk)

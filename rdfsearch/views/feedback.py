"""What visitors tell the curators: whether a result was right, and mistakes in the data."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, QueryDict
from django.shortcuts import redirect, render
from django.utils.html import escape
from django.views.decorators.http import require_http_methods, require_POST
from django_ratelimit.core import is_ratelimited

from kxsite.access import public
from kxsite.auth import can_edit
from kxsite.collections.builds import NotReadyError
from kxsite.engine.text.words import folded
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.learning.descriptions import Description
from rdfsearch.engine.transfer.rerank import in_words
from rdfsearch.models import Dataset, Judgment, Mistake
from rdfsearch.services import judgments
from rdfsearch.services.builds import open_dataset
from rdfsearch.views.decorators import entity_or_404, with_index
from rdfsearch.views.search_state import SearchState

MAX_ADDRESS_LENGTH = 32_000
CLICK_RATE = "100/h"  # for one address, so that one visitor cannot crowd the others out of the review

MAX_MESSAGE_LENGTH = 2000
MAX_WAITING = 500  # for one dataset
REPORT_RATE = "20/h"  # for one address, so that one visitor cannot fill the queue


class JudgmentForm(forms.Form):
    search = forms.CharField(max_length=MAX_ADDRESS_LENGTH, help_text="The query string of the page of results.")
    verdict = forms.ChoiceField(choices=[("right", "Right"), ("wrong", "Wrong")])


class ReportForm(forms.Form):
    message = forms.CharField(
        label="What is wrong, and what should it say?",
        help_text="Only the curators read this.",
        max_length=MAX_MESSAGE_LENGTH,
        widget=forms.Textarea({"rows": 5, "autofocus": True}),
    )


@public
@require_POST
def judge(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    if not (form := JudgmentForm(request.POST)).is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), content_type="text/plain; charset=utf-8")
    try:
        dataset, index = open_dataset(request, slug)
    except NotReadyError as error:
        return HttpResponse(str(error), status=503, content_type="text/plain; charset=utf-8")
    state, _ = SearchState.read(index, QueryDict(form.cleaned_data["search"].removeprefix("?")))
    if not can_be_judged(state):
        return HttpResponseBadRequest("That search describes nothing.", content_type="text/plain; charset=utf-8")
    reply = _record(request, _judgment(dataset, state, key, form.cleaned_data["verdict"] == "right"))
    if "HX-Request" in request.headers:
        return HttpResponse(escape(reply))
    messages.info(request, reply)
    return redirect(dataset.get_absolute_url() + state.query)


def can_be_judged(state: SearchState) -> bool:
    return bool(state.given or state.photo or folded(state.text)) and "\0" not in state.text


@require_http_methods(["GET", "HEAD", "POST"])
@with_index
def report_mistake(request: HttpRequest, dataset: Dataset, index: DatasetIndex, key: str) -> HttpResponse:
    entity = entity_or_404(index, key)
    key, name = index.entity_key(entity), index.entity_name(entity).replace("\0", "�")
    form = ReportForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        if refusal := _queue(request, Mistake(dataset=dataset, about=key, name=name, **form.cleaned_data)):
            form.add_error(None, refusal)
        else:
            messages.success(request, "Thank you. A curator will look at it.")
            return redirect("datasets:entity", dataset.slug, key)
    return render(request, "datasets/report.html", {"dataset": dataset, "key": key, "name": name, "form": form})


def _judgment(dataset: Dataset, state: SearchState, key: str, is_right: bool) -> Judgment:
    index, entity = state.index, entity_or_404(state.index, key)
    query = in_words(index, state.given, state.sentence).replace("\0", "�")
    description = Description(state.given, state.sentence, state.photo_prior).stored(index)
    iri, name = index.entity_iri(entity), index.entity_name(entity)
    judgment = judgments.judgment_of(dataset, query, iri, name, is_right, description)
    judgment.address = state.query if description else ""
    return judgment


def _record(request: HttpRequest, judgment: Judgment) -> str:
    """Returns what to tell whoever clicked."""
    verdict = judgment.get_is_right_display().lower()
    if can_edit(request.user, judgment.dataset):
        judgments.accept(judgment.dataset, [judgment])
        return f"Accepted as {verdict}."
    if settings.RATE_LIMIT and is_ratelimited(request, group="verdicts", key="ip", rate=CLICK_RATE, increment=True):
        return "Not saved: you have marked many results. Try again in an hour."
    try:
        # The cookie that guards the form tells browsers apart already, so counting needs no other.
        judgments.record_click(judgment, visitor=request.META.get("CSRF_COOKIE", ""))
    except judgments.ReviewIsFullError:
        return "Not saved: the curators have too much to review. Try again later."
    return f"Marked {verdict}. Thank you: a curator will review it."


@transaction.atomic
def _queue(request: HttpRequest, mistake: Mistake) -> str:
    """Returns why the report was not taken, if it was not."""
    if settings.RATE_LIMIT and is_ratelimited(request, group="mistakes", key="ip", rate=REPORT_RATE, increment=True):
        return "Not sent: you have reported many mistakes. Try again in an hour."
    mistake.dataset.lock()
    waiting = mistake.dataset.waiting_mistakes
    if waiting.filter(about=mistake.about, message=mistake.message).exists():
        return ""
    if waiting.count() >= MAX_WAITING:
        return "Not sent: the curators have too many reports to read. Try again later."
    mistake.save()
    return ""

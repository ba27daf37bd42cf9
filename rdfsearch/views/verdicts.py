"""The "right" and "wrong" buttons on a result."""

from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.utils.html import escape
from django.views.decorators.http import require_POST
from django_ratelimit.core import is_ratelimited

from kxsite.access import is_curator
from kxsite.language.words import folded
from rdfsearch import judging
from rdfsearch.catalogue import Catalogue
from rdfsearch.live import NotReadyError, open_dataset
from rdfsearch.models import Dataset, Judgment
from rdfsearch.ranking.lookup import MAX_TEXT

CLICK_RATE = "100/h"  # for one address, so that one visitor cannot crowd the others out of the review


class VerdictForm(forms.Form):
    query = forms.CharField(max_length=MAX_TEXT)
    verdict = forms.ChoiceField(choices=[("right", "Right"), ("wrong", "Wrong")])

    def clean_query(self) -> str:
        if not folded(self.cleaned_data["query"]):
            raise forms.ValidationError("The query has no words.")
        return self.cleaned_data["query"]


@require_POST
def give(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    if not (form := VerdictForm(request.POST)).is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), content_type="text/plain; charset=utf-8")
    try:
        dataset, catalogue = open_dataset(request, slug)
    except NotReadyError as error:
        return HttpResponse(str(error), status=503, content_type="text/plain; charset=utf-8")
    reply = _record(request, _judgment(dataset, catalogue, key, **form.cleaned_data))
    if "HX-Request" in request.headers:
        return HttpResponse(escape(reply))
    messages.info(request, reply)
    return redirect(f"{dataset.get_absolute_url()}?{urlencode({'q': form.cleaned_data['query']})}")


def _judgment(dataset: Dataset, catalogue: Catalogue, key: str, query: str, verdict: str) -> Judgment:
    term = catalogue.graph.with_key(key)
    if term is None or (entity := catalogue.scope.entity_of(term)) is None:
        raise Http404
    iri, name = catalogue.entity_iri(entity), catalogue.entity_name(entity)
    return judging.judgment_of(dataset, query, iri, name, verdict == "right")


def _record(request: HttpRequest, judgment: Judgment) -> str:
    """Returns what to tell whoever clicked."""
    verdict = judgment.get_is_right_display().lower()
    if is_curator(request.user):
        judging.accept(judgment.dataset, [judgment])
        return f"Accepted as {verdict}."
    if settings.RATE_LIMIT and is_ratelimited(request, group="verdicts", key="ip", rate=CLICK_RATE, increment=True):
        return "Not saved: you have marked many results. Try again in an hour."
    try:
        judging.record_click(judgment)
    except judging.ReviewIsFullError:
        return "Not saved: the curators have too much to review. Try again later."
    return f"Marked {verdict}. Thank you: a curator will review it."

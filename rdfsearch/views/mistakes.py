"""A visitor's report of a mistake. It waits in the admin, and changes nothing."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from django_ratelimit.core import is_ratelimited

from rdfsearch.live import NotReadyError, open_dataset
from rdfsearch.models import Dataset, Mistake

LONGEST_MESSAGE = 2000
MOST_WAITING = 500  # for one dataset
REPORT_RATE = "20/h"  # for one address, so that one visitor cannot fill the queue


class ReportForm(forms.Form):
    message = forms.CharField(
        label="What is wrong, and what should it say?",
        help_text="Only the curators read this.",
        max_length=LONGEST_MESSAGE,
        widget=forms.Textarea({"rows": 5, "autofocus": True}),
    )


@require_http_methods(["GET", "HEAD", "POST"])
def report(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    try:
        dataset, catalogue = open_dataset(request, slug)
    except NotReadyError as error:
        return render(request, "datasets/not_ready.html", {"dataset": error.dataset}, status=503)
    term = catalogue.graph.with_key(key)
    if term is None or (entity := catalogue.scope.entity_of(term)) is None:
        raise Http404
    key, name = catalogue.graph.key(term), catalogue.entity_name(entity).replace("\0", "�")
    form = ReportForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        if refusal := _queue(request, Mistake(dataset=dataset, about=key, name=name, **form.cleaned_data)):
            form.add_error(None, refusal)
        else:
            messages.success(request, "Thank you. A curator will look at it.")
            return redirect("datasets:entity", slug, key)
    return render(request, "datasets/report.html", {"dataset": dataset, "key": key, "name": name, "form": form})


@transaction.atomic
def _queue(request: HttpRequest, mistake: Mistake) -> str:
    """Returns why the report was not taken, if it was not."""
    if settings.RATE_LIMIT and is_ratelimited(request, group="mistakes", key="ip", rate=REPORT_RATE, increment=True):
        return "Not sent: you have reported many mistakes. Try again in an hour."
    waiting = Dataset.objects.select_for_update().get(pk=mistake.dataset_id).waiting_mistakes
    if waiting.filter(about=mistake.about, message=mistake.message).exists():
        return ""
    if waiting.count() >= MOST_WAITING:
        return "Not sent: the curators have too many reports to read. Try again later."
    mistake.save()
    return ""

"""The curator's side of learning from judgments: what the model page shows of it, and the changes made there."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kxsite.access import curator_required
from kxsite.files.tables import MAX_BYTES
from rdfsearch import teaching
from rdfsearch.judgment_tables import UnusableTablesError, take_tables
from rdfsearch.live import live_catalogue
from rdfsearch.models import Dataset

NOTES_SHOWN = 500


def page_context(dataset: Dataset) -> dict[str, Any]:
    sources = list(teaching.sources())
    return {
        "waiting": dataset.judgments.filter(is_accepted=False).count(),
        "accepted": dataset.judgments.filter(is_accepted=True).count(),
        "fewest_queries": teaching.FEWEST_QUERIES,
        "is_pretrained": dataset in sources,
        "sources": [
            source for source in dict.fromkeys([*sources, dataset.transfer_source]) if source not in (dataset, None)
        ],
    }


@curator_required
@require_POST
def change(request: HttpRequest, slug: str) -> HttpResponse:
    dataset = get_object_or_404(Dataset, slug=slug)
    match request.POST.dict():
        case {"action": "pretrain"}:
            teaching.queue_pretraining(dataset)
        case {"action": "tune", "source": chosen} if source := teaching.source_called(dataset, chosen):
            teaching.choose_source(dataset, source)
            if teaching.answered_queries(dataset) < teaching.FEWEST_QUERIES:
                messages.info(request, "The source is chosen. Fine-tuning starts once there are enough judgments.")
        case {"action": "evaluate"}:
            teaching.queue_evaluation(dataset)
        case _:
            messages.error(request, "That change could not be made. The page may have been out of date.")
    return redirect("datasets:models", slug)


@curator_required
@require_POST
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    dataset = get_object_or_404(Dataset, slug=slug)
    if (catalogue := live_catalogue(dataset)) is None:
        messages.error(request, "The dataset has to be imported before it can have judgments.")
        return redirect("datasets:manage", slug)
    files = ((file.name or "", file.read(MAX_BYTES + 1)) for file in request.FILES.getlist("tables"))
    try:
        taken = take_tables(dataset, catalogue, files)
    except UnusableTablesError as error:
        messages.error(request, f"No judgment was taken. {error}")
        return redirect("datasets:models", slug)
    if taken.notes:
        context = {"dataset": dataset, "upload": taken, "notes": taken.notes[:NOTES_SHOWN]}
        return render(request, "datasets/models/uploaded.html", context)
    messages.success(request, f"Judgments accepted: {taken.accepted:,}.")
    return redirect("datasets:models", slug)

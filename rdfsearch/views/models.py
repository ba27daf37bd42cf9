"""The curator's model page: which model answers, how the models compare, and learning from judgments."""

from typing import Any

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from kxsite.auth import Account, is_curator
from kxsite.collections.exports import download
from kxsite.collections.views import progress_context, refuse_unknown_change
from kxsite.engine.formats.report import grouped
from kxsite.engine.formats.table_reader import MAX_BYTES
from rdfsearch import jobs
from rdfsearch.engine.classifiers.gate import MIN_QUERIES
from rdfsearch.engine.classifiers.model_set import AUTO, model_titles
from rdfsearch.engine.classifiers.trainer import DoesNotFitError
from rdfsearch.engine.export.matrix import matrix_csv
from rdfsearch.models import Dataset, Evaluation
from rdfsearch.services import datasets, evaluations, transfer
from rdfsearch.services.builds import INDEX, MODEL_SET, live_models
from rdfsearch.services.judgment_import import UnusableTablesError, take_tables

PLOT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"  # matplotlib styles its SVG inline

NOTES_SHOWN = 500


@require_safe
def models(request: HttpRequest, slug: str) -> HttpResponse:
    dataset = get_object_or_404(Dataset, slug=slug)
    context = progress_context(dataset)
    if (index := INDEX.load(dataset)) is None:
        return redirect("datasets:manage", slug)
    live, model_set, title_of = live_models(dataset, index)[AUTO].name, MODEL_SET.load(dataset), model_titles()
    context |= {
        "live": live,
        "live_title": title_of[live],
        "wanted_title": title_of.get(dataset.wanted_model),
        "previous_title": title_of.get(dataset.previous_model or AUTO, "the automatic choice"),
        "model_set": model_set,
        "trials": [(title_of[trial.name], trial) for trial in model_set.scores] if model_set else [],
        "evaluations": {found.protocol: found for found in _evaluations(request.user, dataset).defer("plots")},
    }
    return render(request, "datasets/models/page.html", context | _transfer_context(request.user, dataset))


@require_POST
def change(request: HttpRequest, slug: str) -> HttpResponse:
    dataset = get_object_or_404(Dataset, slug=slug)
    match request.POST.dict():
        case {"evaluate": protocol} if protocol in Evaluation.Protocol.values:
            evaluations.queue_evaluation(dataset, Evaluation.Protocol(protocol))
        case {"model": name}:
            try:
                datasets.choose_model(dataset, name)
            except DoesNotFitError as error:
                messages.error(request, f"That model cannot be made live. {error}")
        case {"restore": _}:
            datasets.restore_model(dataset)
        case _:
            refuse_unknown_change(request)
    return redirect("datasets:models", slug)


@require_safe
def plot(request: HttpRequest, slug: str, pk: int, name: str) -> HttpResponse:
    plots = get_object_or_404(_evaluations(request.user, get_object_or_404(Dataset, slug=slug)), pk=pk).plots
    if name not in plots:
        raise Http404
    return HttpResponse(plots[name], content_type="image/svg+xml", headers={"Content-Security-Policy": PLOT_POLICY})


@require_safe
def matrix(request: HttpRequest, slug: str) -> StreamingHttpResponse:
    if (index := INDEX.load(get_object_or_404(Dataset, slug=slug))) is None:
        raise Http404
    as_codes = "codes" in request.GET
    return download(matrix_csv(index, as_codes), f"{slug}-{'codes' if as_codes else 'matrix'}", "csv")


@require_POST
def teach(request: HttpRequest, slug: str) -> HttpResponse:
    dataset = get_object_or_404(Dataset, slug=slug)
    match request.POST.dict():
        case {"action": "pretrain"}:
            jobs.PRETRAIN.enqueue(dataset)
        case {"action": "tune", "source": chosen} if source := transfer.source_called(dataset, chosen, request.user):
            transfer.choose_source(dataset, source)
            if transfer.answered_queries(dataset) < MIN_QUERIES:
                messages.info(request, "The source is chosen. Learning starts once there are enough judgments.")
        case {"action": "evaluate"}:
            evaluations.queue_transfer_evaluation(dataset)
        case _:
            refuse_unknown_change(request)
    return redirect("datasets:models", slug)


@require_POST
def upload_judgments(request: HttpRequest, slug: str) -> HttpResponse:
    dataset = get_object_or_404(Dataset, slug=slug)
    if (index := INDEX.load(dataset)) is None:
        messages.error(request, "The dataset has to be imported before it can have judgments.")
        return redirect("datasets:manage", slug)
    files = ((file.name or "", file.read(MAX_BYTES + 1)) for file in request.FILES.getlist("tables"))
    try:
        taken = take_tables(dataset, index, files)
    except UnusableTablesError as error:
        messages.error(request, f"No judgment was taken. {error}")
        return redirect("datasets:models", slug)
    if taken.notes:
        context = {
            "dataset": dataset,
            "upload": taken,
            "notes": grouped(taken.notes[:NOTES_SHOWN]),
            "shown": NOTES_SHOWN,
        }
        return render(request, "datasets/models/uploaded.html", context)
    messages.success(request, f"Judgments accepted: {taken.accepted:,}.")
    return redirect("datasets:models", slug)


def _evaluations(user: Account, dataset: Dataset) -> QuerySet[Evaluation]:
    """The GRU's test plots the words of the dataset that it was pre-trained on, which may be another's."""
    if is_curator(user):
        return dataset.evaluations.all()
    return dataset.evaluations.filter(~Q(protocol=Evaluation.TRANSFER) | Q(report__source=dataset.title))


def _transfer_context(user: Account, dataset: Dataset) -> dict[str, Any]:
    sources, learning = list(transfer.sources(user)), transfer.learning_report(dataset)
    if learning and not is_curator(user) and learning["source"] != dataset.title:
        learning["source"] = "another dataset"
    return {
        "waiting": dataset.judgments.filter(is_accepted=False).count(),
        "accepted": dataset.judgments.filter(is_accepted=True).count(),
        "fewest_queries": MIN_QUERIES,
        "learning": learning,
        "is_pretrained": dataset in sources,
        "sources": [
            source for source in dict.fromkeys([*sources, dataset.transfer_source]) if source not in (dataset, None)
        ],
    }

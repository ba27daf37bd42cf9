"""The curator's health report: what the search can tell apart, and what to fill in next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from kxsite.jobs.views import panel_url
from rdfsearch.engine.evaluation.health.report import HealthReport, LookalikeGroup
from rdfsearch.engine.features.numbers import written
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset
from rdfsearch.services.builds import INDEX
from rdfsearch.services.health import awaited_job, current_report, request_report

GAPS_SHOWN = 6
SHARED_SHOWN = 8
MEMBERS_SHOWN = 8
GROUPS_PER_PAGE = 10
ENTITIES_PER_PAGE = 20
MEMBERS_PER_PAGE = 100


@dataclass(frozen=True)
class Link:
    name: str
    key: str


@require_http_methods(["GET", "HEAD", "POST"])
def health(request: HttpRequest, slug: str) -> HttpResponse:
    dataset = get_object_or_404(Dataset, slug=slug)
    if (index := INDEX.load(dataset)) is None:
        return redirect("datasets:manage", slug)
    if request.method == "POST":
        request_report(dataset, index)
        return redirect(request.get_full_path())
    if (report := current_report(dataset, index)) is None:
        job = awaited_job(dataset, index)
        waiting = {"dataset": dataset, "jobs_panel": job and panel_url(dataset.job_subject, job)}
        return render(request, "datasets/health/waiting.html", waiting)
    context: dict[str, Any] = {"dataset": dataset, "health": report}
    if group := _group_with(index, report, request.GET.get("like", "")):
        page = Paginator(group.entities, MEMBERS_PER_PAGE).get_page(request.GET.get("page"))
        context |= {"group": _described(index, group, page), "page": page}
        return render(request, "datasets/health/group.html", context)

    def page_of(name: str, rows: Sequence[Any], size: int) -> "Page[Any]":
        context[f"{name}_page"] = page = Paginator(rows, size).get_page(request.GET.get(name))
        return page

    facets = index.features.facets
    context["gaps"] = [(facets[gap.facet].label, gap, _links(index, gap.examples)) for gap in report.gaps[:GAPS_SHOWN]]
    context["groups"] = [
        _described(index, group, group.entities[:MEMBERS_SHOWN])
        for group in page_of("groups", report.groups, GROUPS_PER_PAGE)
    ]
    context["duplicates"] = [_links(index, pair) for pair in page_of("duplicates", report.duplicates, GROUPS_PER_PAGE)]
    context["featureless"] = _links(index, page_of("featureless", report.featureless, ENTITIES_PER_PAGE))
    return render(request, "datasets/health/page.html", context)


def _group_with(index: DatasetIndex, report: HealthReport, key: str) -> LookalikeGroup | None:
    entity = index.entity_by_key(key)
    return next((group for group in report.groups if entity in group.entities), None)


def _described(index: DatasetIndex, group: LookalikeGroup, members: Sequence[int]) -> dict[str, Any]:
    features, first = index.features, group.entities[0]
    facets = features.facets
    stated = features.stated(first)
    values: dict[int, list[str]] = {}
    for feature in stated[features.listed[stated]].tolist():
        values.setdefault(int(features.facet[feature]), []).append(index.feature_name(feature))
    for facet, numbers in features.numbers_of(first).items():
        if facets[facet].askable:
            values[facet] = [f"about {written(number)}" for number in numbers]
    shared = [f"{facets[facet].label}: {', '.join(names)}" for facet, names in values.items()]
    return {
        "size": len(group.entities),
        "members": _links(index, members),
        "shared": shared[:SHARED_SHOWN],
        "more_shared": len(shared[SHARED_SHOWN:]),
        "remedy": "" if group.remedy is None else facets[group.remedy].label,
    }


def _links(index: DatasetIndex, entities: Sequence[int]) -> list[Link]:
    return [Link(index.entity_name(entity), index.entity_key(entity)) for entity in entities]

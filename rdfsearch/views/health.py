"""The curator's health report: what the search can tell apart, and what to fill in next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.core.cache import cache
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from kxsite.auth import curator_required
from rdfsearch.engine.classifiers.model_set import AUTO
from rdfsearch.engine.evaluation.health.report import Group, Health
from rdfsearch.engine.features.numbers import written
from rdfsearch.engine.index.dataset_index import Catalogue
from rdfsearch.models import Dataset
from rdfsearch.services.builds import live_catalogue, live_models

GAPS_SHOWN = 6
SHARED_SHOWN = 8
MEMBERS_SHOWN = 8
GROUPS_A_PAGE = 10
ENTITIES_A_PAGE = 20
MEMBERS_A_PAGE = 100
CACHE_SECONDS = 24 * 60 * 60


@dataclass(frozen=True)
class Link:
    name: str
    key: str


@curator_required
@require_safe
def health(request: HttpRequest, slug: str) -> HttpResponse:
    dataset = get_object_or_404(Dataset, slug=slug)
    if (catalogue := live_catalogue(dataset)) is None:
        return redirect("datasets:manage", slug)
    report = _report(dataset, catalogue)
    context: dict[str, Any] = {"dataset": dataset, "health": report}
    if group := _group_with(catalogue, report, request.GET.get("like", "")):
        page = Paginator(group.entities, MEMBERS_A_PAGE).get_page(request.GET.get("page"))
        context |= {"group": _described(catalogue, group, page), "page": page}
        return render(request, "datasets/health/group.html", context)

    def page_of(name: str, rows: Sequence[Any], size: int) -> "Page[Any]":
        context[f"{name}_page"] = page = Paginator(rows, size).get_page(request.GET.get(name))
        return page

    facets = catalogue.features.facets
    context["gaps"] = [
        (facets[gap.facet].label, gap, _links(catalogue, gap.examples)) for gap in report.gaps[:GAPS_SHOWN]
    ]
    context["groups"] = [
        _described(catalogue, group, group.entities[:MEMBERS_SHOWN])
        for group in page_of("groups", report.groups, GROUPS_A_PAGE)
    ]
    context["duplicates"] = [
        _links(catalogue, pair) for pair in page_of("duplicates", report.duplicates, GROUPS_A_PAGE)
    ]
    context["featureless"] = _links(catalogue, page_of("featureless", report.featureless, ENTITIES_A_PAGE))
    return render(request, "datasets/health/page.html", context)


def _report(dataset: Dataset, catalogue: Catalogue) -> Health:
    model = live_models(dataset, catalogue)[AUTO]
    key = f"health:{dataset.job_subject}:{dataset.build}:{dataset.repertoire}:{model.name}"
    if (report := cache.get(key)) is None:
        cache.set(key, report := Health.of(catalogue, model), CACHE_SECONDS)
    return report


def _group_with(catalogue: Catalogue, report: Health, key: str) -> Group | None:
    term = catalogue.graph.with_key(key)
    entity = None if term is None else catalogue.scope.entity_of(term)
    return next((group for group in report.groups if entity in group.entities), None)


def _described(catalogue: Catalogue, group: Group, members: Sequence[int]) -> dict[str, Any]:
    features, first = catalogue.features, group.entities[0]
    facets = features.facets
    stated = features.traits[first][features.traits.values_of(first)]
    values: dict[int, list[str]] = {}
    for feature in stated[features.listed[stated]].tolist():
        values.setdefault(int(features.facet[feature]), []).append(catalogue.feature_name(feature))
    for facet, numbers in features.numbers_of(first).items():
        if facets[facet].askable:
            values[facet] = [f"about {written(number)}" for number in numbers]
    shared = [f"{facets[facet].label}: {', '.join(names)}" for facet, names in values.items()]
    return {
        "size": len(group.entities),
        "members": _links(catalogue, members),
        "shared": shared[:SHARED_SHOWN],
        "more_shared": len(shared[SHARED_SHOWN:]),
        "remedy": "" if group.remedy is None else facets[group.remedy].label,
    }


def _links(catalogue: Catalogue, entities: Sequence[int]) -> list[Link]:
    return [Link(catalogue.entity_name(entity), catalogue.graph.key(catalogue.node(entity))) for entity in entities]

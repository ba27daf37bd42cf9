"""Gives a view the dataset, index and entity that its address names."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.translation.trans_real import parse_accept_lang_header
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from kxsite.access import public
from kxsite.collections.builds import NotReadyError
from kxsite.collections.readiness import Unready
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.services.builds import open_dataset

View = Callable[..., HttpResponseBase]


def with_index(view: View) -> View:
    """The view takes the dataset and its index in place of the slug. Until there is one, visitors are asked to wait."""

    @public
    @wraps(view)
    def opened(request: HttpRequest, slug: str, **route: Any) -> HttpResponseBase:
        try:
            dataset, index = open_dataset(request, slug)
        except NotReadyError as error:
            context = {"dataset": error.collection, "reason": error.reason}
            response = render(request, "datasets/not_ready.html", context, status=503)
            if error.reason is Unready.PREPARING:
                response["Retry-After"] = response["Refresh"] = 3
            return response
        return view(request, dataset, index, **route)

    return opened


def visitor_page(view: View) -> View:
    """`with_index` for a page that is only read, and names things in the visitor's language."""

    @require_safe
    @vary_on_headers("Accept-Language")
    @with_index
    @wraps(view)
    def translated(request: HttpRequest, dataset: Any, index: DatasetIndex, **route: Any) -> HttpResponseBase:
        return view(request, dataset, index.in_language(language_of(request)), **route)

    return translated


def language_of(request: HttpRequest) -> str:
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    return accepted[0][0] if accepted else ""


def entity_or_404(index: DatasetIndex, key: str) -> int:
    if (entity := index.entity_by_key(key)) is None:
        raise Http404
    return entity

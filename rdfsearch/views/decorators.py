"""Give a view the dataset and index behind its slug."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.translation.trans_real import parse_accept_lang_header
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from kxsite.collections.builds import NotReadyError
from rdfsearch.services.builds import open_dataset


def with_index(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @require_safe
    @vary_on_headers("Accept-Language")
    @wraps(view)
    def opened(request: HttpRequest, slug: str, **route: Any) -> HttpResponseBase:
        try:
            dataset, index = open_dataset(request, slug)
        except NotReadyError as error:
            response = render(request, "datasets/not_ready.html", {"dataset": error.collection}, status=503)
            response["Retry-After"] = response["Refresh"] = 3
            return response
        return view(request, dataset, index.in_language(language_of(request)), **route)

    return opened


def language_of(request: HttpRequest) -> str:
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    return accepted[0][0] if accepted else ""

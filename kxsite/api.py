"""The JSON API. Routers are attached by name, so that the site imports no app."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError
from ninja.parser import Parser

from kxsite.collections.builds import NotReadyError
from kxsite.collections.readiness import Unready
from kxsite.engine.formats.images import PhotoError, PhotoSearchBusyError
from kxsite.errors import error_response
from kxsite.tokens.auth import EDITOR


class JsonParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        # Ninja reads any body as JSON, and a visitor's form may be far larger than a visitor's JSON.
        if request.content_type == "multipart/form-data":
            raise ValueError("a form is not JSON")
        return super().parse_body(request)


class LocalSwagger(Swagger):
    """Ninja's own page would load its scripts from a CDN."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **route: Any) -> HttpResponse:
        return render(request, "api.html", {"options": self.settings | {"url": self.get_openapi_url(api, route)}})


api = NinjaAPI(
    title="KX",
    description="Find things from a description of them. Public content needs no token; all else needs one.",
    urls_namespace="api",
    auth=EDITOR,  # a router for visitors says `auth=None`
    parser=JsonParser(),
    docs=LocalSwagger(),
    # For calls that name no security of their own: open to all, and a token adds what is private.
    openapi_extra={"security": [{}, {"ApiToken": []}]},
)
api.add_router("/datasets", "rdfsearch.api.search.router")
api.add_router("/datasets", "rdfsearch.api.browse.router")
api.add_router("/libraries", "mediaretrieval.api.search.router")
api.add_router("/datasets", "rdfsearch.api.manage.router")
api.add_router("/datasets", "rdfsearch.api.reconciliation.router")
api.add_router("/libraries", "mediaretrieval.api.manage.router")
api.add_router("/jobs", "kxsite.jobs.api.router")


@api.exception_handler(AuthenticationError)
def ask_for_a_token(request: HttpRequest, error: Exception) -> HttpResponse:
    return error_response(request, 401, "This needs a token, sent as `Authorization: Bearer TOKEN`.")


@api.exception_handler(NotReadyError)
@api.exception_handler(PhotoSearchBusyError)
def ask_to_wait(request: HttpRequest, error: Exception) -> HttpResponse:
    response = error_response(request, 503, str(error))
    if isinstance(error, NotReadyError) and error.reason is not Unready.PREPARING:
        del response["Retry-After"]  # waiting will not help
    return response


@api.exception_handler(PhotoError)
def refuse_the_photo(request: HttpRequest, error: Exception) -> HttpResponse:
    return error_response(request, 422, str(error))

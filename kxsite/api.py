"""The JSON API. Routers are attached by name, so that the site imports no app."""

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError

from kxsite.refusals import refusal

api = NinjaAPI(
    title="KX",
    description="Find things from a description of them. Public content needs no token; all else needs a curator's.",
    urls_namespace="api",
    # For calls that name no security of their own: open to all, and a token adds what is private.
    openapi_extra={"security": [{}, {"ApiToken": []}]},
)
api.add_router("/datasets", "rdfsearch.api.router")
api.add_router("/libraries", "mediaretrieval.api.router")
api.add_router("/datasets", "rdfsearch.curating_api.router")
api.add_router("/libraries", "mediaretrieval.curating_api.router")
api.add_router("/jobs", "kxsite.jobs.api.router")


@api.exception_handler(AuthenticationError)
def ask_for_a_token(request: HttpRequest, error: Exception) -> HttpResponse:
    return refusal(request, 401, "This needs a curator's token, sent as `Authorization: Bearer TOKEN`.")

"""The JSON API. Routers are attached by name, so that the site imports no app."""

from ninja import NinjaAPI

api = NinjaAPI(title="KX", description="Find things from a description of them.", urls_namespace="api")
api.add_router("/datasets", "rdfsearch.api.router")
api.add_router("/libraries", "mediaretrieval.api.router")

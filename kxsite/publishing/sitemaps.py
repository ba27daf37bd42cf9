"""What search engines are told: a sitemap for each public collection, their index, and robots.txt."""

from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from django.contrib.sitemaps import Sitemap, views
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from kxsite.access import public
from kxsite.collections.models import Collection, collection_models
from kxsite.web.addresses import absolute_url


class SiteSitemap(Sitemap):
    """The home page, and each public collection's own."""

    limit = 2000  # addresses on a page, each of which takes Django 30 µs

    def __init__(self, request: HttpRequest) -> None:
        self.protocol, self._domain, *_ = urlsplit(absolute_url(request))

    def get_domain(self, site: Any = None) -> str:
        return self._domain

    def items(self) -> Any:
        return [reverse("home"), *(collection.get_absolute_url() for collection in _public_collections())]

    def location(self, item: Any) -> str:
        return item


class CollectionSitemap(SiteSitemap):
    """Its entities or items, for which each app's `views.sitemap` has `listed` and `address`."""

    def __init__(self, request: HttpRequest, collection: Collection) -> None:
        super().__init__(request)
        self._collection, self._app = collection, import_module(f"{collection._meta.app_config.name}.views.sitemap")

    def items(self) -> Any:
        return self._app.listed(self._collection)

    def location(self, item: Any) -> str:
        return self._app.address(self._collection, item)


@public
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    """Django's own view takes the host from the request, which a proxy may have changed."""
    paths = [reverse("site_sitemap")]
    for collection in _public_collections():
        pages = CollectionSitemap(request, collection).paginator
        path = reverse(f"{collection.plural}_sitemap", args=[collection.slug])
        paths += [f"{path}?p={number}" for number in pages.page_range if pages.count]
    context = {"sitemaps": [{"location": absolute_url(request, path)} for path in paths]}
    return render(request, "sitemap_index.xml", context, "application/xml")


@public
@require_safe
def of_site(request: HttpRequest) -> HttpResponse:
    return views.sitemap(request, {"site": SiteSitemap(request)})


@public
@require_safe
def of_collection(request: HttpRequest, slug: str, model: type[Collection]) -> HttpResponse:
    collection = get_object_or_404(model, slug=slug, is_public=True)
    return views.sitemap(request, {slug: CollectionSitemap(request, collection)})


@public
@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return render(request, "robots.txt", {"sitemap": absolute_url(request, reverse("sitemap"))}, "text/plain")


def _public_collections() -> list[Collection]:
    return [collection for kind in collection_models() for collection in kind.objects.filter(is_public=True)]

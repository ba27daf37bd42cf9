"""A library's items, for its sitemap."""

from django.db.models import QuerySet
from django.urls import reverse

from mediaretrieval.models import Item, Library


def listed(library: Library) -> QuerySet[Item, int]:
    return library.items.shown().values_list("pk", flat=True)


def address(library: Library, pk: int) -> str:
    return reverse("libraries:item", args=[library.slug, pk])

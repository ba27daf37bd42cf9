"""A library's items, for its sitemap."""

from django.urls import reverse

from mediaretrieval.models import Library
from mediaretrieval.services.catalogue import placements_of


def listed(library: Library) -> list[int]:
    return placements_of(library).ids.tolist()


def address(library: Library, pk: int) -> str:
    return reverse("libraries:item", args=[library.slug, pk])

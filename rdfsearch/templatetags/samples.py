"""A few of a dataset's own pictures, which stand for it in a list where it has no cover."""

from django import template
from django.core.cache import cache

from rdfsearch.models import Dataset

register = template.Library()

SHOWN = 4
KEPT_SECONDS = 600  # pictures on the web are fetched after the build


@register.filter
def sample_pictures(dataset: Dataset) -> list[str]:
    """Their keys."""
    if dataset.has_cover or not dataset.build or dataset.build_holds_withdrawn_data:
        return []
    from rdfsearch.services.pictures import spread_of_pictures  # numpy would slow down every command's start

    key = f"samples:{dataset.key.hex}:{dataset.build}"
    return cache.get_or_set(key, lambda: spread_of_pictures(dataset, SHOWN), KEPT_SECONDS) or []

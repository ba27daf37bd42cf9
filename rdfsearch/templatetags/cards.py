from collections.abc import Iterable
from typing import Any

from django import template

MIN_PICTURED = 0.3

register = template.Library()


@register.filter
def has_pictures(cards: Iterable[Any]) -> bool:
    """A list in which few things have a picture is shown as compact rows, rather than as a wall of letters."""
    pictured = [bool(card.picture) for card in cards]
    return sum(pictured) > len(pictured) * MIN_PICTURED

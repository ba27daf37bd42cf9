from collections.abc import Iterable
from typing import Any

from django import template

register = template.Library()


@register.filter
def has_pictures(cards: Iterable[Any]) -> bool:
    """A list in which nothing has a picture is shown as compact rows."""
    return any(card.picture for card in cards)

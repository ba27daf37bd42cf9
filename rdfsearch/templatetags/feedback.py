from typing import TYPE_CHECKING

from django import template

if TYPE_CHECKING:
    from rdfsearch.views.search_state import SearchState

register = template.Library()


@register.simple_tag
def search_to_judge(state: "SearchState") -> str:
    """Its query string; empty for a search that describes nothing."""
    # Django imports every tag library to make its template engine, and numpy would slow that down.
    from rdfsearch.views.feedback import can_be_judged

    return state.query if can_be_judged(state) else ""

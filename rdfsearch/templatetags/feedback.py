from typing import TYPE_CHECKING

from django import template

if TYPE_CHECKING:
    from rdfsearch.views.search_state import SearchState

register = template.Library()


@register.simple_tag
def query_to_judge(state: "SearchState") -> str:
    """Empty for a search that a judgment cannot name."""
    # Django imports every tag library to make its template engine, and numpy would slow that down.
    from rdfsearch.engine.transfer.rerank import in_words
    from rdfsearch.views.feedback import JudgmentForm

    if state.photo or any(clue.asked for clue in state.clues):  # the words alone would not have given this ranking
        return ""
    query = in_words(state.index, state.clues, state.sentence)
    return query if JudgmentForm({"query": query, "verdict": "right"}).is_valid() else ""

"""The parts of a sentence in the history."""

from collections.abc import Sequence

from django.template.defaultfilters import pluralize
from django.utils.text import Truncator, get_text_list

MOST_QUOTED = 5


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"


def quoted(names: Sequence[str]) -> str:
    shown = [f"“{Truncator(name).chars(80)}”" for name in names[:MOST_QUOTED]]
    if len(names) > MOST_QUOTED:
        shown.append(f"{len(names) - MOST_QUOTED:,} more")
    return get_text_list([*shown], "and")

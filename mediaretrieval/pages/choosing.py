"""Which passages of a page are kept."""

import numpy as np

from mediaretrieval.pages.hints import mask
from mediaretrieval.pages.layout import Layout
from mediaretrieval.pages.problems import notice

_BAR_WHEN_SURE = 0.7
_LOWEST_BAR = 0.1
_LONGEST_REFRAIN = 12  # words; a price or a button may well come again, but a paragraph is a copy for another screen
_MOST_NAMES = 15
_FURNITURE = mask(*"navigation footer aside consent dialog related comments sharing promotion control hidden".split())
_MAIN = mask("main", "article")


def choose(layout: Layout, chances: np.ndarray) -> np.ndarray:
    # Where the classifier is sure of nothing, its best guesses are still worth more than no text.
    sureness = np.average(chances, weights=chances * layout.sizes)
    likely = chances >= max(_BAR_WHEN_SURE * sureness**2, _LOWEST_BAR)
    if not _is_plain(layout):
        return _without_copies(layout, likely)
    hints = layout.own_markup.hints | np.bitwise_or.reduce(_inherited_hints(layout), axis=1)
    is_menu = (hints & mask("navigation") != 0) & (layout.link_share > 0.5)
    return _plain_content(layout, hints) | (likely & ~is_menu & (hints & mask("footer") == 0))


def _without_copies(layout: Layout, kept: np.ndarray) -> np.ndarray:
    seen = set()
    for place in np.flatnonzero(kept & (layout.sizes > _LONGEST_REFRAIN)):
        text = layout.outline.passages[place].text
        kept[place] = text not in seen
        seen.add(text)
    return kept


def _inherited_hints(layout: Layout) -> np.ndarray:
    """A wrapper of the whole page, such as a <form>, marks nothing in it as furniture."""
    is_whole = layout.stops - layout.starts == len(layout.sizes)
    hints = layout.container_markup.hints
    return np.where(is_whole, hints & ~mask("control", "footer", "aside", "header"), hints)[layout.ancestors]


def _is_plain(layout: Layout) -> bool:
    """Whether a page has hardly any classes or ids. The classifier learned from sites' templates, which have many."""
    labels = layout.own_markup.labels | layout.container_markup.labels
    return sum(" " in label for label in labels) <= _MOST_NAMES


def _plain_content(layout: Layout, hints: np.ndarray) -> np.ndarray:
    """A plain page is taken at its word: all is content that it does not mark as something else."""
    content = hints & _FURNITURE == 0
    for place in np.flatnonzero(hints & mask("noscript")):
        content[place] &= not notice(layout.outline.passages[place].text)
    in_main = content & (hints & _MAIN != 0)
    return in_main if in_main.any() else content & (layout.link_share < 0.5) & (hints & mask("header") == 0)

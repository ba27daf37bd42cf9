"""Which passages of a page are kept."""

import numpy as np

from mediaretrieval.pages.hints import mask
from mediaretrieval.pages.layout import Layout
from mediaretrieval.pages.problems import notice

_SHARE_OF_BEST = 0.45  # where the classifier is sure of nothing, its best guesses are still worth more than no text
_LEAST_CHANCE = 0.15
_MOST_NAMES = 15
_FURNITURE = mask(*"navigation footer aside consent dialog related comments sharing promotion control hidden".split())
_MAIN = mask("main", "article")


def choose(layout: Layout, chances: np.ndarray) -> np.ndarray:
    likely = chances >= max(chances.max() * _SHARE_OF_BEST, _LEAST_CHANCE)
    return likely | _plain_content(layout) if _is_plain(layout) else likely


def _is_plain(layout: Layout) -> bool:
    """Whether a page has hardly any classes or ids. The classifier learned from sites' templates, which have many."""
    names = {label for container in layout.outline.containers for label in container.labels if " " in label}
    names.update(label for passage in layout.outline.passages for label in passage.wrappers if " " in label)
    return len(names) <= _MOST_NAMES


def _plain_content(layout: Layout) -> np.ndarray:
    """A plain page is taken at its word: all is content that it does not mark as something else."""
    hints = layout.own_hints | np.bitwise_or.reduce(layout.container_hints[layout.ancestors], axis=1)
    content = hints & _FURNITURE == 0
    for place in np.flatnonzero(hints & mask("noscript")):
        content[place] &= not notice(layout.outline.passages[place].text)
    in_main = content & (hints & _MAIN != 0)
    return in_main if in_main.any() else content & (layout.link_share < 0.5) & (hints & mask("header") == 0)

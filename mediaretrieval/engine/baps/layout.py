"""An outline as arrays, so that a measure is taken of every passage at once."""

from collections.abc import Hashable, Iterable
from string import digits, punctuation

import numpy as np

from mediaretrieval.engine.baps.hints import Markup, label
from mediaretrieval.engine.baps.outline import Outline

LEVELS = 12  # how many of the containers around a passage count, which keeps the work linear however deep it lies
_BYTES_IN_A_WORD = 6  # in UTF-8 this holds roughly for scripts without spaces too
_OPENING = 150  # characters
_SPACED = bytes.maketrans(punctuation.encode() + digits.encode(), b" " * len(punctuation) + b"0" * len(digits))


class Layout:
    """Passages and containers, by their order in the outline. The last container is the whole page."""

    def __init__(self, outline: Outline) -> None:
        passages, containers = outline.passages, outline.containers
        self.outline = outline
        self.openings = [opening_words(passage.text) for passage in passages]
        self.sizes = np.array([len(passage.text.encode()) for passage in passages]) / _BYTES_IN_A_WORD
        self.link_share = np.array([min(passage.linked / len(passage.text), 1) for passage in passages])
        self.starts = np.array([*(container.start for container in containers), 0])
        self.stops = np.array([*(container.stop for container in containers), len(passages)])
        self.container_sizes = self.within(self.sizes)
        self.ancestors = _ancestors(outline)
        own = [tuple(map(label, passage.wrappers[:4] + passage.inline)) for passage in passages]
        around = [*(tuple(map(label, container.elements)) for container in containers), ("body",)]
        self.own_markup, self.container_markup = Markup(own), Markup(around)
        self.is_heading = np.array([passage.kind == "heading" for passage in passages])
        # Passages at the same place in a repeated template (cards, posts) share a style, a slot and a family.
        self.styles = groups(
            labels[: min(len(passage.wrappers), 2)] for labels, passage in zip(own, passages, strict=True)
        )
        self.shapes = groups(labels[0].encode().translate(None, digits.encode()) for labels in around)
        shapes_above = self.shapes[self.ancestors[:, :3]].T.tolist()
        self.slots = groups(zip(self.styles.tolist(), *shapes_above[:2], strict=True))
        self.families = groups(zip(*shapes_above, strict=True))

    def within(self, values: np.ndarray) -> np.ndarray:
        """The sum of the passages' values in each container."""
        running = _running(values)
        return running[self.stops] - running[self.starts]

    def mean_within(self, values: np.ndarray) -> np.ndarray:
        """The mean over each container's words."""
        return self.within(values * self.sizes) / self.container_sizes

    def mean_by(self, group: np.ndarray, values: np.ndarray) -> np.ndarray:
        """For each passage, the mean over the words of its group."""
        return np.bincount(group, values * self.sizes)[group] / np.bincount(group, self.sizes)[group]

    def mean_near(self, values: np.ndarray, first: int, last: int) -> np.ndarray:
        """For each passage, the mean over the words from `first` to `last` places after it."""
        return near(values * self.sizes, first, last) / (near(self.sizes, first, last) + 1e-6)


def opening_words(text: str) -> list[bytes]:
    """A text's first words, with every digit as 0. Bytes are split and hashed several times faster than text."""
    return text[:_OPENING].encode().lower().translate(_SPACED).split()


def near(values: np.ndarray, first: int, last: int) -> np.ndarray:
    running, places = _running(values), np.arange(len(values))
    return running.take(places + last + 1, mode="clip") - running.take(places + first, mode="clip")


def groups(keys: Iterable[Hashable]) -> np.ndarray:
    """A number for each key, by order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _running(values: np.ndarray) -> np.ndarray:
    running = np.zeros(len(values) + 1)
    values.cumsum(out=running[1:])
    return running


def _ancestors(outline: Outline) -> np.ndarray:
    """The containers around each passage, innermost first, padded with the whole page."""
    page = len(outline.containers)
    parents = [page] * (page + 1)
    innermost = []
    waiting = list(enumerate(outline.containers))
    around: list[tuple[int, int]] = [(page, 0)]
    for place in reversed(range(len(outline.passages))):
        while around[-1][1] > place:
            around.pop()
        while waiting and waiting[-1][1].stop > place:
            number, container = waiting.pop()
            parents[number] = around[-1][0]
            around.append((number, container.start))
        innermost.append(around[-1][0])
    levels, above = [np.array(innermost[::-1])], np.array(parents)
    while len(levels) < LEVELS:
        levels.append(above[levels[-1]])
    return np.stack(levels, axis=1)

"""An outline as arrays, so that a measure is taken of every passage at once."""

import re
from collections.abc import Hashable, Iterable

import numpy as np

from mediaretrieval.pages.hints import read_labels
from mediaretrieval.pages.outline import Outline

LEVELS = 12  # how many of the containers around a passage count, which keeps the work linear however deep it lies
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W\u3040-\u30ff\u3400-\u9fff]+")
_DIGITS = re.compile(r"\d+")


class Layout:
    """Passages and containers, by their order in the outline. The last container is the whole page."""

    def __init__(self, outline: Outline) -> None:
        passages, containers = outline.passages, outline.containers
        self.outline = outline
        self.words = [_WORD.findall(passage.text.lower()) for passage in passages]
        self.sizes = np.array([len(words) or 0.5 for words in self.words], dtype=float)
        self.link_share = np.array([min(passage.linked / len(passage.text), 1) for passage in passages])
        self.starts = np.array([*(container.start for container in containers), 0])
        self.stops = np.array([*(container.stop for container in containers), len(passages)])
        self.container_sizes = self.within(self.sizes)
        self.ancestors = _ancestors(outline)
        self.own_labels = [read_labels(passage.wrappers + passage.inline) for passage in passages]
        self.container_labels = [*(read_labels(container.labels) for container in containers), (0, set[int]())]
        self.own_hints = np.array([bits for bits, _ in self.own_labels])
        self.container_hints = np.array([bits for bits, _ in self.container_labels])
        self.is_heading = np.array([passage.kind == "heading" for passage in passages])
        self.headline = outline.headline()
        # Passages at the same place in a repeated template (cards, posts) share a style and a slot.
        styles = groups(tuple(passage.wrappers[:2]) for passage in passages)
        shapes = groups([*(_DIGITS.sub("", container.labels[0]) for container in containers), ""])
        self.styles = styles
        self.slots = groups(zip(styles.tolist(), *shapes[self.ancestors[:, :2]].T.tolist(), strict=True))
        self.families = groups(shapes[self.ancestors[:, :3]].view(f"V{3 * shapes.itemsize}").ravel().tolist())
        self.shapes = shapes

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


def near(values: np.ndarray, first: int, last: int) -> np.ndarray:
    running, places = _running(values), np.arange(len(values))
    return running.take(places + last + 1, mode="clip") - running.take(places + first, mode="clip")


def groups(keys: Iterable[Hashable]) -> np.ndarray:
    """A number for each key, by order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _running(values: np.ndarray) -> np.ndarray:
    return np.concatenate([[0.0], np.cumsum(values)])


def _ancestors(outline: Outline) -> np.ndarray:
    """The containers around each passage, innermost first, padded with the whole page."""
    page = len(outline.containers)
    parents = [page] * (page + 1)
    homes = []
    waiting = list(enumerate(outline.containers))
    around: list[tuple[int, int]] = [(page, 0)]
    for place in reversed(range(len(outline.passages))):
        while around[-1][1] > place:
            around.pop()
        while waiting and waiting[-1][1].stop > place:
            number, container = waiting.pop()
            parents[number] = around[-1][0]
            around.append((number, container.start))
        homes.append(around[-1][0])
    levels, above = [np.array(homes[::-1])], np.array(parents)
    while len(levels) < LEVELS:
        levels.append(above[levels[-1]])
    return np.stack(levels, axis=1)

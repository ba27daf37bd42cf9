"""What can be measured of a passage before any is judged: its text, its markup, its containers and its place."""

from collections.abc import Iterator
from operator import attrgetter
from string import ascii_uppercase, digits

import numpy as np

from kxsite.engine.text.words import STOP_WORDS
from mediaretrieval.engine.baps.hints import HINTS
from mediaretrieval.engine.baps.layout import Layout, groups, near, opening_words

_TAGS = {tag: number for number, tag in enumerate("p li td pre blockquote h6 h5 h4 h3 h2 h1 dd dt".split(), 1)}
_ENDINGS = {":": 1} | dict.fromkeys('.!?。！？”"', 2) | dict.fromkeys("…»→]", 3)
_STOP_WORDS = {word.encode() for word in STOP_WORDS}
_COUNTS = attrgetter("parts", "links", "pictures", "emphasised")


def measure(layout: Layout) -> np.ndarray:
    """A row for each passage."""
    prose = _prose(layout)
    columns = [*_own(layout), *_wording(layout), *_hints(layout), *_repeats(layout)]
    columns += [*_around(layout, prose), *_place(layout, prose)]
    return np.array(columns, dtype=np.float32).T


def _prose(layout: Layout) -> np.ndarray:
    """How much of a passage reads as running text, from 0 to 1."""
    parts = np.array([passage.parts for passage in layout.outline.passages])
    return np.clip((layout.sizes / parts - 5) / 15, 0, 1) * (1 - layout.link_share)


def _own(layout: Layout) -> list[np.ndarray]:
    passages = layout.outline.passages
    parts, links, pictures, emphasised = np.array([_COUNTS(passage) for passage in passages]).T
    wrappers = np.array([len(passage.wrappers) for passage in passages])
    tags = np.array([_TAGS.get(passage.wrappers[0][0], 0) if passage.wrappers else -1 for passage in passages])
    sizes = layout.sizes
    return [sizes, sizes / parts, parts, layout.link_share, links, emphasised / sizes, pictures, wrappers, tags]


def _wording(layout: Layout) -> Iterator[np.ndarray]:
    texts = [passage.text for passage in layout.outline.passages]
    yield np.array([_ENDINGS.get(text[-1], 0) + text.endswith("...") for text in texts])
    yield np.array([text.count(",") for text in texts]) / layout.sizes
    samples = [text[:120].encode() for text in texts]
    lengths = np.array([len(sample) for sample in samples])
    for letters in (ascii_uppercase.encode(), digits.encode(), b"$"):
        yield np.array([len(sample.translate(None, letters)) for sample in samples]) / lengths
    counts = np.array([len(words) or 1 for words in layout.openings])
    stated = (layout.outline.title, layout.outline.stated.get("description", ""))
    for known in (_STOP_WORDS, *(set(opening_words(text)) for text in stated)):
        yield np.array([len(known.intersection(words)) for words in layout.openings]) / counts


def _hints(layout: Layout) -> np.ndarray:
    """For each hint, the page's share in the smallest node that gives it: a hint on half the page means little."""
    bits = 1 << np.arange(len(HINTS))
    shares = (layout.container_sizes / layout.sizes.sum()).astype(np.float32)
    given = np.where(layout.container_markup.hints[:, None] & bits, shares[:, None], 2)
    return np.where(layout.own_markup.hints[:, None] & bits, 0, given[layout.ancestors.T].min(axis=0)).T


def _repeats(layout: Layout) -> Iterator[np.ndarray]:
    texts = groups(passage.text for passage in layout.outline.passages)
    is_first = np.diff(np.maximum.accumulate(texts), prepend=-1) > 0
    yield np.bincount(texts)[texts]
    yield is_first
    yield layout.mean_within(is_first)[layout.ancestors[:, 1]]
    for group in (layout.styles, layout.slots, layout.families):
        yield np.bincount(group)[group]
        yield np.bincount(group, layout.sizes)[group] / layout.sizes.sum()
        yield layout.mean_by(group, layout.link_share)
    for level in range(2):
        yield np.bincount(layout.shapes)[layout.shapes][layout.ancestors[:, level]]


def _around(layout: Layout, prose: np.ndarray) -> Iterator[np.ndarray]:
    mass = prose * layout.sizes
    measures = [
        layout.container_sizes,
        layout.stops - layout.starts,
        layout.mean_within(layout.link_share),
        layout.mean_within(prose),
        layout.within(mass) / (mass.sum() + 1),
    ]
    for level in range(3):
        yield from (values[layout.ancestors[:, level]] for values in measures)
    direct = np.bincount(layout.ancestors[:, 0], mass, minlength=len(layout.starts))
    yield direct[layout.ancestors[:, 0]] / (direct.max() + 1)
    yield (layout.ancestors == direct.argmax()).any(axis=1)
    for first, last in ((-1, -1), (1, 1), (-5, -1), (1, 5)):
        yield near(layout.sizes, first, last)
        yield layout.mean_near(layout.link_share, first, last)
    yield near(layout.is_heading, -1, -1) + 2 * near(layout.is_heading, 1, 1)


def _place(layout: Layout, prose: np.ndarray) -> Iterator[np.ndarray]:
    mass, places = prose * layout.sizes, np.arange(len(prose))
    before = (np.cumsum(mass) - mass) / (mass.sum() + 1)
    yield before
    yield 1 - np.cumsum(mass) / (mass.sum() + 1)
    yield places / len(places)
    innermost = layout.ancestors[:, 0]
    yield places - layout.starts[innermost]
    yield layout.stops[innermost] - places
    first_h1 = next((place for place, passage in enumerate(layout.outline.passages) if passage.is_h1), 0)
    headline = first_h1 if layout.outline.headline is None else layout.outline.headline
    yield places - headline
    yield before - before[headline]
    holds_headline = (layout.starts <= headline) & (headline < layout.stops)
    yield (~holds_headline[layout.ancestors]).sum(axis=1)
    shares = layout.container_sizes / layout.sizes.sum()
    yield np.where(holds_headline, shares, 1)[layout.ancestors].min(axis=1)
    is_article = "article" in layout.outline.stated.get("og:type", "")
    for value in (mass.sum(), mass.sum() / layout.sizes.sum(), is_article):
        yield np.full(len(places), value)

"""The images and pages of a library that are about a named thing."""

import logging

import numpy as np
from django.db.models import QuerySet

from kxsite.engine.arrays import best
from kxsite.engine.text import wordnet
from mediaretrieval.engine.ranking import LibraryIndex
from mediaretrieval.engine.ranking.mentions import mentions
from mediaretrieval.engine.ranking.snippets import snippet
from mediaretrieval.engine.ranking.subjects import Subject
from mediaretrieval.models import Item, Library
from mediaretrieval.services import browse
from mediaretrieval.services.builds import INDEX, visibility
from mediaretrieval.services.search import ItemResult

IMAGES_READ, PAGES_READ = 60, 12
PASSAGES_READ = 20  # of one page
LIBRARIES_READ = 24

logger = logging.getLogger(__name__)


def about(libraries: QuerySet[Library], names: list[str], other_names: list[str]) -> list[ItemResult]:
    """From the newest libraries, the best first. `other_names` are those of things that it must not be taken for."""
    subject, results = Subject.of(wordnet.load(), names, other_names), []
    for library in libraries.exclude(build="").order_by("-pk")[:LIBRARIES_READ]:
        try:
            results += items_about(library, subject)
        except Exception:
            logger.exception("Could not search %s", library)
    return sorted(results, key=lambda result: -result.score)


def items_about(library: Library, subject: Subject) -> list[ItemResult]:
    """The index proposes, and what the rows now say decides. The score is how many of an item's parts name it."""
    if not subject.names or (index := INDEX.load(library)) is None:
        return []
    rows = {int(index.ids[row]): row for row in _candidates(index, subject, visibility(library, index).visible)}
    items = browse.by_id(library, rows)
    judged = [_judged(items[pk], _passages(index, row), subject) for pk, row in rows.items() if pk in items]
    return [result for result in judged if result.score]


def _candidates(index: LibraryIndex, subject: Subject, visible: np.ndarray) -> list[int]:
    has_words = [np.all([each.strength > 0 for each in mentions(index, name)], axis=0) for name in subject.names]
    among = visible & np.any(has_words, axis=0)
    scores = index.keywords.scores(" ".join(subject.names))
    images, pages = np.flatnonzero(among & ~index.is_page), np.flatnonzero(among & index.is_page)
    return [*images[best(scores[images], IMAGES_READ)].tolist(), *pages[best(scores[pages], PAGES_READ)].tolist()]


def _passages(index: LibraryIndex, row: int) -> list[str]:
    own = index.passages.of_item(row)
    return [index.passages.texts[at] for at in range(own.start, own.stop)[:PASSAGES_READ]]


def _judged(item: Item, passages: list[str], subject: Subject) -> ItemResult:
    text = "".join(passages)
    meant = subject.as_meant_in(text)
    grounds = [
        any(map(subject.is_tag, item.tags)),
        meant.mentions(item.title) > 0,
        meant.is_in_description(item.description),
        meant.is_prominent_in(text),
    ]
    if not (item.is_page and any(grounds)):
        return ItemResult(item, sum(grounds), [], None)
    quoted = next(filter(subject.mentions, passages), passages[0])
    return ItemResult(
        item, sum(grounds), [], snippet(quoted, [n for n in subject.names if " " not in n], subject.names)
    )

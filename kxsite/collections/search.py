"""What the home page's search asks of every collection, be it a dataset or a library, and how their answers compare."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from django.core.cache import cache
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from kxsite.collections.builds import NotReadyError
from kxsite.collections.models import C, Collection
from kxsite.collections.readiness import Unready
from kxsite.engine.text.query import MAX_QUERY_LENGTH

SEARCHED_AT_ONCE = 12  # collections of one kind
EXAMPLE_SOURCES = 3  # collections of one kind
EXAMPLES = 3
EXAMPLES_KEPT_SECONDS = 24 * 3600

# Coverage is the share of the query that a result answers, from 0 to 1, or one of these.
NAMED = 3.0  # the query is an entity's name
TITLED = 2.0  # the query is an item's title, description or tag

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class CollectionResults:
    """The best few results of one collection."""

    collection: Collection
    coverage: float  # of the best
    results: Sequence[Any]
    url: str  # the same search in the collection's own page
    corrected: str = ""  # the words that were searched for, if typos were corrected


def query_of(request: HttpRequest) -> str:
    return request.GET.get("q", "")[:MAX_QUERY_LENGTH].replace("\0", " ").strip()


def is_relevant(coverage: float, best: float) -> bool:
    """Whether a result answers more than half as much as the best. home.js holds the two kinds to the same rule."""
    return coverage > min(best, 1) / 2


def show_results(
    request: HttpRequest,
    collections: QuerySet[C],
    search: Callable[[C, str], CollectionResults | None],
    template: str,
) -> HttpResponse:
    """Search the next few collections. `template` extends home/findings.html."""
    query, typed = query_of(request), request.GET.get("from", "")
    start = int(typed[:6]) if typed.isdecimal() else 0
    end = start + SEARCHED_AT_ONCE
    findings, unready, broken = [], list[C](), list[C]()
    for collection in collections[start:end] if query else []:
        try:
            if finding := search(collection, query):
                findings.append(finding)
        except NotReadyError as error:
            if error.reason is not Unready.EMPTY:
                (broken if error.reason is Unready.FAILED else unready).append(collection)
        except Exception:
            logger.exception("Could not search %s", collection)
            broken.append(collection)
    findings.sort(key=lambda finding: -finding.coverage)
    context = {
        "frame": "home/fragment.html" if "HX-Request" in request.headers else "home/page.html",
        "query": query,
        "findings": [finding for finding in findings if is_relevant(finding.coverage, findings[0].coverage)],
        "unready": unready,
        "broken": broken,
        "unsearched": max(collections.count() - end, 0) if query else 0,
        "onward": f"{request.path}?{urlencode({'q': query, 'from': end})}",
    }
    return render(request, template, context)


def show_examples(
    request: HttpRequest,
    collections: QuerySet[C],
    version: Callable[[C], str],
    examples_of: Callable[[C], Iterator[str]],
) -> HttpResponse:
    """Some searches to try. A collection's examples are kept for as long as its `version` stays the same."""

    def kept(collection: C) -> list[str]:
        key = f"examples:{version(collection)}"
        if (examples := cache.get(key)) is None:
            examples = list(islice(examples_of(collection), 2 * EXAMPLES))
            cache.set(key, examples, EXAMPLES_KEPT_SECONDS)
        return random.sample(examples, len(examples))

    offered: list[tuple[int, str]] = []
    for collection in collections.order_by("?")[:EXAMPLE_SOURCES]:
        try:
            offered += enumerate(kept(collection))
        except NotReadyError:
            continue
        except Exception:
            logger.exception("Could not draw examples from %s", collection)
    in_turn = dict.fromkeys(example for _, example in sorted(offered, key=lambda offer: offer[0]))
    return render(request, "home/examples.html", {"examples": list(in_turn)[:EXAMPLES]})

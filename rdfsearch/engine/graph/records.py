"""What else a graph holds about a node: longer notes, and pages elsewhere."""

from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np

from kxsite.engine.arrays import contains
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.labels import NONE, OTHER_LANGUAGE, Labels, having
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import MAX_VALUE_BYTES, local_name, shown_text, web_address

MAX_SHOWN = 12
MAX_READ = 20 * MAX_SHOWN
_TO_PAGE = ("sameAs", "seeAlso", "homepage", "page", "url", "isPrimaryTopicOf", "exactMatch", "P856")
_FROM_PAGE = ("primaryTopic", "about")


@dataclass(frozen=True)
class ExternalLink:
    title: str
    address: str


def notes_about(graph: Graph, labels: Labels, node: int, most: int | None = MAX_SHOWN) -> list[tuple[str, str]]:
    """(heading, text) for the prose that is neither the description nor short enough to be a feature."""
    statements = having(graph, graph.about(np.array([node]))[1], lambda term: not vocabulary.is_housekeeping(term))
    statements = statements[graph.objects[statements] < graph.literal_count]
    values, offsets = graph.objects[statements], graph.terms.offsets
    describing = having(graph, statements, vocabulary.is_description)
    is_prose = contains(describing, statements) | (offsets[values + 1] - offsets[values] > MAX_VALUE_BYTES)
    is_note = is_prose & (values != labels.description[node]) & (labels.language[values] != OTHER_LANGUAGE)
    notes = [
        (labels.name(graph, int(graph.predicates[statement])), shown_text(term))
        for statement in statements[is_note][: most and MAX_READ]
        if not web_address(term := graph.terms[graph.objects[statement]])
    ]
    return notes[:most]


def pages_about(graph: Graph, labels: Labels, node: int) -> list[ExternalLink]:
    outgoing = having(graph, graph.about(np.array([node]))[1], lambda term: local_name(term) in _TO_PAGE)
    named = graph.objects[outgoing].tolist()
    incoming = np.flatnonzero(graph.objects == node)
    about = [number for number, spelling in graph.used_predicates.items() if local_name(spelling) in _FROM_PAGE]
    named += graph.subjects[incoming[np.isin(graph.predicates[incoming], about)]].tolist()
    pages = {}
    for term in named[:MAX_READ]:
        if (address := web_address(graph.terms[term])) and (site := _site(address)):
            name = "" if labels.label[term] == NONE else labels.name(graph, term)
            title = f"{name} ({site})" if name and "://" not in name else site
            pages[title] = ExternalLink(title, address)
    return sorted(pages.values(), key=lambda page: not page.title.startswith("en."))[:MAX_SHOWN]


def _site(address: str) -> str:
    try:
        host = urlsplit(address).hostname or ""
    except ValueError:
        return ""
    return "" if host.endswith(".invalid") else host.removeprefix("www.")

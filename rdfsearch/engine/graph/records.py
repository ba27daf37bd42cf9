"""What else a graph holds about a node: longer notes, and pages elsewhere."""

from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np

from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.labels import NONE, OTHER_LANGUAGE, Labels
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import MAX_VALUE_BYTES, local_name, text_of, web_address

MAX_SHOWN = 12
_TO_PAGE = ("sameAs", "seeAlso", "homepage", "page", "url", "isPrimaryTopicOf", "exactMatch", "P856")
_FROM_PAGE = ("primaryTopic", "about")


@dataclass(frozen=True)
class ExternalLink:
    title: str
    address: str


def notes_about(graph: Graph, labels: Labels, node: int) -> list[tuple[str, str]]:
    """(heading, text) for the prose that is neither the description nor short enough to be a feature."""
    notes = []
    for predicate, value in _statements(graph, node):
        if (
            value >= graph.literal_count
            or value == labels.description[node]
            or labels.language[value] == OTHER_LANGUAGE
        ):
            continue
        spelling, term = graph.terms[predicate], graph.terms[value]
        is_prose = vocabulary.description_rank(spelling) is not None or len(term.encode()) > MAX_VALUE_BYTES
        if is_prose and not vocabulary.is_housekeeping(spelling) and not web_address(term):
            notes.append((labels.name(graph, predicate), text_of(term)))
    return notes[:MAX_SHOWN]


def pages_about(graph: Graph, labels: Labels, node: int) -> list[ExternalLink]:
    named = [value for predicate, value in _statements(graph, node) if local_name(graph.terms[predicate]) in _TO_PAGE]
    incoming = np.flatnonzero(graph.objects == node)
    about = [number for number, spelling in graph.used_predicates.items() if local_name(spelling) in _FROM_PAGE]
    named += graph.subjects[incoming[np.isin(graph.predicates[incoming], about)]].tolist()
    pages = {}
    for term in named[: 20 * MAX_SHOWN]:
        if (address := web_address(graph.terms[term])) and (site := _site(address)):
            title = site if labels.label[term] == NONE else f"{labels.name(graph, term)} ({site})"
            pages[title] = ExternalLink(title, address)
    return sorted(pages.values(), key=lambda page: not page.title.startswith("en."))[:MAX_SHOWN]


def _statements(graph: Graph, node: int) -> list[tuple[int, int]]:
    statements = graph.about(np.array([node]))[1]
    return list(zip(graph.predicates[statements].tolist(), graph.objects[statements].tolist(), strict=True))


def _site(address: str) -> str:
    try:
        host = urlsplit(address).hostname or ""
    except ValueError:
        return ""
    return "" if host.endswith(".invalid") else host.removeprefix("www.")

"""Keys for blank nodes that come from the statements around them.

Blank nodes that statements join form a cluster. The cluster's nodes are numbered by their content, its statements
are hashed under that numbering, and a node's key is that hash with its number. Two nodes in different files
therefore share a key only if their whole clusters say the same, and no two nodes in one file do.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from hashlib import blake2b

import numpy as np

# Exact canonical labelling is exponential at worst. Siblings that look alike this far out go by the file's order.
MAX_LOOKAHEAD = 8

Colours = dict[int, str]
Links = dict[int, list[tuple[str, int]]]


def with_content_keys(terms: list[str], triples: np.ndarray) -> list[str]:
    """`terms`, with each blank node's label replaced by its key."""
    colours, links = _surroundings(terms, triples)
    keyed = list(terms)
    copies: Counter[str] = Counter()
    for cluster in _clusters(colours, links):
        nodes = _in_content_order(cluster, colours, links)
        numbers = {node: number for number, node in enumerate(nodes)}
        content = _digest(
            f"{numbers[node]} {colours[node]} {sorted((role, numbers[other]) for role, other in links[node])}"
            for node in nodes
        )
        copies[content] += 1
        for node, number in numbers.items():
            keyed[node] = "_:b" + _digest([f"{content} {copies[content]} {number}"])
    return keyed


def _surroundings(terms: list[str], triples: np.ndarray) -> tuple[Colours, Links]:
    """For each blank node, a hash of what ties it to named terms, and its links to other blank nodes."""
    is_blank = np.array([term[0] == "_" for term in terms], dtype=bool)
    facts: dict[int, list[str]] = {node: [] for node in np.flatnonzero(is_blank).tolist()}
    links: Links = defaultdict(list)
    for subject, predicate, value in triples[is_blank[triples[:, 0]] | is_blank[triples[:, 2]]].tolist():
        for node, direction, other in ((subject, "out", value), (value, "in", subject)):
            if node in facts and other in facts:
                links[node].append((direction + terms[predicate], other))
            elif node in facts:
                facts[node].append(direction + terms[predicate] + terms[other])
    return {node: _digest(lines) for node, lines in facts.items()}, links


def _clusters(colours: Colours, links: Links) -> Iterator[list[int]]:
    seen: set[int] = set()
    for node in colours:
        if node not in seen:
            cluster = _walk(node, colours, links)
            seen.update(cluster)
            yield cluster


def _in_content_order(cluster: list[int], colours: Colours, links: Links) -> list[int]:
    if len(cluster) == 1:
        return cluster
    colours = _refined({node: colours[node] for node in cluster}, links)
    alike = Counter(colours.values())
    return _walk(min(cluster, key=lambda node: (alike[colours[node]], colours[node])), colours, links)


def _refined(colours: Colours, links: Links) -> Colours:
    """Colour refinement (Weisfeiler-Leman): hash the neighbours' colours into each node's while that splits any."""
    kinds = 0
    for _ in range(MAX_LOOKAHEAD):
        previous, kinds = kinds, len(set(colours.values()))
        if kinds in (previous, len(colours)):
            break
        colours = {
            node: _digest([colour, *(role + colours[other] for role, other in links[node])])
            for node, colour in colours.items()
        }
    return colours


def _walk(start: int, colours: Colours, links: Links) -> list[int]:
    """The cluster of `start`, breadth first, taking links in an order that depends on content alone."""
    order, seen = [start], {start}
    for node in order:
        for _, other in sorted(links[node], key=lambda link: (link[0], colours[link[1]])):
            if other not in seen:
                seen.add(other)
                order.append(other)
    return order


def _digest(lines: Iterable[str]) -> str:
    return blake2b("\n".join(sorted(lines)).encode(), digest_size=12).hexdigest()

"""Finding a blank node again after its content, and so its key, has changed.

An anchor says where the node was: the named node or the root that it hung from, the predicates from there, and hashes
of what it and its siblings said.
"""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.vocabulary import REST

Anchor = dict[str, Any]

MAX_HASHES = 200  # the smallest are kept, which is a MinHash sketch
MAX_DEPTH = 3
SAME = 0.5  # Jaccard similarity of two nodes' facts
POSSIBLY_SAME = 0.3
CLEAR_LEAD = 0.1


@dataclass
class Blanks:
    graph: Graph

    def __post_init__(self) -> None:
        self._known_facts: dict[int, set[int]] = {}

    def anchors(self, terms: tuple[str, ...]) -> dict[str, Anchor]:
        """For those of some terms that are blank nodes of the graph."""
        numbers = {term: self.graph.terms.find(term) for term in terms if term.startswith("_:")}
        return {term: self._anchor(number) for term, number in numbers.items() if number is not None}

    def find(self, anchor: Anchor, earlier: Graph | None) -> tuple[str | None, list[str]]:
        """The node, if it is certain, and all that it may be. A node that `earlier` has too is another one."""
        terms = self.graph.terms
        if anchor["root"]:
            roots, is_certain = [root] if (root := terms.find(anchor["root"])) is not None else [], True
        else:
            roots, is_certain = self._likeliest(self._roots, set(anchor["root_facts"]), POSSIBLY_SAME)
        nodes = [node for node in self._follow(roots, anchor["steps"]) if node >= self.graph.first_blank]
        if anchor["steps"]:
            digests = {node: self._digest(node) for node in nodes}
            siblings_stay = set(anchor["siblings"]) <= set(digests.values())
            nodes = [node for node in nodes if digests[node] not in anchor["siblings"]]
            if not (len(nodes) == 1 and siblings_stay):
                nodes, is_best = self._likeliest(nodes, set(anchor["facts"]), 0.0)
                is_certain &= is_best
        found = [terms[node] for node in nodes if earlier is None or earlier.terms.find(terms[node]) is None]
        return (found[0] if is_certain and len(found) == 1 else None), found

    def _anchor(self, node: int) -> Anchor:
        graph, root, steps, seen = self.graph, node, [], set()
        while root in self._links and root not in seen:
            seen.add(root)
            steps.append(graph.terms[graph.predicates[self._links[root]]])
            root = int(graph.subjects[self._links[root]])
        steps = [step for step in reversed(steps) if step != REST]
        is_named = root < graph.first_blank
        siblings = {self._digest(other) for other in self._follow([root], steps) if other >= graph.first_blank}
        return {
            "root": graph.terms[root] if is_named else "",
            "root_facts": [] if is_named else sorted(self._facts(root)),
            "steps": steps,
            "facts": sorted(self._facts(node)),
            "siblings": sorted(siblings - {self._digest(node)})[:MAX_HASHES],
        }

    def _likeliest(self, nodes: list[int], facts: set[int], at_least: float) -> tuple[list[int], bool]:
        """The one node that clearly says the same, or else all that may."""
        scored = [(len(facts & self._facts(node)) / (len(facts | self._facts(node)) or 1), node) for node in nodes]
        scored = sorted((pair for pair in scored if pair[0] >= at_least), reverse=True)
        best, second = [*(score for score, _ in scored[:2]), 0.0, 0.0][:2]
        is_clear = best >= max(SAME, second + CLEAR_LEAD)
        return [node for _, node in scored[: 1 if is_clear else None]], is_clear

    def _follow(self, nodes: list[int], steps: list[str]) -> list[int]:
        """A list's cells are all in one place."""
        for step in steps:
            nodes = rest = self._objects(nodes, step)
            seen = set(nodes)
            while rest := [node for node in self._objects(rest, REST) if node not in seen]:
                seen.update(rest)
            nodes = sorted(seen)
        return nodes

    def _objects(self, nodes: list[int], predicate: str) -> list[int]:
        said = self.graph.about(np.array(nodes))[1]
        return self.graph.objects[said[self.graph.predicates[said] == self.graph.terms.find(predicate)]].tolist()

    def _facts(self, node: int) -> set[int]:
        if node not in self._known_facts:
            graph, level, seen, found = self.graph, [node], {node}, set()
            for _ in range(MAX_DEPTH):
                said = graph.about(np.array(level))[1]
                is_blank = graph.objects[said] >= graph.first_blank
                found |= {zlib.crc32(f"{p} {o}".encode(errors="replace")) for _, p, o in graph.spelled(said[~is_blank])}
                if not (level := list(set(graph.objects[said[is_blank]].tolist()) - seen)):
                    break
                seen.update(level)
            self._known_facts[node] = set(sorted(found)[:MAX_HASHES])
        return self._known_facts[node]

    def _digest(self, node: int) -> int:
        return zlib.crc32(repr(sorted(self._facts(node))).encode())

    @cached_property
    def _links(self) -> dict[int, int]:
        """Blank node → the first statement that leads to it, which is from a named node if any is."""
        said = np.flatnonzero(self.graph.objects >= self.graph.first_blank)[::-1]
        return dict(zip(self.graph.objects[said].tolist(), said.tolist(), strict=True))

    @cached_property
    def _roots(self) -> list[int]:
        return [node for node in range(self.graph.first_blank, len(self.graph.terms)) if node not in self._links]

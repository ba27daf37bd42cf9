"""An edited statement, and the statements of the files that it is laid over."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from rdfsearch.engine.graph.tensor import Graph, Statement

CHANGED = "changed"  # the file has changed the cell since the edit
DETACHED = "detached"  # its entity or its column is no longer there


@dataclass(eq=False)
class Change:
    statement: Statement
    holds: bool | None  # None once it is undone
    in_files: bool
    base: list[str] | None  # the files' values for this subject and predicate when it was made; None if unknown
    anchors: dict[str, Any] = field(default_factory=dict)  # by blank node
    conflict: str = ""  # CHANGED or DETACHED, if an added statement is not applied
    file_values: list[str] = field(default_factory=list)  # what the files say instead


class Cells:
    """A graph's values by subject and predicate."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._find = cache(graph.terms.find)
        self._rows: dict[str, dict[str, set[str]]] = {}

    def __contains__(self, term: str) -> bool:
        return self._find(term) is not None

    def row(self, subject: str) -> dict[str, set[str]]:
        if subject not in self._rows:
            found = [] if (number := self._find(subject)) is None else [number]
            row = self._rows[subject] = defaultdict[str, set[str]](set)
            for _, predicate, value in self.graph.spelled(self.graph.about(np.array(found))[1]):
                row[predicate].add(value)
        return self._rows[subject]

    def values(self, subject: str, predicate: str) -> set[str]:
        return self.row(subject).get(predicate, set())

    def states(self, statement: Statement) -> bool:
        return statement[2] in self.values(*statement[:2])

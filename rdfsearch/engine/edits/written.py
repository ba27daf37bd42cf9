"""The entities and facets that curators have written themselves, so that no file need have them.

They get the IRIs that a table's rows and columns would, and so are data like any other. A statement of curation says
that each was written, or an edit of it would look like one whose file has been withdrawn.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import filterfalse

from rdfsearch.engine.graph.curation import NAMESPACE, PATH, Curation
from rdfsearch.engine.graph.terms import address_key
from rdfsearch.engine.parsers.document import DEFAULT_BASE
from rdfsearch.engine.parsers.tables.conversion import COLUMN_PREFIX, column_term
from rdfsearch.engine.parsers.tables.identity import numbered
from rdfsearch.engine.parsers.tables.subjects import slug

# The first two lead from an `entity_node` to its entity. The third says what a facet's cells take.
WRITTEN, REMOVED, KIND = (f"<{NAMESPACE}terms/{name}>" for name in ("written", "removed", "kind"))
COLUMNS = f"<{DEFAULT_BASE}{COLUMN_PREFIX}"


@dataclass
class Written:
    entities: set[str]
    removed: set[str]  # the files' entities, of which nothing may be said
    predicates: set[str]

    @classmethod
    def of(cls, curation: Curation) -> "Written":
        entities, removed = (
            {term for said in curation.said.values() for term in said.get(predicate, ())}
            for predicate in (WRITTEN, REMOVED)
        )
        facets = (node for node in curation.facets() if curation.term(node, KIND))
        return cls(entities, removed, {path for node in facets for path in curation.texts(node, PATH)})

    def __bool__(self) -> bool:
        return bool(self.entities or self.predicates)


def entity_node(entity: str) -> str:
    return f"<{NAMESPACE}entity/{address_key(entity)}>"


def new_entity(name: str, is_taken: Callable[[str], bool]) -> str:
    return next(filterfalse(is_taken, numbered(f"<{DEFAULT_BASE}row/{slug(name)}>", "/")))


def new_predicate(label: str, is_taken: Callable[[str], bool]) -> str:
    return next(filterfalse(is_taken, numbered(column_term(DEFAULT_BASE, label), "-")))

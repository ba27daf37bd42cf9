"""The entities and facets that curators have written themselves, so that no file need have them.

They get the IRIs that a table's rows and columns would, and so are data like any other. A statement of curation says
that each was written, or an edit of it would look like one whose file has been withdrawn.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from rdfsearch.engine.graph.curation import NAMESPACE, PATH, Curation
from rdfsearch.engine.graph.terms import address_key
from rdfsearch.engine.parsers.document import DEFAULT_BASE
from rdfsearch.engine.parsers.tables.conversion import COLUMN_PREFIX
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
    return _free(f"<{DEFAULT_BASE}row/{slug(name)}", "/", is_taken)


def new_predicate(label: str, is_taken: Callable[[str], bool]) -> str:
    return _free(COLUMNS + slug(re.sub(r"[(),?]", " ", label)), "-", is_taken)


def _free(start: str, mark: str, is_taken: Callable[[str], bool]) -> str:
    terms = (f"{start}{mark}{number}>" if number > 1 else f"{start}>" for number in count(1))
    return next(term for term in terms if not is_taken(term))

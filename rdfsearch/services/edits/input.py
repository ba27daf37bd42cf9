"""The names by which a curator types properties and values: the data's own, and otherwise new ones."""

from collections import Counter
from urllib.parse import quote

import numpy as np

from kxsite.engine.formats.rdf_writer import literal
from kxsite.engine.text.words import folded
from rdfsearch.engine.graph import curation, vocabulary
from rdfsearch.engine.graph.shares import is_share
from rdfsearch.engine.graph.terms import (
    iri_of,
    is_literal,
    local_name,
    node_term,
    text_of,
    web_address,
)
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.working_copy import WorkingCopy

TO_PAGE = ("sameAs", "seeAlso", "homepage", "page", "url", "isPrimaryTopicOf")


def plain(name: str) -> str:
    """Two names that are equal in this form are one name. Case is all that tells "CO" from "Co"."""
    name = " ".join(name.split())
    return name.casefold() if len(name) > 2 else name


def properties(working_copy: WorkingCopy) -> dict[str, str]:
    """name → predicate, the most used first."""
    data = working_copy.index.curation.data(working_copy.index.graph)
    used = _commonest(working_copy, data.predicates, 1, None)
    return _by_name(working_copy, [*used, *sorted(working_copy.written.predicates.difference(used))])


def property_called(working_copy: WorkingCopy, typed: str) -> str | None:
    """By its own name, or by the one that visitors see, such as "Mass (g)"."""
    offered = {
        facet.label: node_term(iri) for facet in working_copy.index.features.facets for iri in facet.predicates[:1]
    }
    return called(properties(working_copy), typed) or called(offered, typed)


def values(working_copy: WorkingCopy, predicate: str) -> dict[str, str]:
    """name → a term that this predicate leads to, the most used first."""
    graph = working_copy.graph
    terms = _commonest(working_copy, graph.objects[graph.using([predicate])], 2, predicate)
    return _by_name(working_copy, [term for term in terms if not term.startswith("_:")])


def suggestions(names: dict[str, str], typed: str, limit: int) -> list[str]:
    """Names that hold the text: first those that start with it, then those with a word that does."""
    wanted = f" {folded(typed)}"
    found = {name: words for name in names if wanted[1:] in (words := f" {folded(name)}")}
    return sorted(found, key=lambda name: (not found[name].startswith(wanted), wanted not in found[name]))[:limit]


def called(names: dict[str, str], typed: str) -> str | None:
    return names.get(typed) or next((term for name, term in names.items() if plain(name) == plain(typed)), None)


def written(working_copy: WorkingCopy, predicate: str, term: str) -> str:
    """A term as it would be typed."""
    if is_literal(term):
        return text_of(term)
    return iri_of(term) if takes_addresses(predicate) and web_address(term) else working_copy.name(term)


def predicate_called(draft: StatementDraft, typed: str) -> str:
    return property_called(draft.working_copy, typed) or new_node(draft, "property", typed)


def takes_addresses(predicate: str) -> bool:
    return vocabulary.picture_rank(predicate) is not None or local_name(predicate) in TO_PAGE


def new_node(draft: StatementDraft, kind: str, name: str) -> str:
    """Its IRI ends in its name, so that a new "Description" is understood as one."""
    node = f"<{curation.NAMESPACE}{kind}/{quote(name.replace(' ', '_'), safe='').replace('.', '%2E')}>"
    draft.wanted[node, curation.LABEL, literal(name)] = True
    return node


def _commonest(working_copy: WorkingCopy, built: np.ndarray, place: int, predicate: str | None) -> list[str]:
    """The terms of a column, and those in the same place of the statements that were added since the build."""
    numbers, uses = np.unique(built, return_counts=True)
    terms = [working_copy.graph.terms[number] for number in numbers[np.argsort(-uses, kind="stable")].tolist()]
    added = (said for said, holds in working_copy.pending.items() if holds and predicate in (None, said[1]))
    data = (said for said in added if not (curation.is_ours(said[0]) or is_share(said[0])))
    return list(dict.fromkeys([*terms, *(said[place] for said in data)]))


def _by_name(working_copy: WorkingCopy, terms: list[str]) -> dict[str, str]:
    """Nodes that share a name are numbered, so that each can be chosen."""
    found: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for term in terms:
        name = working_copy.name(term)
        seen[name] += 1
        if seen[name] == 1 or not is_literal(term):
            found[name if seen[name] == 1 else f"{name} ({seen[name]})"] = term
    return found

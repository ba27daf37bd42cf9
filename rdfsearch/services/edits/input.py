"""From what a curator types to terms: the data's own where it has one of that name, and otherwise new ones."""

import re
from collections import Counter
from urllib.parse import quote

import numpy as np
import rdflib
from pyoxigraph import Literal, NamedNode

from kxsite.collections.models import EditRefusedError
from kxsite.engine.text import units
from kxsite.engine.text.words import folded
from kxsite.text import quoted
from rdfsearch.engine.features.numbers import WITH_UNIT_PATTERN, number_in
from rdfsearch.engine.features.quantities import NUMERIC_SHARE
from rdfsearch.engine.graph import curation, vocabulary
from rdfsearch.engine.graph.terms import (
    datatype_of,
    iri_of,
    is_literal,
    language_of,
    local_name,
    node_term,
    text_of,
    web_address,
)
from rdfsearch.engine.query.lookup import amount_in
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.working_copy import WorkingCopy

XSD = "http://www.w3.org/2001/XMLSchema#"
SAMPLE = 200  # of a property's commonest values, which show what kind it takes
TO_PAGE = ("sameAs", "seeAlso", "homepage", "page", "url", "isPrimaryTopicOf")
_WHOLE = re.compile(r"\w*[iI]nteger|(unsigned)?(?i:int|long|short|byte)")
_EXAMPLES = {"boolean": "true or false", "gYear": "a year such as 1984", "date": "a date such as 1984-12-31"}


def literal(text: str) -> str:
    return str(Literal(text))


def plain(name: str) -> str:
    """Two names that are equal in this form are one name. Case is all that tells "CO" from "Co"."""
    name = " ".join(name.split())
    return name.casefold() if len(name) > 2 else name


def properties(working_copy: WorkingCopy) -> dict[str, str]:
    """name → predicate, the most used first."""
    data = working_copy.index.curation.data(working_copy.index.graph)
    return _by_name(working_copy, _commonest(working_copy, data.predicates, 1, None))


def property_called(working_copy: WorkingCopy, typed: str) -> str | None:
    """By its own name, or by the one that visitors see, such as "Mass (g)"."""
    offered = {
        facet.label: node_term(iri) for facet in working_copy.index.features.facets for iri in facet.predicates[:1]
    }
    return called(properties(working_copy), typed) or called(offered, typed)


def values(working_copy: WorkingCopy, predicate: str) -> dict[str, str]:
    """name → a term that this predicate leads to, the most used first."""
    graph = working_copy.index.graph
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
    return iri_of(term) if _takes_addresses(predicate) and web_address(term) else working_copy.name(term)


def predicate_called(draft: StatementDraft, typed: str) -> str:
    return property_called(draft.working_copy, typed) or _new_node(draft, "property", typed)


def value_called(draft: StatementDraft, predicate: str, typed: str, replacing: str = "") -> str:
    """A new value is of the kind that it replaces, or else of the kind that the property mostly takes."""
    known = values(draft.working_copy, predicate)
    usual = list(known.values())[:SAMPLE]
    like = replacing or next(iter(usual), "")
    existing = called(known, typed)
    if is_literal(like) or (not like and not _takes_addresses(predicate)):
        if existing and not is_literal(existing):
            return existing
        # A correction may be of letter case alone, and keeps its language.
        return existing if existing and not replacing else _literal_like(typed, like or '""', usual)
    if existing:
        return existing
    if re.match(r"https?://", typed, re.IGNORECASE):
        try:
            return str(NamedNode(typed))
        except ValueError as error:
            raise EditRefusedError(f"{quoted(typed)} is not a valid web address.") from error
    if _takes_addresses(predicate) and (not like or web_address(like)):
        raise EditRefusedError(
            f"{quoted(draft.working_copy.name(predicate))} takes a web address that starts with https://."
        )
    return _entity_called(draft.working_copy, typed) or _new_node(draft, "value", typed)


def _takes_addresses(predicate: str) -> bool:
    return vocabulary.picture_rank(predicate) is not None or local_name(predicate) in TO_PAGE


def _entity_called(working_copy: WorkingCopy, typed: str) -> str | None:
    index = working_copy.index
    found = index.texts.called(typed).tolist()
    if len(found) > 1:
        raise EditRefusedError(
            f"{len(found):,} entities are called {quoted(typed)}. Give the one that you mean its own name."
        )
    return index.graph.terms[index.node(found[0])] if found else None


def _new_node(draft: StatementDraft, kind: str, name: str) -> str:
    """Its IRI ends in its name, so that a new "Description" is understood as one."""
    node = f"<{curation.NAMESPACE}{kind}/{quote(name.replace(' ', '_'), safe='').replace('.', '%2E')}>"
    draft.wanted[node, curation.LABEL, literal(name)] = True
    return node


def _literal_like(typed: str, like: str, usual: list[str]) -> str:
    if language := language_of(like):
        return str(Literal(typed, language=language.partition("--")[0]))
    datatype, kind = like[like.rindex('"') + 1 :][3:-1], datatype_of(like)
    amounts = [number_in(term) for term in usual if is_literal(term)]
    counting = sum(not np.isnan(number) and not is_year for number, is_year in amounts)
    if kind in ("decimal", "double", "float") or _WHOLE.fullmatch(kind) or counting >= NUMERIC_SHARE * len(usual) > 0:
        typed = _number(typed, may_have_unit=not datatype)
        if datatype.startswith(XSD) and rdflib.Literal(typed, datatype=datatype).ill_typed:
            datatype = f"{XSD}decimal"
    elif kind == "boolean":
        typed = {"yes": "true", "no": "false"}.get(typed.lower(), typed.lower())
    if kind == "date" and re.fullmatch(r"[0-9]{4}", typed):
        datatype = f"{XSD}gYear"
    if datatype and not _fits(typed, datatype, kind):
        raise EditRefusedError(
            f"{quoted(typed)} does not fit here. Write {_EXAMPLES.get(kind, f'it like {text_of(like)}')}."
        )
    return str(Literal(typed, datatype=NamedNode(datatype))) if datatype else literal(typed)


def _fits(typed: str, datatype: str, kind: str) -> bool:
    if kind == "boolean":  # rdflib only warns of a bad one
        return typed in ("true", "false", "1", "0")
    if datatype == f"{XSD}gYear":
        return re.fullmatch(r"-?[0-9]{4,}", typed) is not None
    return not rdflib.Literal(typed, datatype=datatype).ill_typed


def _number(typed: str, may_have_unit: bool) -> str:
    """As RDF writes it: "1,500" is 1500 and "1,5" is 1.5."""
    if may_have_unit and (match := re.match(WITH_UNIT_PATTERN, typed)) and units.is_unit(match[3]):
        return typed
    if re.fullmatch(r"-?[0-9]{1,100}(\.[0-9]+)?", typed):
        return typed
    low, high = amount_in(typed) or (0, 1)
    if low != high:
        raise EditRefusedError(f"{quoted(typed)} is not a number, as this property's other values are.")
    return np.format_float_positional(low, trim="-")


def _commonest(working_copy: WorkingCopy, built: np.ndarray, place: int, predicate: str | None) -> list[str]:
    """The terms of a column, and those in the same place of the statements that were added since the build."""
    numbers, uses = np.unique(built, return_counts=True)
    terms = [working_copy.index.graph.terms[number] for number in numbers[np.argsort(-uses, kind="stable")].tolist()]
    added = (said for said, holds in working_copy.pending.items() if holds and not curation.is_ours(said[0]))
    return list(dict.fromkeys([*terms, *(said[place] for said in added if predicate in (None, said[1]))]))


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

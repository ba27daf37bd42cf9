"""How each facet is put to a visitor: what a key's author says of it, and what is never worth a question."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kxsite.engine.arrays import Rows
from kxsite.engine.text.words import folded
from rdfsearch.engine.features.matrix import RATED_EASE, Facet, Features
from rdfsearch.engine.features.paths import Facts
from rdfsearch.engine.graph import curation as terms
from rdfsearch.engine.graph.curation import Curation
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import text_of

VALUES_SAMPLED = 30

# Names, folded. These are about the record, whatever their values are.
_BOOKKEEPING = re.compile(
    r"(.* )?(id|identifier|uuid|guid|doi|isbn|issn|barcode)s?( id)?|(row|record|catalog(ue)?|accession) (no|nr|number)"
    r"|(.* )?(citations?|bibliography|literature|lit ?(src|source|ref)|refs?|data ?sources?)"
    r"|(.* )?(authorship|(taxon(omic)?|name|species|botanical|nomenclatural) author(s|ity)?)"
    r"|(.* )?(entered|scored|coded|compiled|checked|verified|edited|added|modified|updated|digiti[sz]ed|determined"
    r"|identified|recorded|collected|observed|measured|submitted|det|leg) (by|on|date)"
    r"|(date|last) (entered|edited|added|modified|updated)|data entry( .*)?"
    r"|(scorer|coder|recorder|observer|determiner|compiler|initials)s?"
)
# These may as well describe the thing, as a river's source or a novel's author does. Their values decide.
_PERHAPS_BOOKKEEPING = re.compile(r"(.* )?(sources?|src|references?|authors?|authority|publication)( .*)?")
_CITED = re.compile(
    r"\b(1[5-9]|20)\d\d[a-z]?\b|\bet al\b|\bdoi\b|https?://|\b[Pp]ers(onal|\.) ?([Oo]bs|[Cc]omm)"  # a source
    r"|^\(.+\) \S|^[A-Z][a-z]*\.$| ex [A-Z]"  # a botanical authority: "(Desv.) Löve", "L.", "Hook. ex Benth."
)
_COUNTED = "((sub)?species|genera|families|taxa|varieties|chromosomes?|records?|specimens?|observations?|samples?)"
# What a person has to be told, or is using the key to find out.
_LOOKED_UP = re.compile(
    r"generation|edition|version|total|sum|edib(le|ility)|toxicity|poisonous|collections?|(sub|super|infra)order"
    r"|(.* )?(notes?|remarks?|comments?)( type)?|.* as written"
    rf"|(number|no\.?|count) of {_COUNTED}( .*)?|{_COUNTED} (count|number|richness)"
    r"|(conservation|iucn|red list|threat|legal) (status|category)|iucn|(year|date) (described|of description)"
)
_CLASS_LABELS = re.compile(r"class|category|label|target")  # if their values are codes, as in data for machine learning
_CODED = re.compile(r"^.{1,2}$")
_FINE_RANKS = re.compile(r"(sub|super)?(family|tribe|genus)( name)?")


def describe(curation: Curation, facet: Facet) -> None:
    nodes = curation.facet_nodes(facet.keys)
    facet.wording, facet.hint = curation.text(nodes, terms.WORDING), curation.text(nodes, terms.HINT)
    facet.order, rating = curation.number(nodes, terms.ORDER), curation.number(nodes, terms.EASE)
    facet.rating = None if rating is None else min(rating, len(RATED_EASE) - 1)
    facet.is_character = bool(facet.rating or facet.wording or curation.text(nodes, terms.CATEGORICAL))
    facet.is_rank = _FINE_RANKS.fullmatch(folded(facet.label)) is not None


def translate(curation: Curation, facet: Facet, language: str) -> Facet:
    nodes = curation.facet_nodes(facet.keys)
    label, wording, hint = (
        curation.text(nodes, said, language) for said in (terms.TRANSLATION, terms.WORDING, terms.HINT)
    )
    unit = f" ({facet.unit})" if facet.scale and facet.unit else ""
    # A name in the reader's language makes a better question than a wording in another.
    wording = wording or ("" if label else facet.wording)
    return replace(facet, label=label + unit if label else facet.label, wording=wording, hint=hint or facet.hint)


def leave_out_bookkeeping(graph: Graph, facets: list[Facet], stated: Facts) -> None:
    """Identifiers, citations, authorities and who entered a row are asked only if a curator gives them an ease."""
    for number, facet in enumerate(facets):
        name = folded(facet.label)
        is_class_label = _CLASS_LABELS.fullmatch(name) and _often(graph, stated, number, _CODED)
        facet.is_looked_up = bool(is_class_label or _LOOKED_UP.fullmatch(name))
        if facet.rating is not None:
            facet.askable = facet.rating > 0
        elif _BOOKKEEPING.fullmatch(name) or (
            _PERHAPS_BOOKKEEPING.fullmatch(name) and _often(graph, stated, number, _CITED)
        ):
            facet.askable = False


def order_as_columns(facets: list[Facet], columns: Sequence[str]) -> None:
    """Facets that have no place of their own follow the others, in the order of the tables' columns."""
    first = max((facet.order or 0 for facet in facets), default=0) + 1
    places = {predicate: first + at for at, predicate in enumerate(dict.fromkeys(columns))}
    for facet in facets:
        if facet.order is None:
            facet.order = places.get(facet.paths[0][0])


def conditions_of(graph: Graph, curation: Curation, features: Features) -> Rows:
    """A dependency on a facet that has left the data is no obstacle."""
    pairs = {
        (number, feature)
        for number, facet in enumerate(features.facets)
        for node in curation.facet_nodes(facet.keys)
        for condition in curation.terms(node, terms.ONLY_IF)
        if (feature := feature_of(graph, features, condition)) is not None and features.facet[feature] != number
    }
    return Rows.of(len(features.facets), *np.array(sorted(pairs), np.int32).reshape(-1, 2).T)


def feature_of(graph: Graph, features: Features, node: str) -> int | None:
    """The feature that one of curation's nodes stands for."""
    facet_key, value_key = terms.keys_of_feature(node)
    facet, value = features.facet_by_key.get(facet_key), graph.with_key(value_key)
    return None if facet is None or value is None else features.find(facet, value)


def _often(graph: Graph, stated: Facts, facet: int, pattern: re.Pattern[str]) -> bool:
    values = stated.values[(stated.paths == facet) & (stated.values < graph.literal_count)][:VALUES_SAMPLED].tolist()
    return 3 * sum(pattern.search(text_of(graph.terms[value])) is not None for value in values) > len(values)

"""Which of a graph's nodes are the things that people search for."""

from dataclasses import dataclass

import numpy as np

from kxsite.engine.arrays import Rows, distinct, firsts, pack, unpack
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.hierarchy import ancestors
from rdfsearch.engine.graph.labels import NONE, Labels
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import iri_of, local_name, node_term
from rdfsearch.engine.parsers.document import DEFAULT_BASE
from rdfsearch.engine.parsers.tables.conversion import COLUMN_PREFIX

EVERYTHING = "*"
CHOICES_OFFERED = 50
UNLABELLED_WEIGHT = 0.25
LEADING_SHARE = 0.4
PEER_RICHNESS = 0.4
PEER_SHARE = 0.02
# A graph is an ontology alone if this share of it defines terms, and it has no more individuals than authors.
ONTOLOGY_SHARE = 0.9
CREDITS = 5


class UnknownClassError(ValueError):
    pass


@dataclass
class ClassChoice:
    iri: str
    label: str
    count: int


@dataclass
class Scope:
    """The class that is searched, or EVERYTHING, and what else the curator could choose."""

    entities: np.ndarray
    chosen: str
    choices: list[ClassChoice]

    @classmethod
    def of(cls, graph: Graph, labels: Labels, wanted: str = "") -> "Scope":
        stated, members = _members(graph)
        richness = _richness(graph, labels)
        ranked = _richest(members, richness)
        choices = [ClassChoice(iri_of(graph.terms[n]), labels.name(graph, n), len(members[n])) for n in ranked]
        # An ontology may file the class that stands out under a superclass that does not: species under taxon ranks.
        rows = np.empty(0, np.int32) if wanted else _table_rows(graph)
        wanted = wanted or _leader(graph, members, richness) or _leader(graph, stated, richness) or EVERYTHING
        if wanted == EVERYTHING:
            return cls(_named_subjects(graph, labels), EVERYTHING, choices)
        number = graph.terms.find(node_term(wanted))
        if number is None or not len(members[number]):
            offered = ", ".join(choice.iri for choice in choices[:5]) or "none"
            raise UnknownClassError(f"Nothing in the data has the type {wanted}. Its main classes are: {offered}.")
        return cls(np.union1d(members[number], rows), wanted, choices)

    def entity_of(self, term: int) -> int | None:
        at = int(np.searchsorted(self.entities, np.int32(term)))
        return at if at < len(self.entities) and self.entities[at] == term else None


def has_things(data: Graph) -> bool:
    """Whether there is anything to search for. A key that is being written may have only its columns so far."""
    return not _is_column(data)[data.subjects].all()


def _members(graph: Graph) -> tuple[Rows, Rows]:
    """class → its own instances, and class → those with its subclasses' too."""
    typed = (
        graph.using([vocabulary.TYPE]) & (graph.objects >= graph.literal_count) & (graph.objects < graph.first_blank)
    )
    nodes, classes = graph.subjects[typed], graph.objects[typed]
    up = graph.using([vocabulary.SUBCLASS_OF]) & (graph.objects < graph.first_blank)
    above = ancestors(len(graph.terms), graph.subjects[up], graph.objects[up], classes)
    which, cells = above.gather(classes)
    pairs = distinct(np.concatenate([pack(classes, nodes), pack(above.columns[cells], nodes[which])]))
    return Rows.of(len(graph.terms), classes, nodes), Rows.of(len(graph.terms), *unpack(pairs))


def _table_rows(graph: Graph) -> np.ndarray:
    """They have no class, but whoever adds a table to a dataset wants its rows found."""
    return distinct(graph.subjects[_is_column(graph)[graph.predicates]])


def _is_column(graph: Graph) -> np.ndarray:
    """Which terms are the columns of tables. One keeps its label when a curator has removed all of its values."""
    used = filter(vocabulary.is_column, graph.used_predicates.values())
    is_column = graph.mask([])
    for base in {f"<{DEFAULT_BASE}", *(term.removesuffix(f"{local_name(term)}>") for term in used)}:
        found = graph.terms.starting(base + COLUMN_PREFIX)
        is_column[found.start : found.stop] = True
    return is_column


def _richest(members: Rows, richness: np.ndarray) -> list[int]:
    classes = members.cell_rows()
    totals = np.bincount(classes, richness[members.columns], len(members))
    return [number for number in np.argsort(-totals, kind="stable")[:CHOICES_OFFERED] if members.sizes[number]]


def _leader(graph: Graph, members: Rows, richness: np.ndarray) -> str:
    ranked = _richest(members, richness)
    return iri_of(graph.terms[ranked[0]]) if ranked and _stands_out(graph, members, richness, ranked) else ""


def _richness(graph: Graph, labels: Labels) -> np.ndarray:
    """How much is said of each node: statements times distinct predicates, so that bare documents count little."""
    count = len(graph.terms)
    telling = ~graph.using([vocabulary.TYPE])
    statements = np.bincount(graph.subjects, telling, count)
    predicates = np.bincount(graph.subjects, telling & firsts(graph.subjects, graph.predicates), count)
    richness = statements * predicates * np.where(labels.label == NONE, UNLABELLED_WEIGHT, 1)
    is_part = (labels.label == NONE) & (np.bincount(graph.objects, minlength=count) == 1)
    is_part[: graph.first_blank] &= ~graph.mask(graph.subjects[~telling])[: graph.first_blank]
    richness[is_part | labels.is_name_node | _is_schema(graph)] *= 1e-6  # they lead only where there is nothing else
    return richness


def _stands_out(graph: Graph, members: Rows, richness: np.ndarray, ranked: list[int]) -> bool:
    """A class stands out if most is said of it and it has no peers, as birds have in mammals but not in habitats."""
    leaders = members[ranked[0]]
    weight = richness[leaders].sum()
    if weight < LEADING_SHARE * richness.sum():
        return False
    is_leader = graph.mask(leaders)
    is_value = graph.mask(graph.objects[is_leader[graph.subjects]])
    is_part = is_value & (np.bincount(graph.objects, minlength=len(is_value)) == 1)  # a work's production, say
    is_value[graph.objects[is_part[graph.subjects]]] = True
    untyped = np.flatnonzero((richness > 0) & ~graph.mask(members.columns))
    for group in (untyped, *(members[number] for number in ranked[1:])):
        others = group[~is_leader[group]]
        if richness[others].sum() <= PEER_SHARE * weight or is_value[others].mean() >= 0.5:
            continue
        if richness[others].mean() >= PEER_RICHNESS * weight / len(leaders):
            return False
    return True


def _named_subjects(graph: Graph, labels: Labels) -> np.ndarray:
    subjects = distinct(graph.subjects)
    is_root = ~graph.mask(graph.objects)[subjects]
    named = (subjects < graph.first_blank) | (labels.label[subjects] != NONE) | is_root
    things = subjects[named & ~labels.is_name_node[subjects] & ~_is_schema(graph)[subjects]]
    return things if len(things) else subjects


def _is_schema(graph: Graph) -> np.ndarray:
    """Which nodes are the dataset's own classes and properties. In an ontology alone, those are the data."""
    typed = graph.using([vocabulary.TYPE])
    classes = distinct(graph.objects[typed]).tolist()
    individuals = ("#Thing>", "#NamedIndividual>", "#Resource>")
    spellings = {number: graph.terms[number] for number in classes}
    meta = [
        n for n, s in spellings.items() if s.startswith(vocabulary.SCHEMA_NAMESPACES) and not s.endswith(individuals)
    ]
    is_defined = graph.mask(graph.subjects[typed & graph.mask(meta)[graph.objects]])
    others = distinct(graph.subjects[typed & ~is_defined[graph.subjects]])
    is_ontology = len(others) <= CREDITS and is_defined[graph.subjects].mean() >= ONTOLOGY_SHARE
    return (is_defined & (not is_ontology)) | graph.mask(list(graph.used_predicates)) | _is_column(graph)

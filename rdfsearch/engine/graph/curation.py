"""The statements by which a graph says how its own key is to be laid out. They travel with an export."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from hashlib import blake2b

import numpy as np
from rdflib import Literal
from rdflib.namespace import RDFS, SKOS

from kxsite.engine.arrays import Rows
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.labels import Labels
from rdfsearch.engine.graph.shares import without_shares
from rdfsearch.engine.graph.tensor import Graph, Statement
from rdfsearch.engine.graph.terms import address_key, is_literal, language_of, text_of

NAMESPACE = "https://kx.invalid/curation/"
PATH, FACET, VALUE, HIDDEN, MERGED_INTO, BROADER, HEADING, UNIT = (
    f"<{NAMESPACE}terms/{name}>"
    for name in ("path", "facet", "value", "hidden", "mergedInto", "broader", "heading", "unit")
)
# How a facet is asked about, and what its values mean. A text may also be given in other languages.
WORDING, HINT, EASE, ORDER, ONLY_IF, CATEGORICAL, DEFINITION, TRANSLATION = (
    f"<{NAMESPACE}terms/{name}>"
    for name in ("wording", "hint", "ease", "order", "onlyIf", "categorical", "definition", "translation")
)
PICTURE, FILE_NAME, CREDIT, LICENCE = (
    f"<{NAMESPACE}terms/{name}>" for name in ("picture", "fileName", "credit", "licence")
)
IDENTIFYING = (PATH, FACET, VALUE)  # these only say which feature a node stands for
LABEL = RDFS.label.n3()
SETTINGS = (LABEL, HEADING, UNIT, WORDING, HINT, EASE, ORDER, DEFINITION, CREDIT, LICENCE)  # each has one value
PREFERRED_LABEL = SKOS.prefLabel.n3()
TRUE = Literal(True).n3()
_FACETS = f"<{NAMESPACE}facet/"


def is_ours(term: str) -> bool:
    """Whether curating made this node. What is said of such a node is never data to search."""
    return term.startswith(f"<{NAMESPACE}")


def path_key(path: str) -> str:
    """A short name for a path, whose steps are joined as in SPARQL."""
    return blake2b(path.encode(), digest_size=5).hexdigest()


def facet_node(key: str) -> str:
    return f"{_FACETS}{key}>"


def key_of_facet(node: str) -> str:
    return node.removeprefix(_FACETS)[:-1]


def feature_node(facet_key: str, value: str) -> str:
    """A value within one facet: "n" may be brown in one column and none in the next."""
    return f"<{NAMESPACE}feature/{facet_key}.{address_key(value)}>"


def keys_of_feature(node: str) -> tuple[str, str]:
    """The facet's key and the value's, from a `feature_node`."""
    facet_key, _, value_key = node[:-1].rpartition("/")[2].partition(".")
    return facet_key, value_key


def naming_node(node: str) -> str:
    """A node is the same thing in every facet, so it has one name."""
    return f"<{NAMESPACE}name/{address_key(node)}>"


def our_statements(graph: Graph) -> np.ndarray:
    return np.arange(*graph.span_of(NAMESPACE))


@dataclass
class Curation:
    said: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # node → predicate → terms

    @classmethod
    def of(cls, graph: Graph) -> "Curation":
        return cls.stating(graph.spelled(our_statements(graph)))

    @classmethod
    def stating(cls, statements: Iterable[Statement]) -> "Curation":
        curation = cls()
        for node, predicate, term in sorted(statements):
            curation.said.setdefault(node, {}).setdefault(predicate, []).append(term)
        return curation

    def __bool__(self) -> bool:
        return bool(self.said)

    def terms(self, node: str, predicate: str) -> list[str]:
        return self.said.get(node, {}).get(predicate, [])

    def term(self, node: str, predicate: str) -> str:
        return next(iter(self.terms(node, predicate)), "")

    def texts(self, node: str, predicate: str) -> list[str]:
        return [text_of(term) for term in self.terms(node, predicate) if is_literal(term)]

    def text(self, nodes: Iterable[str], predicate: str, language: str = "") -> str:
        """What is said of any of the nodes in this language. With none, what is said in the key's own."""
        said = (term for node in nodes for term in self.terms(node, predicate) if is_literal(term))
        return next((text_of(term) for term in said if language_of(term).partition("-")[0] == language), "")

    def facet_nodes(self, keys: list[str]) -> list[str]:
        """Those of a facet's keys, but for the facets that were merged into it."""
        nodes = list(map(facet_node, keys))
        return [node for node in nodes if not self.term(node, MERGED_INTO)] or nodes

    def of_facet(self, keys: list[str], predicate: str, language: str = "") -> str:
        return self.text(self.facet_nodes(keys), predicate, language)

    def number(self, nodes: Iterable[str], predicate: str) -> int | None:
        text = self.text(nodes, predicate)
        return int(text) if text.isdecimal() and len(text) < 10 else None

    def facets(self) -> list[str]:
        return [node for node in self.said if node.startswith(_FACETS)]

    def of_features(self, predicate: str) -> Iterator[tuple[str, str, str]]:
        """(facet's key, value, what is said of it)."""
        for node in self.said:
            if (facet := self.term(node, FACET)) and (value := self.term(node, VALUE)):
                yield from ((key_of_facet(facet), value, term) for term in self.terms(node, predicate))

    def hidden_paths(self) -> list[str]:
        hidden = (node for node in self.facets() if any(self.term(at, HIDDEN) for at in self.onward(node, MERGED_INTO)))
        return [path for node in hidden for path in self.texts(node, PATH)]

    def onward(self, node: str, predicate: str) -> list[str]:
        """A node, and those that a chain of this predicate leads to."""
        chain = [node]
        while (node := self.term(node, predicate)) and node not in chain:
            chain.append(node)
        return chain

    def names(self) -> dict[str, str]:
        """node → the literal that curators call it by. New nodes come first, so that a renaming wins."""
        labelled = sorted((node for node in self.said if self.texts(node, LABEL)), key=lambda n: VALUE in self.said[n])
        return {self.term(node, VALUE) or node: self.term(node, LABEL) for node in labelled}

    def data(self, graph: Graph) -> Graph:
        """The graph less these statements and those of shares, which would otherwise be taken for entities."""
        graph = without_shares(graph)
        if not self:
            return graph
        kept = ~graph.among([(node, PREFERRED_LABEL, name) for node, name in self.names().items()])
        kept[our_statements(graph)] = False
        return graph.where(kept)

    def shown(self, data: Graph) -> Graph:
        """The data less what hidden properties state."""
        hidden = self.hidden_paths()
        return data.where(~data.using(hidden)) if hidden else data

    def renaming(self, graph: Graph, labels: Labels) -> Labels:
        """The labels with the curators' names first. The old names still find things."""
        found = [(graph.terms.find(node), graph.terms.find(name)) for node, name in self.names().items()]
        nodes, names = np.array([pair for pair in found if None not in pair], np.int32).reshape(-1, 2).T
        if not len(nodes):
            return labels
        label, old = labels.label.copy(), labels.names
        label[nodes] = names
        owners = np.concatenate([old.cell_rows(), nodes])
        rank = np.concatenate([old.values, np.zeros(len(nodes), old.values.dtype)])
        return replace(labels, label=label, names=Rows.of(len(old), owners, np.concatenate([old.columns, names]), rank))

    def describing(self, shown: Graph, labels: Labels) -> Labels:
        """The labels less the descriptions that hidden properties gave."""
        if not any(map(vocabulary.is_description, self.hidden_paths())):
            return labels
        return replace(labels, description=Labels.of(shown).description)

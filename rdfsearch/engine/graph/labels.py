"""What each node is called and how it is described, in whichever vocabulary the data uses."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kxsite.engine.arrays import Rows, distinct, firsts
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import (
    is_code,
    is_literal,
    language_of,
    local_name,
    text_of,
    words_from,
    words_of,
)

NONE = -1
ENGLISH, NO_LANGUAGE, OTHER_LANGUAGE = 0, 1, 2
NAMES_READ = 500


@dataclass
class Labels:
    """`label` and `description` give each term's best one, as a term, or NONE."""

    label: np.ndarray
    description: np.ndarray
    names: Rows  # node → all of its names, in every language, with the rank of the predicate that gave each
    language: np.ndarray  # of each literal: ENGLISH, NO_LANGUAGE or OTHER_LANGUAGE
    is_name_node: np.ndarray  # nodes that only hold another's name, as in SKOS-XL
    preferred: str = ""  # a reader's language, which comes before English

    @classmethod
    def of(cls, graph: Graph) -> "Labels":
        language = _languages(graph)
        naming = ranks(graph, vocabulary.name_rank)
        literal = has_text(graph)[graph.objects]
        direct = np.flatnonzero((naming != NONE) & literal)
        linking = name_links(graph)
        link, text = _linked_names(graph, linking, literal & (naming != NONE) & (naming < vocabulary.FIRST_ALTERNATIVE))
        nodes = graph.subjects[np.concatenate([direct, link])]
        texts = np.concatenate([graph.objects[direct], text])
        rank = naming[np.concatenate([direct, link])]
        is_linked = np.arange(len(nodes)) >= len(direct)
        label = _choose(graph, nodes, texts, rank >= vocabulary.FIRST_ALTERNATIVE, language[texts], is_linked, rank)
        names = Rows.of(len(graph.terms), nodes, texts, rank)
        is_name_node = graph.mask(graph.objects[linking])
        return cls(label, _descriptions(graph, language, literal), names, language, is_name_node)

    def name(self, graph: Graph, term: int) -> str:
        """Words for any term."""
        label = self.label[term]
        if self.preferred:
            rank = self.names.values_of(term)
            proper = self.names[term][np.argsort(rank, kind="stable")][np.sort(rank) < vocabulary.FIRST_ALTERNATIVE]
            label = self._first_preferred(graph, proper, label)
        spelling = graph.terms[term if label == NONE else label]
        if is_literal(spelling):
            return words_of(spelling)
        if spelling.startswith(f"<{vocabulary.WIKIDATA}"):
            return self._wikidata_property(graph, local_name(spelling))
        return words_from(spelling)

    def description_of(self, graph: Graph, node: int) -> int:
        if not self.preferred:
            return int(self.description[node])
        statements = graph.about(np.array([node]))[1]
        texts = graph.objects[having(graph, statements, vocabulary.is_description)]
        return self._first_preferred(graph, texts[texts < graph.literal_count], self.description[node])

    def _first_preferred(self, graph: Graph, literals: np.ndarray, otherwise: int) -> int:
        foreign = literals[self.language[literals] == OTHER_LANGUAGE].tolist()
        return next(
            (at for at in foreign if language_of(graph.terms[at]).partition("-")[0] == self.preferred), otherwise
        )

    def is_worded(self, graph: Graph, term: int) -> bool:
        """Whether a term's name is words, rather than a code or a file name out of its IRI."""
        return self.label[term] != NONE or term < graph.literal_count or not is_code(self.name(graph, term))

    def other_names(self, graph: Graph, node: int, most: int | None = NAMES_READ) -> list[str]:
        """A node's further names that a reader of its label can read, best first."""
        texts, rank = self.names[node], self.names.values_of(node)
        if len(texts) == 1 and not self.preferred and texts[0] == self.label[node]:
            return []
        shown = (rank != vocabulary.HIDDEN_NAME) & (self.language[texts] != OTHER_LANGUAGE)
        names = [self.name(graph, text) for text in texts[shown][np.argsort(rank[shown], kind="stable")[:most]]]
        label = self.name(graph, node).casefold()
        others = [name for name in dict.fromkeys(names) if name.casefold() != label]
        # "Harpia harpyja" adds more to "Harpy eagle" than "American harpy eagle" does.
        return sorted(others, key=lambda name: not set(name.casefold().split()).isdisjoint(label.split()))

    def subtitle(self, graph: Graph, node: int) -> str:
        """The other name that is shown with the label: the scientific one, or else a second label."""
        others = self.other_names(graph, node)
        if len(others) > 1:
            linked = graph.objects[graph.about(np.array([node]))[1]]
            said = graph.about(np.append(linked[self.is_name_node[linked]], node))[1]
            for is_wanted in (vocabulary.is_scientific_name, vocabulary.is_label):
                names = {self.name(graph, text) for text in graph.objects[having(graph, said, is_wanted)].tolist()}
                if found := next((name for name in others if name in names), None):
                    return found
        return next(iter(others), "")

    def _wikidata_property(self, graph: Graph, code: str) -> str:
        described = graph.terms.find(f"<http://www.wikidata.org/entity/{code}>")
        if described is not None and self.label[described] != NONE:
            return self.name(graph, described)
        return vocabulary.WIKIDATA_PROPERTIES.get(code, code)


def ranks(graph: Graph, rank_of: Callable[[str], int | None]) -> np.ndarray:
    """The rank of each statement's predicate, or NONE."""
    table = np.full(len(graph.terms), NONE, np.int8)
    for number, predicate in graph.used_predicates.items():
        if (rank := rank_of(predicate)) is not None:
            table[number] = rank
    return table[graph.predicates]


def having(graph: Graph, statements: np.ndarray, is_wanted: Callable[[str], bool]) -> np.ndarray:
    """Those of the statements whose predicate is wanted. Each predicate is judged once."""
    predicates = graph.predicates[statements]
    return statements[np.isin(predicates, [at for at in distinct(predicates).tolist() if is_wanted(graph.terms[at])])]


def name_links(graph: Graph) -> np.ndarray:
    """Statements that point to a node holding a name. A record `label` that many albums share is not one."""
    links = np.flatnonzero((ranks(graph, vocabulary.name_rank) != NONE) & (graph.objects >= graph.literal_count))
    is_shared = np.bincount(graph.objects, minlength=len(graph.terms))[graph.objects[links]] > 1
    predicates = graph.predicates[links]
    links = links[2 * np.bincount(predicates, is_shared)[predicates] < np.bincount(predicates)[predicates]]
    return links[~_is_thing(graph)[graph.objects[links]]]


def has_text(graph: Graph) -> np.ndarray:
    """Which terms are literals that are not blank."""
    found = np.zeros(len(graph.terms), bool)
    second_bytes = graph.terms.data[graph.terms.offsets[: graph.literal_count] + 1]
    doubtful = np.flatnonzero(np.isin(second_bytes, list(b'" \\'))).tolist()
    found[: graph.literal_count] = True
    found[doubtful] = [bool(text_of(term).strip()) for term in graph.terms.at(doubtful)]
    return found


def _is_thing(graph: Graph) -> np.ndarray:
    """Nodes that are more than a name, such as the player whom a team's `name` points to in DBpedia."""
    is_link = (graph.objects >= graph.literal_count) & ~graph.using([vocabulary.TYPE])
    is_thing = graph.mask(graph.subjects[is_link | (ranks(graph, vocabulary.description_rank) != NONE)])
    return is_thing & ~graph.mask(graph.subjects[graph.using(vocabulary.NAME_NODE_TEXT)])


def _linked_names(graph: Graph, links: np.ndarray, is_label: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    which, statements = graph.about(graph.objects[links])
    holds_text = is_label | (graph.using(vocabulary.NAME_NODE_TEXT) & (graph.objects < graph.literal_count))
    kept = holds_text[statements]
    return links[which[kept]], graph.objects[statements[kept]]


def _descriptions(graph: Graph, language: np.ndarray, literal: np.ndarray) -> np.ndarray:
    rank = ranks(graph, vocabulary.description_rank)
    found = (rank != NONE) & literal
    texts = graph.objects[found]
    return _choose(
        graph, graph.subjects[found], texts, language[texts], rank[found], -np.diff(graph.terms.offsets)[texts]
    )


def _choose(graph: Graph, nodes: np.ndarray, values: np.ndarray, *costs: np.ndarray) -> np.ndarray:
    """For each node, the value with the lowest costs, the first of which matters most."""
    order = np.lexsort((values, *reversed(costs), nodes))
    winners = order[firsts(nodes[order])]
    chosen = np.full(len(graph.terms), NONE, np.int32)
    chosen[nodes[winners]] = values[winners]
    return chosen


def _languages(graph: Graph) -> np.ndarray:
    """Most literals end in a way that settles it, and only the others are looked at one by one."""
    data, ends = graph.terms.data, graph.terms.offsets[1 : graph.literal_count + 1]
    is_english = np.all([data.take(ends - 4 + at, mode="clip") == byte for at, byte in enumerate(b'"@en')], axis=0)
    language = np.where(is_english, ENGLISH, NO_LANGUAGE).astype(np.int8)
    tagged = np.flatnonzero(~is_english & ~np.isin(data[ends - 1], list(b'">'))).tolist()
    language[tagged] = list(map(_language_rank, graph.terms.at(tagged)))
    return language


def _language_rank(literal: str) -> int:
    language = language_of(literal).partition("-")[0]
    return {"en": ENGLISH, "": NO_LANGUAGE, "mul": NO_LANGUAGE}.get(language, OTHER_LANGUAGE)

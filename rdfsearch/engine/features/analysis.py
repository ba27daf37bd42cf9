"""The tokens that the texts of terms give. Each build keeps them, so that the next one analyses only new terms."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count

import numpy as np

from kxsite.engine.arrays import Rows, Strings, positions_in
from kxsite.engine.text.words import folded
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.labels import Labels
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import is_literal, shown_text, web_address

BATCH = 1000  # texts whose tokens are held as strings at one time

# Of a text and its folded form. It must depend on nothing else, since its results are used again.
Tokenizer = Callable[[str, str], Sequence[str]]


@dataclass
class Tokens:
    name: str  # of the tokenizer
    terms: np.ndarray  # sorted
    vocabulary: Strings  # sorted
    rows: Rows  # index into `terms` → its tokens, with repeats

    def of_terms(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """As (index into `terms`, token)."""
        which, cells = self.rows.gather(positions_in(self.terms, terms))
        return which, self.rows.columns[cells]


@dataclass
class Analyzer:
    """For literals, and for nodes without a label, whose text is made from their IRI."""

    graph: Graph
    labels: Labels
    earlier_graph: Graph | None = None
    earlier: Sequence[Tokens] = ()
    found: list[Tokens] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._is_read = self.graph.mask([])
        self._texts, self._keys = np.empty((2, len(self.graph.terms)), object)
        self._earlier_term = self.graph.numbers_in(self.earlier_graph or Graph.of([]))
        # These are named by other statements, which may have changed.
        properties = self.graph.terms.starting(f"<{vocabulary.WIKIDATA}")
        self._earlier_term[properties.start : properties.stop] = -1

    def tokens(self, name: str, terms: np.ndarray, tokenize: Tokenizer) -> Tokens:
        terms = np.flatnonzero(self.graph.mask(terms)).astype(np.int32)
        nothing = Tokens(name, terms[:0], Strings.of([]), Rows.of(0, terms[:0], terms[:0]))
        earlier = next((each for each in self.earlier if each.name == name), nothing)
        rows = positions_in(earlier.terms, self._earlier_term[terms])
        known, new = np.flatnonzero(rows >= 0), np.flatnonzero(rows < 0)
        which, cells = earlier.rows.gather(rows[known])

        numbers: dict[str, int] = defaultdict(count().__next__)
        running, sizes = array("i"), array("i")  # a string for each token would take fifteen times the memory
        texts, keys = self._read(terms[new])
        for start in range(0, len(new), BATCH):
            found = list(map(tokenize, texts[start : start + BATCH], keys[start : start + BATCH]))
            running.extend(map(numbers.__getitem__, chain.from_iterable(found)))
            sizes.extend(map(len, found))

        merged, old_places, new_places = earlier.vocabulary.merged(list(numbers))
        tokens = np.concatenate([old_places[earlier.rows.columns[cells]], new_places[np.asarray(running)]])
        owners = np.concatenate([known[which], np.repeat(new, sizes)])
        used, tokens = merged.used_by(tokens)
        self.found.append(Tokens(name, terms, used, Rows.of(len(terms), owners, tokens)))
        return self.found[-1]

    def _read(self, terms: np.ndarray) -> tuple[list[str], list[str]]:
        unread = terms[~self._is_read[terms]]
        texts = list(map(self._text, unread.tolist(), self.graph.terms.at(unread)))
        self._texts[unread], self._keys[unread] = np.array(texts, object), np.fromiter(map(folded, texts), object)
        self._is_read[unread] = True
        return self._texts[terms].tolist(), self._keys[terms].tolist()

    def _text(self, term: int, spelling: str) -> str:
        if not is_literal(spelling):
            return self.labels.name(self.graph, term)
        return "" if spelling.startswith('"http') and web_address(spelling) else shown_text(spelling)

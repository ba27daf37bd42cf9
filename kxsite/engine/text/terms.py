"""Texts as terms: the words that carry meaning, with compounds such as "polar bear" kept whole."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, count

import numpy as np
from scipy import sparse

from kxsite.engine.arrays import Rows, Strings
from kxsite.engine.text.lexicon import WordNet
from kxsite.engine.text.words import STOP_WORDS, clauses

MAX_COMPOUND_LENGTH = 4
FEW_CELLS = 0.25  # up to this share of the matrix, going from terms to documents beats reading every document
# WordNet knows most of these only in senses that nobody means: "while" as a period, "down" as plumage.
FUNCTION_WORDS = STOP_WORDS | frozenset(
    "above across after against along also am among around before behind being below beside between both could down "
    "during each him just may might near next no nor not off one onto other out over s should through toward towards "
    "under up upon us while without would".split()
)


def terms(wordnet: WordNet, text: str) -> list[str]:
    """A text's terms in order, folded. The longest compound wins, and none crosses a comma or a full stop."""
    found = []
    for words in clauses(text):
        start = 0
        while start < len(words):
            may_be_longer = words[start] in wordnet.compound_starts
            length = _compound_length(wordnet, words[start : start + MAX_COMPOUND_LENGTH]) if may_be_longer else 1
            if length > 1:
                found.append(" ".join(words[start : start + length]))
            elif words[start] not in FUNCTION_WORDS:
                found.append(words[start])
            start += length
    return found


@dataclass
class Terms:
    """The terms of a collection of documents, and what each term can mean."""

    names: Strings  # sorted
    held: Rows  # document → terms
    senses: Rows  # term → synsets, each with how common it is beside the term's commonest

    @classmethod
    def of(cls, wordnet: WordNet, documents: Iterable[Sequence[str]]) -> "Terms":
        """Each document is some texts: its tags, say, or its one description."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        numbered = cache(lambda text: [numbers[term] for term in terms(wordnet, text)])
        held = [list(set(chain.from_iterable(map(numbered, texts)))) for texts in documents]
        names = sorted(numbers)
        position = np.argsort([numbers[name] for name in names])
        senses = [wordnet.all_senses(name) for name in names]
        weights = np.array([weight for found in senses for weight in found.values()], np.float32)
        return cls(
            Strings.of(names),
            Rows.of(len(held), _owners(held), position[np.fromiter(chain.from_iterable(held), np.int32)]),
            Rows.of(len(names), _owners(senses), np.array([s for found in senses for s in found], np.int32), weights),
        )

    def __len__(self) -> int:
        return len(self.held)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """Documents × terms, with 1 where a document has a term."""
        ones = np.ones(len(self.held.columns), np.float32)
        offsets = self.held.offsets.astype(np.int32)  # or SciPy would copy the columns to widen them
        return sparse.csr_array((ones, self.held.columns, offsets), shape=(len(self), len(self.names)))

    @cached_property
    def document_frequency(self) -> np.ndarray:
        """How many documents have each term."""
        return np.bincount(self.held.columns, minlength=len(self.names))

    @cached_property
    def _postings(self) -> Rows:
        """Term → documents."""
        by_term = self.matrix.tocsc()
        return Rows(by_term.indptr, by_term.indices, by_term.data)

    def best_of(self, values: np.ndarray) -> np.ndarray:
        """Given a value of zero or more for each term, the highest in each document."""
        highest = np.zeros(len(self), np.float32)
        valued = np.flatnonzero(values)
        if self.document_frequency[valued].sum() <= FEW_CELLS * len(self.held.columns):
            which, cells = self._postings.gather(valued)
            np.maximum.at(highest, self._postings.columns[cells], values[valued].astype(np.float32)[which])
        else:
            filled = self.held.sizes > 0
            highest[filled] = np.maximum.reduceat(values[self.held.columns], self.held.offsets[:-1][filled])
        return highest


def _compound_length(wordnet: WordNet, words: list[str]) -> int:
    longest, run = 1, words[0]
    for length, word in enumerate(words[1:], 2):
        if run not in wordnet.compound_starts:
            break
        run = f"{run} {word}"
        if wordnet.is_compound(run):
            longest = length
    return longest


def _owners(groups: Sequence[Sized]) -> np.ndarray:
    return np.repeat(np.arange(len(groups)), np.fromiter(map(len, groups), np.intp))

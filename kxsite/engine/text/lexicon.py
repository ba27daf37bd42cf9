"""WordNet as arrays, and the questions that searches ask of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from kxsite.engine.arrays import Rows, Strings
from kxsite.engine.text.words import folded

NOUN = "n"
# "Glasses" and "building" more often mean themselves than a form of "glass" or "build".
UNINFLECTED_PREFERENCE = 4.0
# A sense is likely if it is at least this common beside the word's commonest.
LIKELY = 0.3
BROAD = 200  # kinds


@dataclass
class WordNet:
    names: Strings  # the lemmas, folded
    senses: Rows  # lemma → synsets, with how common each reading is
    members: Rows  # synset → lemmas
    ancestors: Rows  # synset → itself and all that it is a kind of, with the number of steps
    derived: Rows  # synset → those of another part of speech that come from it or it from them, as "weight" and "weigh"
    wholes: Rows  # synset → what it is a part of
    groups: Rows  # synset → what it is a member of, as a bird is of the class Aves
    parts: str  # each synset's part of speech: n, v, a or r
    individual: np.ndarray  # whether each synset is one named thing, such as Norway
    depth: np.ndarray  # of each synset on its longest path from a root, which has depth 1
    information: np.ndarray  # what each synset says beyond its parents, in nats
    endings: list[list[str]]  # part of speech, an inflected ending, and the lemma's ending
    irregular: dict[str, list[list[str]]]  # form → (part of speech, lemma) pairs

    def lemmas(self, word: str) -> list[str]:
        """The dictionary forms of a word or compound, likeliest first: "geese" gives "goose"."""
        weights: dict[int, float] = {}
        for lemma, _, weight in self._readings(folded(word)):
            weights[lemma] = weights.get(lemma, 0.0) + weight
        return [self.names[lemma] for lemma in sorted(weights, key=lambda lemma: -weights[lemma])]

    def synonyms(self, word: str) -> list[str]:
        """Other words for a word's likely senses."""
        return self._words_for(list(self.likely_senses(folded(word))), word)

    def broader(self, word: str) -> list[str]:
        """Words for all that a word's likely senses are kinds of, nearest first."""
        _, cells = self.ancestors.gather(np.fromiter(self.likely_senses(folded(word)), np.intp))
        cells = cells[self.ancestors.values[cells] > 0]
        nearest_first = cells[np.argsort(self.ancestors.values[cells], kind="stable")]
        return self._words_for(self.ancestors.columns[nearest_first].tolist(), word)

    def all_senses(self, term: str) -> dict[int, float]:
        """A folded word's synsets, each with how common it is beside the commonest. Empty if it is unknown."""
        weights: dict[int, float] = {}
        for _, synset, weight in self._readings(term):
            weights[synset] = max(weight, weights.get(synset, 0.0))
        most = max(weights.values(), default=1.0)
        return {synset: weights[synset] / most for synset in sorted(weights, key=lambda synset: -weights[synset])}

    def likely_senses(self, term: str) -> dict[int, float]:
        return {synset: weight for synset, weight in self.all_senses(term).items() if weight >= LIKELY}

    def commonness(self, term: str) -> float:
        """How much a folded word is used in English, beside others. Zero if it is unknown."""
        return sum(weight for _, _, weight in self._readings(term))

    def is_under(self, synset: int, *terms: str) -> bool:
        """Whether a synset is one of the likely senses of some folded terms, or a kind of one."""
        return not self._likely_synsets(terms).isdisjoint(self.ancestors[synset].tolist())

    def parts_of(self, synsets: list[int]) -> list[int]:
        return _rows_with(self.wholes, np.isin(self.wholes.columns, synsets))

    def kinds_of(self, synset: int) -> list[int]:
        """Its direct hyponyms."""
        return _rows_with(self.ancestors, (self.ancestors.columns == synset) & (self.ancestors.values == 1))

    def is_name(self, term: str) -> bool:
        """Whether a folded term is most likely a name or a number, which is how an unknown word counts too."""
        commonest = next(iter(self.all_senses(term)), None)
        return commonest is None or term.isdigit() or bool(self.individual[commonest])

    def is_broad(self, term: str) -> bool:
        """Whether a folded term most likely names a class with a great many kinds, as "animal" does."""
        commonest = next(iter(self.all_senses(term)), None)
        return commonest is not None and bool(self._kind_counts[commonest] >= BROAD)

    def is_compound(self, term: str) -> bool:
        """Whether several folded words are one noun, in the singular or the plural."""
        if term in self._positions:
            return True
        may_be_plural = (
            term.endswith(self._plural_endings) or term in self.irregular or term.rpartition(" ")[2] in self.irregular
        )
        return may_be_plural and any(part == NOUN and base in self._positions for part, base in self._bases(term))

    @cached_property
    def compound_starts(self) -> frozenset[str]:
        """Every run of words that a longer compound begins with."""
        compounds = [name.split() for name in [*self._positions, *self.irregular] if " " in name]
        return frozenset(" ".join(parts[:count]) for parts in compounds for count in range(1, len(parts)))

    @cached_property
    def _likely_synsets(self) -> Callable[[tuple[str, ...]], frozenset[int]]:
        return lru_cache(4096)(lambda terms: frozenset(synset for term in terms for synset in self.likely_senses(term)))

    @cached_property
    def _plural_endings(self) -> tuple[str, ...]:
        return tuple(ending for part, ending, _ in self.endings if part == NOUN)

    @cached_property
    def _kind_counts(self) -> np.ndarray:
        return np.bincount(self.ancestors.columns)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names.unpacked)}

    def _readings(self, term: str) -> Iterator[tuple[int, int, float]]:
        for part, base in [("", term), *self._bases(term)]:
            if (lemma := self._positions.get(base)) is None:
                continue
            for synset, weight in zip(self.senses[lemma].tolist(), self.senses.values_of(lemma).tolist(), strict=True):
                if not part:
                    yield lemma, synset, weight * UNINFLECTED_PREFERENCE
                elif self.parts[synset] == part:
                    yield lemma, synset, weight

    def _bases(self, term: str) -> list[tuple[str, str]]:
        """What a form may be an inflection of. A listed exception shuts out the rules, as in WordNet's own Morphy."""
        head = term.rpartition(" ")[2]
        listed = [(part, base) for part, base in self.irregular.get(term, [])] or [
            (part, term.removesuffix(head) + base) for part, base in self.irregular.get(head, [])
        ]
        settled = {part for part, _ in listed}
        return listed + [
            (part, term.removesuffix(ending) + replacement)
            for part, ending, replacement in self.endings
            if term.endswith(ending) and part not in settled and not (ending == "s" and term.endswith("ss"))
        ]

    def _words_for(self, synsets: list[int], word: str) -> list[str]:
        own = self.lemmas(word)
        found = dict.fromkeys(self.names[lemma] for synset in synsets for lemma in self.members[synset])
        return [name for name in found if name not in own]


def _rows_with(table: Rows, cells: np.ndarray) -> list[int]:
    return (table.offsets.searchsorted(np.flatnonzero(cells), "right") - 1).tolist()

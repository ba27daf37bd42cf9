"""The entities that pass some exact filters, and how many each further filter would leave."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kxsite.engine.arrays import best, distinct, expand_ranges, pack, unpack
from kxsite.engine.histogram import bins_for
from kxsite.engine.text import wordnet
from kxsite.engine.text.words import content_words
from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.sentence import Sentence
from rdfsearch.engine.query.tokens import is_function_word
from rdfsearch.engine.ranking.explain import agreeing

USUAL_FACETS, MAX_FACETS = 40, 200
WORDY, VALUES_SAMPLED = 30, 6  # the mean length of its commonest values


class Bin(NamedTuple):
    low: float
    high: float
    entities: int


@dataclass
class Selection:
    """An entity must agree with every clue and have the sentence's other words. An unknown agrees with none."""

    index: DatasetIndex
    clues: Sequence[Clue]
    sentence: Sentence = field(default_factory=Sentence)

    @cached_property
    def matches(self) -> np.ndarray:
        """Whether each entity is selected."""
        return self._passing(self.clues)

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.matches))

    @cached_property
    def facets(self) -> list[int]:
        """Those worth offering, in the curator's order, and those that are filtered by."""
        features = self.index.features
        most = max(USUAL_FACETS, sum(facet.is_character for facet in features.facets[:MAX_FACETS]))  # all of a key's
        used = {clue.facet for clue in self.clues}

        def is_offered(facet: int) -> bool:
            about = features.facets[facet]
            return facet < most and about.askable and bool(about.scale or len(features.offered_in(facet)))

        offered = [facet for facet in features.in_order if facet in used or is_offered(facet)]
        return sorted(offered, key=lambda facet: _is_wordy(self.index, facet))

    def is_recorded(self, facet: int) -> bool:
        """Of any selected entity."""
        return bool(self.matches[self.index.features.known[facet]].any())

    def choices_in(self, facet: int) -> list[Clue]:
        """The clues that stand for ticks among a facet's values, or for its range."""
        facet_of = self.index.features.facet
        return [
            clue
            for clue in self.clues
            if clue.facet == facet
            and not clue.absent
            and (isinstance(clue, Measure) or (facet_of[list(clue.features)] == facet).all())
        ]

    def ticked(self, facet: int) -> list[int]:
        traits = (clue for clue in self.choices_in(facet) if isinstance(clue, Trait))
        return list(dict.fromkeys(feature for trait in traits for feature in trait.features))

    def counts(self, facet: int, as_alternatives: bool = True) -> np.ndarray:
        """For each of `features.of_facet`. Alternatives are counted as if none of the facet's values were ticked."""
        postings, span = self.index.features.postings, self.index.features.of_facet(facet)
        offsets = postings.offsets[span.start : span.stop + 1]
        among = self._beside(facet) if as_alternatives else self.matches
        held = np.flatnonzero(among[postings.columns[offsets[0] : offsets[-1]]])
        return np.diff(held.searchsorted(offsets - offsets[0]))

    def values(self, facet: int, most: int) -> tuple[dict[int, int], int]:
        """The commonest features and the ticked ones, with their counts, and how many more would find something."""
        features, counts, ticked = self.index.features, self.counts(facet), self.ticked(facet)
        start, offered = features.of_facet(facet).start, features.offered_in(facet)
        offered = offered[counts[offered - start] > 0]
        shown = [*offered[best(counts[offered - start], most)].tolist(), *ticked]
        found = {feature: int(counts[feature - start]) for feature in shown}
        return found, int(np.count_nonzero(~np.isin(offered, shown)))

    def histogram(self, facet: int) -> list[Bin]:
        """As if the facet had no range. A bin counts the entities that its range would select."""
        features = self.index.features
        owners, numbers = features.numbers[facet], features.numbers.values_of(facet)
        kept = self._beside(facet)[owners]
        if not kept.any():
            return []
        lows, highs = bins_for(numbers[kept])
        starts, ends = (features.nearest(facet, numbers, end)[kept] for end in (-np.inf, np.inf))
        which, bins = expand_ranges(highs.searchsorted(starts), lows.searchsorted(ends, "right"))
        if len(owners) > features.known.sizes[facet]:  # an entity with two numbers in a bin counts once
            bins = unpack(distinct(pack(owners[kept][which], bins)))[1]
        counts = np.bincount(bins, minlength=len(lows))
        first, last = np.flatnonzero(counts)[[0, -1]]
        return list(map(Bin, lows.tolist(), highs.tolist(), counts.tolist()))[first : last + 1]

    @cached_property
    def keywords(self) -> list[str]:
        """The words that are no feature, and that some entity has."""
        asked = dict.fromkeys(content_words(self.sentence.keywords))
        return [word for word in asked if self.index.texts.keywords.document_frequency(word)]

    @cached_property
    def unused_words(self) -> list[str]:
        used, lemmas = {*self.keywords, *content_words(self.sentence.unwanted)}, wordnet.load().lemmas
        said = (word for word in dict.fromkeys(content_words(self.sentence.rest)) if not is_function_word(word))
        return [word for word in said if used.isdisjoint([word, *lemmas(word)])]

    @cached_property
    def _with_words(self) -> np.ndarray:
        """A word that the data lacks is passed over, unless nothing else in the sentence could be used."""
        sentence, scores = self.sentence, self.index.texts.keywords.scores
        is_usable = not sentence.rest or any([self.keywords, sentence.unwanted, sentence.clues, sentence.superlative])
        passing = np.full(self.index.features.entity_count, is_usable)
        for word in self.keywords:
            passing &= scores(word) > 0
        if sentence.unwanted:
            passing &= scores(sentence.unwanted) == 0
        passing[self.index.stubs] = False
        return passing

    @cached_property
    def _agreeing(self) -> dict[Clue, np.ndarray]:
        return {clue: agreeing(self.index.features, clue) for clue in self.clues}

    def _beside(self, facet: int) -> np.ndarray:
        own = self.choices_in(facet)
        return self._passing([clue for clue in self.clues if clue not in own]) if own else self.matches

    def _passing(self, clues: Sequence[Clue]) -> np.ndarray:
        passing = self._with_words.copy()
        for clue in clues:
            passing &= self._agreeing[clue]
        return passing


def _is_wordy(index: DatasetIndex, facet: int) -> bool:
    """Remarks such as credit lines make poor filters and wide columns, so they come last unless they were placed."""

    def judge() -> bool:
        names = list(map(index.in_english().feature_name, index.features.commonest(facet, VALUES_SAMPLED)))
        return sum(map(len, names)) > WORDY * len(names)

    about = index.features.facets[facet]
    return about.order is None and not about.group and index.gazetteer.remembered(("wordy", facet), judge)

"""How people describe each entity, against how they describe any: naive Bayes on the confirmed descriptions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kxsite.engine.arrays import Rows, Strings, best
from kxsite.engine.text.words import content_words, stems
from rdfsearch.engine.features.clues import Trait
from rdfsearch.engine.learning.confirmations import Confirmation
from rdfsearch.engine.learning.descriptions import Description

PRIOR_DESCRIPTIONS = 20  # an entity's counts start from this many average descriptions
PHOTO_SUGGESTIONS = 3


@dataclass
class TermCounts:
    terms: Strings  # sorted
    evidence: Rows  # term → places in `entities`, with the log odds that it adds to each
    entities: np.ndarray  # those that have been confirmed
    term_cost: np.ndarray  # for each of them: the log odds that any known term takes away

    @classmethod
    def of(cls, confirmations: Sequence[Confirmation]) -> "TermCounts":
        said = [(terms_of(found.description), entity) for found in confirmations for entity in found.entities]
        cells = Counter((term, entity) for terms, entity in said for term in terms)
        terms, rows = np.unique(np.array([term for term, _ in cells], object), return_inverse=True)
        entities, columns = np.unique(np.array([entity for _, entity in cells], int), return_inverse=True)
        counts = np.array(list(cells.values()), float)
        # The log likelihood ratio of a Dirichlet-smoothed language model to its background is a sum over the terms:
        # log(1 + count / prior count) − log(1 + the entity's total / the prior total).
        prior = PRIOR_DESCRIPTIONS * np.bincount(rows, counts) / max(len(said), 1)
        evidence = Rows.of(len(terms), rows, columns, np.log1p(counts / prior[rows]))
        return cls(Strings.of(terms), evidence, entities, np.log1p(np.bincount(columns, counts) / prior.sum()))

    def log_ratios(self, description: Description) -> np.ndarray | None:
        """For each of `entities`; any other is described like the background. None if no term has been seen."""
        known = [row for term in terms_of(description) if (row := self.terms.find(term)) is not None]
        if not known:
            return None
        _, cells = self.evidence.gather(np.array(known))
        support = np.bincount(self.evidence.columns[cells], self.evidence.values[cells], len(self.entities))
        return support - len(known) * self.term_cost


def terms_of(description: Description) -> list[str]:
    """Stems and their bigrams, picked features and replies, and the entities that a photo suggested most."""
    words = stems(content_words(description.sentence.wanted))
    traits = [f"{'-' if clue.absent else '+'}{clue.feature}" for clue in description.given if isinstance(clue, Trait)]
    suggested = best(description.photo_prior.log_odds, PHOTO_SUGGESTIONS).tolist() if description.photo_prior else []
    return sorted({*words, *map(" ".join, pairwise(words)), *traits, *(f"~{entity}" for entity in suggested)})

"""What a visitor said and showed, as the learners read it and as a judgment keeps it from build to build."""

import math
from dataclasses import dataclass, replace
from typing import Any

from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.lookup import trait_by_id
from rdfsearch.engine.query.sentence import Sentence, understand
from rdfsearch.engine.ranking.photo_prior import PhotoPrior
from rdfsearch.engine.ranking.search import all_clues

Stored = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Description:
    given: list[Clue]  # picked, or replied
    sentence: Sentence
    photo_prior: PhotoPrior | None = None

    @property
    def volunteered(self) -> list[Clue]:
        """What a network can read: the clues, picked or in words, that name one feature or one number."""
        clues = all_clues(self.given, self.sentence)
        return [clue for clue in clues if not clue.asked and not (isinstance(clue, Trait) and clue.others)]

    @property
    def replies(self) -> list[Clue]:
        return [clue for clue in self.given if clue.asked]

    def stored(self, index: DatasetIndex) -> Stored:
        """As JSON. Empty for words alone, which a judgment's query holds."""
        clues = sorted((stored_clue(index, clue) for clue in self.given), key=repr)
        if not (clues or self.photo_prior or self.sentence.dropped):
            return {}
        photo = self.photo_prior.token(index) if self.photo_prior else ""
        return {"words": self.sentence.text, "dropped": list(self.sentence.dropped), "clues": clues, "photo": photo}

    @classmethod
    def restored(cls, index: DatasetIndex, query: str, stored: Stored) -> "Description":
        """Without the clues that this build no longer knows."""
        if not stored:
            return cls([], understand(index, query))
        clues = [clue for kept in stored["clues"] if (clue := _restored_clue(index, kept))]
        photo_prior = PhotoPrior.read(index, stored["photo"]) if stored["photo"] else None
        return cls(clues, understand(index, stored["words"], dropped=stored["dropped"]), photo_prior)


def stored_clue(index: DatasetIndex, clue: Clue) -> Stored:
    manner = {"absent": clue.absent, "asked": clue.asked}
    if isinstance(clue, Trait):
        return {"feature": index.clue_id(clue), "picked": clue.picked} | manner
    low, high = (None if math.isinf(bound) else bound for bound in (clue.low, clue.high))  # JSON has no infinity
    return {"facet": index.features.facets[clue.facet].key, "low": low, "high": high} | manner


def _restored_clue(index: DatasetIndex, kept: Stored) -> Clue | None:
    if "feature" in kept:
        trait = trait_by_id(index, kept["feature"])
        return trait and replace(trait, absent=kept["absent"], asked=kept["asked"], picked=kept["picked"])
    facet = index.features.facet_by_key.get(kept["facet"])
    if facet is None or index.features.facets[facet].scale is None:
        return None
    low, high = -math.inf if kept["low"] is None else kept["low"], math.inf if kept["high"] is None else kept["high"]
    return Measure(facet, low, high, kept["absent"], kept["asked"])

"""Leave out the items that have what a query rules out."""

from dataclasses import dataclass

import numpy as np

from kxsite.encoders import TextEncoders
from kxsite.language import wordnet
from kxsite.language.terms import terms
from mediaretrieval.ranking.index import Index
from mediaretrieval.ranking.mentions import Mention, quoting, spelling


@dataclass
class Exclusion:
    barred: np.ndarray
    denying: np.ndarray  # the items that say themselves that they lack it

    @classmethod
    def of(cls, index: Index, unwanted: str, encoders: TextEncoders) -> "Exclusion":
        found = [Mention.of(index, term) for term in terms(wordnet.load(), unwanted)]
        if not found:
            return cls(quoting(index, unwanted), np.zeros(len(index), bool))
        barred = np.all([mention.by_item > 0 for mention in found], axis=0)
        return cls(barred, spelling(index, unwanted) & ~barred)

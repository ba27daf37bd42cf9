"""What becomes of the items that have something a query rules out."""

from dataclasses import dataclass

import numpy as np

from kxsite.engine.encoders import TextEncoders
from mediaretrieval.engine.ranking.image_scores import is_intelligible
from mediaretrieval.engine.ranking.index import LibraryIndex
from mediaretrieval.engine.ranking.mentions import mentions, quoting, spelling
from mediaretrieval.engine.ranking.siglip_scores import PLAIN
from mediaretrieval.engine.vocabulary import prompt

DENIAL_BONUS = 1.0  # for an item that says itself that it lacks the thing
# A picture cannot settle it as words do: any horse looks a little like "a rider". So it lowers the item, in proportion
# to its cosine, and bars it only if it plainly shows the thing and nobody has said what it shows.
PICTURE_PENALTY = 30.0
MAX_LOOKED_FOR = 3  # each costs a pass through the picture model


@dataclass
class Exclusion:
    barred: np.ndarray
    adjustment: np.ndarray  # to the scores of the rest

    @classmethod
    def of(cls, index: LibraryIndex, unwanted: tuple[str, ...], encoders: TextEncoders) -> "Exclusion":
        barred, adjustment = np.zeros(len(index), bool), np.zeros(len(index), np.float32)
        for thing in unwanted:
            denying = spelling(index.denials, thing)
            barred |= _affirming(index, thing) & ~denying  # "No entry sign" is found by its title, whatever its tags
            adjustment += DENIAL_BONUS * denying
        if index.picture_scorer and encoders.pictures:
            for thing in [thing for thing in unwanted if is_intelligible(thing, encoders)][:MAX_LOOKED_FOR]:
                cosines = index.picture_scorer.vectors @ encoders.pictures.texts([prompt(thing)])[0]
                barred |= (cosines >= PLAIN) & ~index.has_terms
                adjustment -= PICTURE_PENALTY * np.maximum(cosines, 0)
        return cls(barred, adjustment)

    @classmethod
    def of_pages(cls, index: LibraryIndex, unwanted: tuple[str, ...]) -> "Exclusion":
        """Only the word itself or the very phrase bars a page. A long text has some kind of nearly anything."""
        having = [quoting(index, thing) if " " in thing else spelling(index.keywords, thing) for thing in unwanted]
        return cls(np.any([np.zeros(len(index), bool), *having], axis=0), np.zeros(len(index), np.float32))


def _affirming(index: LibraryIndex, thing: str) -> np.ndarray:
    """The items whose words say that they have it or a kind of it."""
    return np.all([mention.strength > 0 for mention in mentions(index, thing)], axis=0)

"""Confirmed identifications, and their division into folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from rdfsearch.engine.learning.descriptions import Description

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Confirmation:
    query: str  # the description in words, as the GRU reads it
    description: Description
    entities: list[int]  # that were accepted as right answers to it; mostly one


@dataclass
class Folds:
    """Each confirmation is held back twice, because learning can help the entities that it knows and harm the rest.

    In its `unseen` fold, every confirmation of its entity is held back, so that it stands for the entities that nobody
    has confirmed. In its `seen` fold, most of those are trained on.
    """

    seen: np.ndarray
    unseen: np.ndarray
    unseen_entities: list[set[int]]  # of each fold

    @classmethod
    def of(cls, confirmations: Sequence[Confirmation]) -> "Folds":
        random = np.random.default_rng(0)
        entities, owners = np.unique([found.entities[0] for found in confirmations], return_inverse=True)
        of_entity = random.permutation(len(entities)) % FOLDS
        unseen, unseen_entities = of_entity[owners], [set(entities[of_entity == at].tolist()) for at in range(FOLDS)]
        turns = np.empty(len(owners), int)
        turns[np.lexsort((random.random(len(owners)), owners))] = np.arange(len(owners))
        return cls((unseen + 1 + turns % (FOLDS - 1)) % FOLDS, unseen, unseen_entities)

    def trained_on(self, fold: int) -> np.ndarray:
        return (self.seen != fold) & (self.unseen != fold)

    def training_set(self, confirmations: Sequence[Confirmation], fold: int) -> list[Confirmation]:
        """A description that fits two entities must not bring an unseen one back in."""
        kept, unseen = compress(confirmations, self.trained_on(fold)), self.unseen_entities[fold]
        return [replace(found, entities=[at for at in found.entities if at not in unseen]) for found in kept]

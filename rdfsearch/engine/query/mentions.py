"""What is read from a sentence."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from rdfsearch.engine.features.clues import Clue
from rdfsearch.engine.query.tokens import Token

LIKELY = 0.5  # from which a reading is shown as a chip

Span = tuple[int, int]


@dataclass(frozen=True)
class Mention:
    """Some words, and what they may mean. Whatever the readings' weights leave of 1 is "nothing in this data"."""

    id: str  # the same after more is typed
    clue: Clue  # as its chip says it
    readings: tuple[tuple[Clue, float], ...]
    statement: int
    used: tuple[Span, ...]  # the words that it accounts for
    runner_up: Clue | None = None
    is_kind: bool = False  # it says what the thing is
    references: tuple[int, ...] = ()  # entities that the thing is compared with or linked to, and so is not

    @property
    def confidence(self) -> float:
        return sum(weight for _, weight in self.readings)

    @property
    def is_likely(self) -> bool:
        return self.confidence >= LIKELY


@dataclass(frozen=True)
class Superlative:
    id: str
    facet: int
    is_highest: bool
    used: tuple[Span, ...]


@dataclass(frozen=True)
class Unused:
    words: str
    reason: str = ""


@dataclass
class Findings:
    """Filled by one stage of reading after another."""

    pool: np.ndarray | None = None  # the entities of the kind that is asked for; None for all
    mentions: list[Mention] = field(default_factory=list)
    superlatives: list[Superlative] = field(default_factory=list)
    reasons: dict[int, str] = field(default_factory=dict)  # why the word that starts here could not be used

    def used(self) -> set[int]:
        """Where the words start that likely readings account for."""
        spans = [each.used for each in self.mentions if each.is_likely] + [each.used for each in self.superlatives]
        return {start for used in spans for start, _ in used}


def spans_of(words: Iterable[Token]) -> tuple[Span, ...]:
    return tuple((word.start, word.end) for word in words)

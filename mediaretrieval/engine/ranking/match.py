"""All that speaks for each item: the signals that order the results, and the chances that say where they end."""

from dataclasses import dataclass, field, fields

import numpy as np
from scipy.special import expit

from kxsite.engine.arrays import best
from kxsite.engine.text import wordnet
from kxsite.engine.text.fusion import Signal, fuse
from mediaretrieval.engine.ranking.mentions import TermMention

# The chance from which a result is counted and shown. To miss a photo is worse than to see a wrong one.
LIKELY = 0.2
# A topic's list ends where the chance falls under a share of the mean so far, as the F-measure's best cut-off does.
# So one of sure results ends sooner than one of doubtful ones. A broad word has results enough, and asks for more.
END_SHARE, END_SHARE_IF_BROAD = 0.3, 0.4
POSSIBLE = 0.1  # it never goes lower
FAINT = 0.03  # the chance from which an item is worth offering as a looser match
SURE = 0.95  # the chance of an item that has all of the query's words
# No picture shows that it is of a "holiday" or from "Norway". So an item gains this many standard deviations if its
# words meet the whole query, and as many for having the query's names and numbers.
BONUS = 2.0
MAX_TOPIC_LENGTH = 2  # terms. Up to here a query asks for all of a kind; beyond, it describes one thing.
# In standard deviations, how far behind the best a description's match may be, and have an even chance.
CLOSE = 0.9
# Where many are sought, it may instead be behind the mean of the first few by this share.
LEADERS, CLOSE_SHARE = 3, 0.35
# How much of a query an item answers on a model's word alone, where one that has all of its terms answers 1.
PICTURE_COVERAGE, SEMANTIC_COVERAGE = 0.9, 0.6

Ground = tuple[str, np.ndarray]  # a reason, and the items that it holds for


@dataclass(frozen=True)
class Curve:
    """A logistic curve from a measure to a chance."""

    even: float  # where the chance is a half
    width: float  # that multiplies the odds by e

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return expit((values - self.even) / self.width)


# From the weighted share of a long query's terms that an item has to its chance: beside a model, and without one, when
# nothing else can tell that two people's words mean the same.
COVERED, COVERED_ALONE = Curve(0.6, 0.1), Curve(0.38, 0.1)


@dataclass
class Match:
    size: int
    signals: list[Signal] = field(default_factory=list)
    grounds: list[Ground] = field(default_factory=list)
    hints: list[Ground] = field(default_factory=list)  # too weak to give beside another reason
    mentions: list[TermMention] = field(default_factory=list)
    coverages: list[np.ndarray] = field(default_factory=list)  # of each item, on grounds other than its terms
    chances: list[np.ndarray] = field(default_factory=list)  # the highest counts
    chances_if_close: list[np.ndarray] = field(default_factory=list)  # these only for the best and those close to it

    def __add__(self, other: "Match") -> "Match":
        lists = (getattr(self, part.name) + getattr(other, part.name) for part in fields(self)[1:])
        return Match(self.size, *lists)

    def explain(self, chances: np.ndarray, reason: str, hint: str, coverage: float = 0.0) -> None:
        """Give the items that one measure makes likely a reason, and those that it makes possible a hint."""
        self.grounds.append((reason, chances >= LIKELY))
        self.coverages.append((chances >= LIKELY) * coverage)
        self.hints.append((hint, chances >= FAINT))

    def coverage(self, row: int) -> float:
        """The share of the query that a found item answers. Unlike a score, it compares across libraries."""
        met = [mention.strength[row] for mention in self.mentions]
        return float(max([np.mean(met) if met else 1, *(coverages[row] for coverages in self.coverages)]))

    @property
    def is_specific(self) -> bool:
        return len(self.mentions) > MAX_TOPIC_LENGTH

    @property
    def met(self) -> np.ndarray:
        """How surely each item's words meet every term."""
        return np.min([mention.strength for mention in self.mentions], axis=0)

    @property
    def names(self) -> list[TermMention]:
        return [mention for mention in self.mentions if wordnet.load().is_name(mention.term)]

    def fused(self) -> np.ndarray:
        return fuse(self.signals) if self.signals else np.zeros(self.size, np.float32)

    def scores(self) -> np.ndarray:
        scores = self.fused()
        if self.mentions:
            scores += BONUS * self.met
        if names := self.names:
            scores += BONUS * np.mean([name.spelt for name in names], axis=0)
        return scores

    def found(self) -> np.ndarray:
        """The items for which there is a reason to give, however weak."""
        held = [items for _, items in self.grounds + self.hints] + [each.strength > 0 for each in self.mentions]
        return np.any([np.zeros(self.size, bool), *held], axis=0)

    def relevance(self, scores: np.ndarray, allowed: np.ndarray, seeks_many: bool) -> np.ndarray:
        """Each item's chance. A description seeks one picture, but many pages may answer a question."""
        leaders = scores[allowed][best(scores[allowed], LEADERS if seeks_many else 1)]
        top = leaders.mean() if len(leaders) else 0
        close = max(CLOSE, CLOSE_SHARE * top * seeks_many)
        nearness = Curve(top - close, close / 3)(scores)
        relative = [np.minimum(chances, nearness) for chances in self.chances_if_close]
        return np.max([np.zeros(self.size), *self.chances, *relative], axis=0)

    def likely(self, chances: np.ndarray) -> np.ndarray:
        """Which of the found items' chances are high enough for them to be counted and shown."""
        if self.is_specific or not self.mentions or chances.max(initial=0) < LIKELY:
            return chances >= LIKELY
        is_broad = all(wordnet.load().is_broad(mention.term) for mention in self.mentions)
        falling = np.sort(chances[chances >= POSSIBLE])[::-1]
        means = falling.cumsum() / np.arange(1, len(falling) + 1)
        goes_on = np.logical_and.accumulate(falling >= (END_SHARE_IF_BROAD if is_broad else END_SHARE) * means)
        return chances >= falling[goes_on][-1]

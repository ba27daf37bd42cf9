"""The entity × feature matrix, as searches read it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from kxsite.engine.arrays import Rows, best, firsts, ranks_in_runs
from kxsite.engine.builds import are_equal
from kxsite.engine.text.words import folded
from rdfsearch.engine.features.numbers import BRACKETED_UNIT, Scale, written
from rdfsearch.engine.features.paths import LIST_MEMBER
from rdfsearch.engine.features.resemblance import Resemblance
from rdfsearch.engine.graph import vocabulary

FULL_RECORD = 6  # features and numbers
VALUES_READ = 500  # of one entity in one facet

# How readily a person can answer, as a share of a question's worth.
RANK_EASE = 0.15
HIDDEN_EASE = 0.5
RATED_EASE = (0.0, 0.15, 0.4, 1.0, 1.6, 2.5)  # by an author's rating, from "never ask" to "very easy"
_DURATIONS = frozenset("h d y yr hour hours day days week weeks month months year years".split())


@dataclass
class Conversion:
    """From a unit as the data writes it to its facet's unit."""

    written: str
    factor: float
    offset: float


@dataclass
class Facet:
    label: str
    paths: list[list[str]]  # all that were merged; the label comes from the first
    keys: list[str]  # one for each path
    askable: bool
    scale: Scale | None = None  # of a numeric facet
    is_year: bool = False
    has_spans: bool = False  # an entity's two numbers are the ends of a range, as in "10–14 mm"
    unit: str = ""
    conversions: list[Conversion] = field(default_factory=list)  # where the data gives each number a unit
    unit_predicates: list[str] = field(default_factory=list)  # which state it; none where it follows the number
    group: str = ""  # the heading that curators put it under
    is_rank: bool = False  # a fine rank of a classification
    is_looked_up: bool = False  # no specimen shows it
    wording: str = ""  # the question, as the key's author puts it
    hint: str = ""
    rating: int | None = None  # an index into RATED_EASE
    order: int | None = None
    is_character: bool = False  # a key's author meant it to be asked, however few entities share its values
    step_names: list[str] = field(default_factory=list)  # the data's own words, where the label is plainer

    @property
    def key(self) -> str:
        return self.keys[0]

    @property
    def label_without_unit(self) -> str:
        return BRACKETED_UNIT.sub("", self.label) if self.unit else self.label

    @property
    def predicates(self) -> list[str]:
        """The IRIs that name this facet by themselves."""
        return [path[0][1:-1] for path in self.paths if path[0].startswith("<") and path[1:] in ([], [LIST_MEMBER])]

    @property
    def is_inverse(self) -> bool:
        return self.paths[0][0].startswith("^")

    @property
    def is_description(self) -> bool:
        return vocabulary.is_description(self.paths[0][0])

    @property
    def is_informative(self) -> bool:
        """Whether it belongs in a list of what is known of an entity. The description is given apart."""
        is_trivial = self.paths[0] == [vocabulary.TYPE] or self.is_inverse
        return (self.askable or not is_trivial) and not self.is_description

    @property
    def rated_ease(self) -> float:
        return 1.0 if self.rating is None else RATED_EASE[self.rating]

    @property
    def ease(self) -> float:
        """A colour can be seen. A life span or a link takes looking up, and whoever knows the genus, or the
        record's own description, needs no key.
        """
        if self.rating is not None:
            return self.rated_ease
        if self.is_rank or self.is_description or self.is_looked_up:
            return RANK_EASE
        return HIDDEN_EASE if self.is_inverse or self.unit in _DURATIONS else 1.0


@dataclass
class Features:
    """A feature is a facet with one value. Features are sorted by facet, and facets by how useful they are."""

    facets: list[Facet]
    facet: np.ndarray  # of each feature
    value: np.ndarray  # of each feature, as a term
    listed: np.ndarray  # whether a feature is offered to visitors
    canonical: np.ndarray  # term → its canonical alias
    merged: Rows  # facet → the terms that curators merged or renamed in it; the value is the term that each became
    spellings: Rows  # feature → the terms in the data that lead to it: aliases and narrower values
    postings: Rows  # feature → entities; the value is the share of cases in which the entity shows it
    traits: Rows  # entity → features; the value is False for one that a narrower value only implies
    known: Rows  # facet → the entities that have any value for it, and the shares of their offered ones added up
    numbers: Rows  # numeric facet → entities, once for each of their numbers
    positions: np.ndarray  # those numbers, on their facet's scale
    detail: np.ndarray  # how many things a person could say of each entity
    resemblance: Resemblance
    conditions: Rows  # facet → the features that it depends on: one of them in each of their facets must hold

    @property
    def entity_count(self) -> int:
        return len(self.traits)

    def trains_like(self, other: "Features") -> bool:
        """Whether the two differ at most in the terms behind their features, which no classifier sees."""
        terms = {name: getattr(self, name) for name in ("value", "canonical", "merged", "spellings")}
        return are_equal(self, replace(other, **terms))

    @property
    def shares(self) -> np.ndarray:
        """How often each of `postings.columns` is seen with its feature: 1 where the data does not say."""
        return self.postings.values

    def shares_of(self, feature: int) -> np.ndarray:
        """To go with `postings[feature]`."""
        return self.postings.values_of(feature)

    def share(self, entity: int, feature: int) -> float:
        """For a feature that the entity has."""
        return float(self.shares_of(feature)[self.postings[feature].searchsorted(np.int32(entity))])

    def shares_at(self, cells: np.ndarray) -> np.ndarray:
        """To go with `traits.columns[cells]`."""
        return np.ones(len(cells), np.float32) if self._trait_shares is None else self._trait_shares[cells]

    @cached_property
    def _trait_shares(self) -> np.ndarray | None:
        return self.shares[np.argsort(self.postings.columns, kind="stable")] if self.has_shares.any() else None

    @cached_property
    def has_shares(self) -> np.ndarray:
        """Of each facet."""
        partial = self.postings.offsets.searchsorted(np.flatnonzero(self.shares < 1), "right") - 1
        return np.bincount(self.facet[partial], minlength=len(self.facets)) > 0

    def of_facet(self, facet: int) -> range:
        return range(self._facet_starts[facet], self._facet_starts[facet + 1])

    def find(self, facet: int, term: int) -> int | None:
        span, value = self.of_facet(facet), self.canonical[term]
        if len(self.merged.columns) and len(became := self.merged.values_of(facet)[self.merged[facet] == value]):
            value = became[0]
        at = span.start + int(np.searchsorted(self.value[span.start : span.stop], value))
        return at if at in span and self.value[at] == value else None

    def is_one_valued(self, facet: int) -> bool:
        return bool(self.known.values_of(facet).max(initial=0) <= 1)

    def stated(self, entity: int) -> np.ndarray:
        """An entity's features, without those that a narrower value only implies."""
        return self.traits[entity][self.traits.values_of(entity)]

    def first_in_each_facet(self, features: np.ndarray) -> np.ndarray:
        """As many of some sorted features as a page has time to put into words."""
        return features[ranks_in_runs(self.facet[features]) < VALUES_READ]

    def commonest(self, facet: int, count: int) -> list[int]:
        """A facet's offered features."""
        offered = self.offered_in(facet)
        return offered[best(self.postings.sizes[offered], count)].tolist()

    def offered_in(self, facet: int) -> np.ndarray:
        span = self.of_facet(facet)
        return self.offered[slice(*self.offered.searchsorted([span.start, span.stop]))]

    def positions_of(self, facet: int) -> np.ndarray:
        return self.positions[self.numbers.offsets[facet] : self.numbers.offsets[facet + 1]]

    def numbers_of(self, entity: int) -> dict[int, list[float]]:
        """An entity's numbers, by facet."""
        found: dict[int, list[float]] = {}
        facets, numbers = self._by_entity[entity].tolist(), self._by_entity.values_of(entity).tolist()
        for facet, number in zip(facets, numbers, strict=True):
            found.setdefault(facet, []).append(number)
        return found

    def numbers_written(self, facet: int, numbers: list[float]) -> list[str]:
        texts = [written(number) for number in numbers]
        return [" to ".join(texts)] if self.facets[facet].has_spans else texts

    def nearest(self, facet: int, values: np.ndarray, wanted: float) -> np.ndarray:
        """A facet's numbers or positions, with the ends of each span moved to its point that is nearest to `wanted`."""
        if not self.facets[facet].has_spans:
            return values
        is_low = firsts(self.numbers[facet])
        is_high = np.roll(is_low, -1)
        return np.clip(
            wanted, np.where(is_low, values, np.roll(values, 1)), np.where(is_high, values, np.roll(values, -1))
        )

    def scale(self, facet: int) -> Scale:
        scale = self.facets[facet].scale
        assert scale is not None
        return scale

    @cached_property
    def full_record(self) -> float:
        """The detail below which a record counts as near-empty."""
        return min(FULL_RECORD, float(np.quantile(self.detail, 0.75)))

    @cached_property
    def prior(self) -> np.ndarray:
        """Log odds. A near-empty record, such as a name that the data only mentions, is seldom what a visitor means."""
        return 2 * np.log(np.minimum((self.detail + 1) / (self.full_record + 1), 1))

    @cached_property
    def near_empty(self) -> Rows:
        """The part of `known` that is about near-empty records."""
        cells = np.flatnonzero((self.detail < self.full_record).take(self.known.columns))
        return Rows(cells.searchsorted(self.known.offsets), self.known.columns[cells], self.known.values[cells])

    @cached_property
    def offered(self) -> np.ndarray:
        """The features that are listed."""
        return np.flatnonzero(self.listed)

    @cached_property
    def offered_counts(self) -> np.ndarray:
        """Of each facet."""
        return np.bincount(self.facet[self.offered], minlength=len(self.facets))

    @cached_property
    def ease(self) -> np.ndarray:
        """Of each facet, and zero for one that is not asked about."""
        return np.array([facet.ease if facet.askable else 0.0 for facet in self.facets])

    @cached_property
    def in_order(self) -> list[int]:
        """The facets as curators have ordered them, and then by usefulness. Those under one heading are together."""
        facets = self.facets
        ordered = sorted(range(len(facets)), key=lambda at: (facets[at].order is None, facets[at].order or 0))
        places = {facets[at].group: place for place, at in reversed(list(enumerate(ordered)))} | {"": -1}
        return sorted(ordered, key=lambda at: places[facets[at].group])

    @cached_property
    def numeric(self) -> np.ndarray:
        """The facets that have a scale."""
        return np.flatnonzero([facet.scale is not None for facet in self.facets])

    @cached_property
    def facet_by_key(self) -> dict[str, int]:
        return {key: number for number, facet in enumerate(self.facets) for key in facet.keys}

    @cached_property
    def facets_by_predicate(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for number, facet in enumerate(self.facets):
            for predicate in facet.predicates:
                found.setdefault(predicate, []).append(number)
        return found

    @cached_property
    def facet_words(self) -> list[str]:
        """Each facet's name, folded, with a space before every word."""
        return [f" {folded(facet.label)}" for facet in self.facets]

    @cached_property
    def _facet_starts(self) -> list[int]:
        return self.facet.searchsorted(np.arange(len(self.facets) + 1, dtype=self.facet.dtype)).tolist()

    @cached_property
    def _by_entity(self) -> Rows:
        facets = self.numbers.cell_rows()
        return Rows.of(self.entity_count, self.numbers.columns, facets, self.numbers.values)

"""A few entities compared facet by facet: what tells them apart, what is known of only some, and what they share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations

import numpy as np

from kxsite.engine.arrays import contains, distinct
from rdfsearch.engine.features.clues import NEAR, Clue
from rdfsearch.engine.features.matrix import VALUES_READ, Facet
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.index.facts import is_shown_facet, is_shown_value
from rdfsearch.engine.ranking.explain import MatchStatus, clue_name, match_statuses

PLAINLY_APART = 3 * NEAR  # on a facet's scale: about double


@dataclass
class Cell:
    """One entity's values in a row. With none at all they are not recorded, which is not to say that it lacks any."""

    distinct: list[str] = field(default_factory=list)  # which another entity lacks, the rarest here first
    shared: list[str] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)  # the others' values, where it has none of its own to set against
    said: list[tuple[MatchStatus, str]] = field(default_factory=list)  # on each of the visitor's clues
    unread: int = 0  # values that were too many to compare

    @property
    def is_recorded(self) -> bool:
        return bool(self.distinct or self.shared or self.lacking)


@dataclass
class ContrastRow:
    label: str
    cells: list[Cell]
    telling: float  # the mean difference between two of the entities, from 0 to 1
    is_askable: bool
    said: list[str] = field(default_factory=list)


@dataclass
class Contrast:
    differing: list[ContrastRow]  # the most telling first
    partly_recorded: list[ContrastRow]
    shared: list[ContrastRow]


@dataclass
class _Record:
    """What the data says of one entity under one label. A value is keyed by its term, or is a number."""

    stated: dict[int | str, str] = field(default_factory=dict)  # value → its name
    held: set[int | str] = field(default_factory=set)  # those, and the broader ones that they imply
    positions: list[float] = field(default_factory=list)  # of its numbers
    unread: int = 0


@dataclass
class _Sample:
    """The values that are compared: each entity's first in each facet, which is all of them in ordinary data.

    Every entity is judged on the whole sample, so none is said to lack a value only because that came late in its own.
    """

    terms: np.ndarray
    numbers: set[float]

    @classmethod
    def of(cls, index: DatasetIndex, entities: Sequence[int]) -> "_Sample":
        features = index.features
        held = [part for entity in entities for part in (features.stated(entity), features.traits[entity])]
        numbers = (own[:VALUES_READ] for entity in entities for own in features.numbers_of(entity).values())
        terms = features.value[np.concatenate([features.first_in_each_facet(part) for part in held])]
        return cls(distinct(terms), set(chain.from_iterable(numbers)))


def contrast(
    index: DatasetIndex,
    entities: Sequence[int],
    clues: Sequence[Clue] = (),
    shows_facet: Callable[[Facet], bool] = is_shown_facet,
) -> Contrast:
    """Facets that have one label make one row."""
    facets = index.features.facets
    sample = _Sample.of(index, entities)
    records = [_records(index, entity, shows_facet, sample) for entity in entities]
    used = {label for own in records for label in own} | {facets[clue.facet].label for clue in clues}
    askable = {facet.label for facet in facets if facet.askable}
    rows = {
        label: _row(label, [own.get(label, _Record()) for own in records], label in askable)
        for label in dict.fromkeys(facet.label for facet in facets if facet.label in used and shows_facet(facet))
    }
    for clue, judged in zip(clues, match_statuses(index.features, clues, np.array(entities)).T, strict=True):
        if row := rows.get(facets[clue.facet].label):
            row.said.append(name := clue_name(index, clue))
            for cell, status in zip(row.cells, judged, strict=True):
                cell.said.append((MatchStatus(status), name))
    found = Contrast([], [], [])
    # An identifier differs every time and helps nobody. Ties stay in the order of the facets' usefulness.
    for row in sorted(rows.values(), key=lambda row: (not row.is_askable, -round(row.telling, 2))):
        is_whole = all(cell.is_recorded for cell in row.cells)
        (found.differing if row.telling else found.shared if is_whole else found.partly_recorded).append(row)
    return found


def _records(
    index: DatasetIndex, entity: int, shows_facet: Callable[[Facet], bool], sample: _Sample
) -> dict[str, _Record]:
    features = index.features
    records: dict[str, _Record] = {}
    for facet, own in features.numbers_of(entity).items():
        if shows_facet(features.facets[facet]):
            record = records.setdefault(features.facets[facet].label, _Record())
            numbers = [number for number in own if number in sample.numbers]
            record.unread += len(own) - len(numbers)
            record.stated |= {text: text for text in features.numbers_written(facet, numbers)}
            record.held |= record.stated.keys()
            record.positions += [features.scale(facet).position_of(number) for number in numbers]
    held, are_stated = features.traits[entity], features.traits.values_of(entity)
    is_read = contains(sample.terms, features.value[held])
    for feature, is_stated in zip(held[is_read].tolist(), are_stated[is_read], strict=True):
        if shows_facet(about := features.facets[features.facet[feature]]) and is_shown_value(index, feature):
            record, term = records.setdefault(about.label, _Record()), int(features.value[feature])
            record.held.add(term)
            if is_stated:
                record.stated[term] = index.feature_name(feature)
    for facet, count in zip(*np.unique(features.facet[held[are_stated & ~is_read]], return_counts=True), strict=True):
        if shows_facet(about := features.facets[facet]) and about.label in records:
            records[about.label].unread += int(count)
    return {label: record for label, record in records.items() if record.stated}


def _row(label: str, records: list[_Record], is_askable: bool) -> ContrastRow:
    recorded = [record for record in records if record.stated]
    names = {value: name for record in recorded for value, name in record.stated.items()}
    counts = {value: sum(value in record.held for record in recorded) for value in names}
    order = list(names) if any(record.positions for record in recorded) else sorted(names, key=names.__getitem__)
    order.sort(key=counts.__getitem__)
    cells = [Cell(unread=record.unread) for record in records]
    for cell, record in zip(cells, records, strict=True):
        own = [value for value in order if value in record.stated]
        cell.distinct = [names[value] for value in own if counts[value] < len(recorded)]
        cell.shared = [names[value] for value in own if counts[value] == len(recorded)]
        if own and not cell.distinct and not record.positions:
            cell.lacking = [names[value] for value in order if value not in record.held]
    pairs = len(records) * (len(records) - 1) / 2
    return ContrastRow(label, cells, sum(_difference(*pair) for pair in combinations(recorded, 2)) / pairs, is_askable)


def _difference(one: _Record, other: _Record) -> float:
    stated = one.stated.keys() | other.stated.keys()
    unshared = len(stated - (one.held & other.held)) / len(stated)
    if not (unshared and one.positions and other.positions):
        return unshared
    gap = abs(float(np.median(one.positions) - np.median(other.positions)))
    return float(np.clip(gap / PLAINLY_APART, 0.01, 1))

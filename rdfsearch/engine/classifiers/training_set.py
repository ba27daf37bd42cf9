"""A network's synthetic training set: encoded descriptions by the hundred thousand.

Their only mistakes are facts about other entities. The descriptions in `simulation` have other kinds too, which makes
those a fair test of what is learned from these.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kxsite.engine.arrays import Rows
from rdfsearch.engine.classifiers.input_layout import OUTSIDE, InputLayout
from rdfsearch.engine.classifiers.simulation import CLUES, DENIAL_PROBABILITY, NUMBER_NOISE, popularity
from rdfsearch.engine.features.matrix import Features

DRAWS = 20  # facts that cross a visitor's mind; the first few that are new and on topic are said
TOPIC_PROBABILITIES = (0.3, 1.0)
MISTAKE_PROBABILITIES = (0.5, 0.3, 0.2)  # of none, one and two
ROWS_AT_ONCE = 20_000


@dataclass
class FactPool:
    """Everything that the inputs can say of the entities. A fact is a trait or a number."""

    layout: InputLayout
    by_entity: Rows  # entity → facts
    facet: np.ndarray
    column: np.ndarray  # OUTSIDE for a number
    position: np.ndarray  # of a number, on its facet's scale
    reach: np.ndarray  # from there to the other end of its span, or 0
    probabilities: np.ndarray  # that each entity is the one described

    @classmethod
    def of(cls, features: Features, layout: InputLayout) -> "FactPool":
        held, measured = features.traits.columns, features.numbers.columns
        trait_entities = features.traits.cell_rows()
        measures = features.numbers.cell_rows()
        kept = np.concatenate([layout.column[held] != OUTSIDE, layout.bins.sizes[measures] > 0])
        entity = np.concatenate([trait_entities, measured])[kept]
        by_entity = Rows.of(features.entity_count, entity, np.arange(len(entity)))
        weights = np.maximum(popularity(features), 1) * (by_entity.sizes > 0)
        return cls(
            layout,
            by_entity,
            facet=np.concatenate([features.facet[held], measures])[kept],
            column=np.concatenate([layout.column[held], np.full(len(measured), OUTSIDE)])[kept],
            position=np.concatenate([np.zeros(len(held)), features.positions])[kept],
            reach=np.concatenate([np.zeros(len(held)), _reaches(features)])[kept],
            probabilities=weights / max(weights.sum(), 1),
        )

    @property
    def entities(self) -> np.ndarray:
        """Those of which something can be said: a network's classes."""
        return np.flatnonzero(self.by_entity.sizes)

    def draw(self, entities: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """One fact for each of an array of entities."""
        rows = self.by_entity
        return rows.columns[rows.offsets[entities] + random.integers(rows.sizes[entities])]


def _reaches(features: Features) -> np.ndarray:
    reaches, offsets = np.zeros(len(features.positions)), features.numbers.offsets
    for facet in (at for at, about in enumerate(features.facets) if about.has_spans):
        positions = features.positions_of(facet)
        low, high = (features.nearest(facet, positions, end) for end in (-np.inf, np.inf))
        reaches[offsets[facet] : offsets[facet + 1]] = low + high - 2 * positions
    return reaches


def synthetic_rows(facts: FactPool, count: int, seed: int) -> tuple[sparse.csr_array, np.ndarray]:
    """Inputs, and the entity that each describes. Every entity with a fact is described at least once."""
    random = np.random.default_rng(seed)
    drawn = random.choice(len(facts.probabilities), max(count - len(facts.entities), 0), p=facts.probabilities)
    entities = random.permutation(np.concatenate([facts.entities, drawn]))
    parts = np.split(entities, range(ROWS_AT_ONCE, len(entities), ROWS_AT_ONCE))
    return sparse.vstack([_describe(facts, part, random) for part in parts], format="csr"), entities


def _describe(facts: FactPool, entities: np.ndarray, random: np.random.Generator) -> sparse.csr_array:
    count = len(entities)
    true_rows, true_facts = _true_facts(facts, entities, random)
    mistakes = random.choice(len(MISTAKE_PROBABILITIES), count, p=MISTAKE_PROBABILITIES)
    false_rows = np.repeat(np.arange(count), np.minimum(mistakes, np.bincount(true_rows) // 2))
    rows = np.concatenate([true_rows, false_rows])
    said = np.concatenate([true_facts, _of_others(facts, len(false_rows), random)])
    return (_stated(facts, count, rows, said, random) - _denied(facts, entities, random)).astype(np.float32)


def _true_facts(facts: FactPool, entities: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a row and a fact, with at least one for each row."""
    each = len(entities), 1
    drawn = facts.draw(np.repeat(entities[:, None], DRAWS, axis=1), random)
    noticed = random.random(drawn.shape) < random.uniform(*TOPIC_PROBABILITIES, each)
    noticed[:, 0] = True
    on_topic = np.take_along_axis(noticed, _first_places(facts.facet[drawn]), axis=1)
    said = on_topic & (_first_places(drawn) == np.arange(DRAWS))
    said &= said.cumsum(axis=1) <= random.integers(*CLUES, each)
    return np.nonzero(said)[0], drawn[said]


def _first_places(values: np.ndarray) -> np.ndarray:
    """For each cell, where in its row that value first comes."""
    return (values[:, :, None] == values[:, None, :]).argmax(axis=2)


def _of_others(facts: FactPool, count: int, random: np.random.Generator) -> np.ndarray:
    return random.integers(len(facts.facet), size=count)


def _stated(
    facts: FactPool, count: int, rows: np.ndarray, said: np.ndarray, random: np.random.Generator
) -> sparse.csr_array:
    is_trait = facts.column[said] != OUTSIDE
    cells = [(np.ones(is_trait.sum()), rows[is_trait], facts.column[said[is_trait]])]
    noise = random.uniform(*NUMBER_NOISE, count)[rows] * random.normal(size=len(rows))
    facets, positions = facts.facet[said], facts.position[said] + noise
    if (reach := facts.reach[said]).any():
        positions += reach * random.random(len(said))
    for facet in np.unique(facets[~is_trait]):
        here = ~is_trait & (facets == facet)
        columns, shares = facts.layout.binned(facet, positions[here])
        cells.append((shares.ravel(), rows[here].repeat(2), columns.ravel()))
    values, at_rows, at_columns = map(np.concatenate, zip(*cells, strict=True))
    return sparse.csr_array((values, (at_rows, at_columns)), (count, facts.layout.width)).minimum(1)


def _denied(facts: FactPool, entities: np.ndarray, random: np.random.Generator) -> sparse.csr_array:
    """Traits of others, which the entity lacks."""
    rows = np.flatnonzero(random.random(len(entities)) < DENIAL_PROBABILITY)
    columns = facts.column[_of_others(facts, len(rows), random)]
    which, cells = facts.by_entity.gather(entities[rows])
    kept = columns != OUTSIDE
    kept[which[facts.column[facts.by_entity.columns[cells]] == columns[which]]] = False
    return sparse.csr_array((np.ones(kept.sum()), (rows[kept], columns[kept])), (len(entities), facts.layout.width))

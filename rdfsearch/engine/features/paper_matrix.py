"""Paper 1's matrix: a row for each combination of an entity's values, each value an integer code."""

from bisect import bisect_right
from dataclasses import dataclass, replace

import numpy as np

from kxsite.engine.arrays import Rows, expand_ranges
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.graph import vocabulary

MISSING = 0  # the code of no value; a facet's values count from 1
MAX_ROWS = 5000  # for all entities together, though each keeps at least one row
MAX_COLUMNS = 200


@dataclass
class PaperMatrix:
    facets: np.ndarray  # of each column
    entities: np.ndarray  # of each row: its class
    codes: np.ndarray  # rows × columns

    def __len__(self) -> int:
        return len(self.entities)

    def take(self, rows: np.ndarray) -> "PaperMatrix":
        return replace(self, entities=self.entities[rows], codes=self.codes[rows])


def paper_facets(features: Features) -> list[int]:
    """What the data says of its entities, names and identifiers too, less their type. Labels are never facets."""
    stated = (at for at, f in enumerate(features.facets) if not f.is_inverse and f.paths[0] != [vocabulary.TYPE])
    return list(stated)[:MAX_COLUMNS]


def askable_facets(features: Features) -> list[int]:
    return [at for at, facet in enumerate(features.facets) if facet.askable][:MAX_COLUMNS]


def coded_values(features: Features, facet: int) -> np.ndarray:
    """What the codes 1, 2, ... stand for: a numeric facet's numbers in order, or else terms."""
    if features.facets[facet].scale:
        return np.unique(features.numbers.values_of(facet))
    span = features.of_facet(facet)
    return features.value[span.start : span.stop]


def combinations(
    features: Features, facets: list[int], entities: np.ndarray, seed: int, cap: int = MAX_ROWS
) -> PaperMatrix:
    """Rows for sorted entities. One with more than its share of the cap gets a sample that uses its values evenly."""
    random = np.random.default_rng(seed)
    columns = [_codes(features, facet, entities) for facet in facets]
    products = np.ones(len(entities), np.int64)
    for column in columns:
        products = np.minimum(products * column.sizes, cap + 1)
    # The most rows that any one entity may have, if all together are to stay within the cap.
    share = max(1, bisect_right(range(1, cap + 1), cap, key=lambda most: np.minimum(products, most).sum()))
    owner, ordinal = expand_ranges(np.zeros_like(products), np.minimum(products, share))
    sampled = np.flatnonzero(products[owner] > share)
    codes = np.empty((len(owner), len(columns)), np.int32)
    for at, column in enumerate(columns):
        ordinal[sampled] = _shuffled_runs(len(sampled) // share, share, random)
        # A row's number, read in mixed radix, picks one value from each column.
        ordinal, digit = np.divmod(ordinal, column.sizes[owner])
        codes[:, at] = column.columns[column.offsets[owner] + digit]
    # A sample may repeat a row, and a split would then test on what it trained on.
    _, first = np.unique(_as_records(np.column_stack([owner.astype(np.int32), codes])), return_index=True)
    return PaperMatrix(np.array(facets, np.int32), entities[owner], codes).take(np.sort(first))


def balanced(table: PaperMatrix, seed: int) -> PaperMatrix:
    """The same number of rows for every entity: the mean. One with fewer repeats its rows, one with more drops some."""
    order = np.lexsort((np.random.default_rng(seed).random(len(table)), table.entities))
    _, starts, counts = np.unique(table.entities[order], return_index=True, return_counts=True)
    each = np.arange(round(len(table) / max(len(counts), 1)))
    return table.take(order[(starts[:, None] + each % counts[:, None]).ravel()])


@dataclass
class Normaliser:
    """Gives each column the mean 0 and deviation 1 over the rows that it was fitted to."""

    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def of(cls, codes: np.ndarray) -> "Normaliser":
        deviation = codes.std(axis=0)
        return cls(codes.mean(axis=0), np.where(deviation > 0, deviation, 1))

    def __call__(self, codes: np.ndarray) -> np.ndarray:
        return (codes - self.mean) / self.deviation


def _codes(features: Features, facet: int, entities: np.ndarray) -> Rows:
    """Each of the entities' codes for a facet: those of its stated values, or else MISSING."""
    if features.facets[facet].scale:
        with_value = features.numbers[facet]
        codes = 1 + np.searchsorted(coded_values(features, facet), features.numbers.values_of(facet))
    else:
        known = np.intersect1d(features.known[facet], entities, assume_unique=True)
        which, cells = features.traits.gather(known)
        held, span = features.traits.columns[cells], features.of_facet(facet)
        stated = features.traits.values[cells] & (held >= span.start) & (held < span.stop)
        with_value, codes = known[which[stated]], 1 + held[stated] - span.start
    wanted = np.isin(with_value, entities)
    owners = np.searchsorted(entities, with_value[wanted])
    lacking = np.setdiff1d(np.arange(len(entities)), owners)
    codes = np.concatenate([codes[wanted], np.full(len(lacking), MISSING)])
    return Rows.of(len(entities), np.concatenate([owners, lacking]), codes)


def _shuffled_runs(count: int, length: int, random: np.random.Generator) -> np.ndarray:
    """Runs of consecutive numbers, each in random order. Their remainders by any size are evenly spread."""
    runs = np.arange(length) + random.integers(1 << 31, size=(count, 1))
    return random.permuted(runs, axis=1).ravel()


def _as_records(rows: np.ndarray) -> np.ndarray:
    """Each row as one value, which sorts far faster than `np.unique(axis=0)` does."""
    return np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel()

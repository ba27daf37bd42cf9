"""Record linkage between two versions of a table: which columns, and which rows, are the same ones."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from kxsite.engine.arrays import contains, distinct, expand_ranges, pack, unpack
from kxsite.engine.text.words import folded
from rdfsearch.engine.parsers.tables import headings
from rdfsearch.engine.parsers.tables.memory import EMPTY, FIRST_CELL, IS_PRESENT, KEY, NAME

SAME_CELLS = 0.8  # the agreement that makes two columns one, whatever their headings
SAME_HEADING = 0.9  # the similarity of headings that makes two columns one, whatever their cells
SAME_BOTH = 1.1  # the sum of the two that does
MAX_COLUMN_PAIRS = 40_000  # with more, a column is compared only with the one that stood in its place
SAMPLED_ROWS = 2000

SAME_ROW = 0.5  # the similarity of cells that makes two rows one, whatever their names
CLEAR_LEAD = 0.1  # over the next most similar row
TELLING = 2  # cells that only one row had, which outweigh a name
RARE = 8  # rows that may share a cell for it to propose them as a match
CANDIDATES = 3  # for each row


class _Similar(NamedTuple):
    score: float
    new: int
    old: int
    rare_cells: int  # that the two share, and that no other old row has


class Pairs:
    """A one-to-one matching of new things to old ones, by position."""

    def __init__(self) -> None:
        self.old_of: dict[int, int] = {}
        self.taken: set[int] = set()

    def add(self, new: int, old: int) -> None:
        if new not in self.old_of and old not in self.taken:
            self.old_of[new] = old
            self.taken.add(old)

    def add_equal(self, new: Sequence[Hashable], old: Sequence[Hashable]) -> None:
        """Of those that are still free, pair the ones that alone have a key. A false key pairs nothing."""
        news, olds = _by_key(new, self.old_of.keys()), _by_key(old, self.taken)
        for key, at in news.items():
            if at is not None and (partner := olds.get(key)) is not None:
                self.add(at, partner)

    def add_best(self, scored: Iterable[tuple[float, int, int] | _Similar], lead: float = 0.0) -> None:
        """Greedily, from (score, new, old). With a `lead`, only a pair that no rival comes that close to."""
        free = sorted((pair[:3] for pair in scored if self.is_free(pair[1], pair[2])), key=lambda pair: -pair[0])
        scores: dict[tuple[str, int], list[float]] = defaultdict(list)
        for score, new, old in free:
            scores["new", new].append(score)
            scores["old", old].append(score)
        for score, new, old in free:
            rivals = scores["new", new][1:2] + scores["old", old][1:2]
            if not lead or all(score >= rival + lead for rival in rivals):
                self.add(new, old)

    def is_free(self, new: int, old: int) -> bool:
        return new not in self.old_of and old not in self.taken


def heading_key(heading: str) -> str:
    """Equal for two spellings of a heading, with any unit or none."""
    return folded(headings.measured(heading).label)


def overlap(values: np.ndarray, others: np.ndarray) -> float:
    """The share of some distinct hashes that are among others, which are sorted."""
    return float(contains(others, values).mean()) if len(values) else 0.0


def values_in(cells: np.ndarray) -> np.ndarray:
    return distinct(cells[cells != EMPTY])


def match_columns(new: list[str], new_cells: np.ndarray, old: list[str], old_cells: np.ndarray) -> dict[int, int]:
    """By heading, then by heading apart from spelling and unit, and then by cells and a similar heading."""
    pairs = Pairs()
    pairs.add_equal(list(map(str.casefold, new)), list(map(str.casefold, old)))
    if len(pairs.taken) == min(len(new), len(old)):
        return pairs.old_of
    new, old = list(map(heading_key, new)), list(map(heading_key, old))
    pairs.add_equal(new, old)
    news = [at for at in range(len(new)) if at not in pairs.old_of]
    olds = [at for at in range(len(old)) if at not in pairs.taken]
    if len(news) * len(olds) > MAX_COLUMN_PAIRS:
        compared = list(zip(news, olds, strict=False))
    else:
        compared = [(one, other) for one in news for other in olds]
    new_rows, old_rows = _aligned(new_cells, old_cells) if compared else (new_cells, old_cells)
    scored = []
    for one, other in compared:
        cells = _agreement(new_rows[:, one], old_rows[:, other])
        heading = SequenceMatcher(None, new[one][:100], old[other][:100]).ratio()
        if cells >= SAME_CELLS or heading >= SAME_HEADING or cells + heading >= SAME_BOTH:
            scored.append((cells + heading, one, other))
    pairs.add_best(scored)
    return pairs.old_of


def match_rows(new: np.ndarray, new_terms: list[str], old: np.ndarray, old_terms: list[str]) -> dict[int, int]:
    """By identifier, by name, and then by the similarity of the other cells.

    The rows are laid out as in `KnownTable.rows`, with the cells of the columns that both versions have, less names.
    """
    pairs = Pairs()
    pairs.add_equal(_fingerprints(new).tolist(), _fingerprints(old).tolist())  # which differ for an absent row
    if len(pairs.taken) == len(new):
        return pairs.old_of
    pairs.add_equal(new[:, KEY].tolist(), old[:, KEY].tolist())
    similar = _similar_rows(new, old, pairs)
    homonyms = [pair for pair in similar if new[pair.new, NAME] == old[pair.old, NAME]]
    # Two identifiers are two things, however alike they are.
    renamed = [p for p in similar if p.score >= SAME_ROW and not (new[p.new, KEY] and old[p.old, KEY])]
    pairs.add_best([pair for pair in homonyms if pair.score >= SAME_ROW], lead=1e-9)
    # A name may have passed to another row. Then the two have nothing else in common, and the cells say which is which.
    kin = [pair for pair in homonyms if pair.rare_cells]
    named_new, named_old = {pair.new for pair in kin}, {pair.old for pair in kin}
    telling = [p for p in renamed if p.rare_cells >= TELLING and p.new not in named_new and p.old not in named_old]
    _add_renamed(pairs, telling, old)
    pairs.add_equal(new[:, NAME].tolist(), old[:, NAME].tolist())
    pairs.add_best(homonyms, lead=1e-9)
    pairs.add_equal(new[:, NAME].tolist(), (old[:, NAME] * old[:, IS_PRESENT]).tolist())
    pairs.add_equal(new_terms, old_terms)
    _add_renamed(pairs, renamed, old)
    return pairs.old_of


def _add_renamed(pairs: Pairs, similar: list[_Similar], old: np.ndarray) -> None:
    """The rows of the last version come before those that had left the table."""
    pairs.add_best([pair for pair in similar if old[pair.old, IS_PRESENT]], CLEAR_LEAD)
    pairs.add_best(similar, CLEAR_LEAD)


def _by_key(keys: Sequence[Hashable], used: Iterable[int]) -> dict[Hashable, int | None]:
    """key → its position, or None if it has several."""
    found: dict[Hashable, int | None] = {}
    for at in set(range(len(keys))).difference(used):
        if key := keys[at]:
            found[key] = None if key in found else at
    return found


def _aligned(new: np.ndarray, old: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Some rows of each version, paired by the cells that each version has only once, in whichever column."""
    (new_values, new_rows), (old_values, old_rows) = _singular_cells(new), _singular_cells(old)
    _, in_new, in_old = np.intersect1d(new_values, old_values, assume_unique=True, return_indices=True)
    votes = Counter(zip(new_rows[in_new].tolist(), old_rows[in_old].tolist(), strict=True))
    pairs = Pairs()
    for (one, other), _ in votes.most_common(SAMPLED_ROWS):
        pairs.add(one, other)
    return new[list(pairs.old_of)], old[list(pairs.old_of.values())]


def _singular_cells(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, first, counts = np.unique(cells, return_index=True, return_counts=True)
    is_singular = (counts == 1) & (values != EMPTY)
    return values[is_singular], first[is_singular] // max(cells.shape[1], 1)


def _agreement(new: np.ndarray, old: np.ndarray) -> float:
    """The share of aligned cells that are equal. Two columns of one value agree by chance, so that counts for half."""
    is_filled = (new != EMPTY) | (old != EMPTY)
    share = float((new == old)[is_filled].mean()) if is_filled.any() else 0.0
    return share if len(distinct(new)) > 1 else share / 2


def _fingerprints(rows: np.ndarray) -> np.ndarray:
    """A hash of each row, which is EMPTY for an empty one."""
    multipliers = np.random.default_rng(0).integers(2**62, size=rows.shape[1], dtype=np.uint64) * 2 + 1
    return (rows.astype(np.uint64) @ multipliers >> np.uint64(1)).astype(np.int64)


def _similar_rows(new: np.ndarray, old: np.ndarray, pairs: Pairs) -> list[_Similar]:
    """The free rows that share a rare cell, a rare name or all of their cells."""
    news = np.setdiff1d(np.arange(len(new)), list(pairs.old_of))
    olds = np.setdiff1d(np.arange(len(old)), list(pairs.taken))
    if not (len(news) and len(olds)):
        return []
    one, other = _candidates(*(np.c_[rows, _fingerprints(rows[:, FIRST_CELL:])] for rows in (new[news], old[olds])))
    one, other = news[one], olds[other]
    shared, total, rare = np.zeros(len(one)), np.full(len(one), 1e-9), np.zeros(len(one), int)
    for column in range(FIRST_CELL, new.shape[1]):  # weighted Jaccard, with inverse document frequencies
        ordered, a, b = np.sort(old[:, column]), new[one, column], old[other, column]
        counts = [_counts(ordered, cells).clip(1) for cells in (a, b)]
        weights = [np.log1p(len(old) / count) * (cells != EMPTY) for cells, count in zip((a, b), counts, strict=True)]
        shared += weights[0] * (a == b)
        total += np.maximum(*weights)
        rare += (a == b) & (a != EMPTY) & (counts[0] == 1)
    return list(map(_Similar, (shared / total).tolist(), one.tolist(), other.tolist(), rare.tolist()))


def _counts(ordered: np.ndarray, values: np.ndarray) -> np.ndarray:
    return ordered.searchsorted(values, "right") - ordered.searchsorted(values)


def _candidates(new: np.ndarray, old: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Blocking: for each new row, the old ones that share the most rare cells with it."""
    proposed = []
    for column in [NAME, *range(FIRST_CELL, new.shape[1])]:
        order = np.argsort(old[:, column])
        ordered, cells = old[order, column], new[:, column]
        counts, starts = _counts(ordered, cells), ordered.searchsorted(cells)
        one, at = expand_ranges(starts, starts + counts * ((counts <= RARE) & (cells != EMPTY)))
        proposed.append(pack(one, order[at]))
    packed, votes = np.unique(np.concatenate(proposed), return_counts=True)
    one, other = unpack(packed)
    order = np.lexsort((-votes, one))
    one, other = one[order], other[order]
    is_kept = (np.arange(len(one)) - one.searchsorted(one) < CANDIDATES) | (new[one, NAME] == old[other, NAME])
    return one[is_kept], other[is_kept]

"""Which earlier cluster each newly found one continues, so that what a curator did to it stays true."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

NONE = -1


@dataclass(frozen=True)
class Previous:
    """The clusters as they stand, by the ids of items and of clusters."""

    clusters: Mapping[int, int] = field(default_factory=dict)  # item → cluster, for each item that is in one
    pinned: Collection[int] = frozenset()  # items that stay where they are, in a cluster or in none
    named: Collection[int] = frozenset()  # clusters that must not vanish
    merged: Collection[int] = frozenset()  # clusters that others were merged into, which must not fall apart again
    cores: Mapping[int, int] = field(default_factory=dict)  # item → the cluster that was named or merged with it in

    def labels(self, items: Sequence[int]) -> np.ndarray:
        return np.array([self.clusters.get(item, NONE) for item in items], np.int64)

    def meant(self, items: Sequence[int]) -> np.ndarray:
        """Like `labels`, with each named or merged cluster as its curator left it, whoever came or went since."""
        cores = {item: self.cores[item] for item in items if item in self.cores and item not in self.pinned}
        curated = set(cores.values())
        others = {item: home for item, home in self.clusters.items() if home not in curated or item in self.pinned}
        return Previous(others | cores).labels(items)

    @cached_property
    def unused(self) -> int:
        """The first label that is no earlier cluster's id."""
        return max([*self.clusters.values(), *self.cores.values()], default=0) + 1


def continued(items: Sequence[int], found: np.ndarray, previous: Previous) -> np.ndarray:
    """Relabel found clusters with the ids of earlier ones, or else from `previous.unused` up, and apply the pins."""
    before = previous.meant(items)
    earlier_ids = _earlier_ids(found, before, set(previous.merged))
    labels = np.array([earlier_ids.get(label, label + previous.unused) for label in found.tolist()], np.int64)
    labels[found == NONE] = NONE
    held_together = set(previous.merged) | set(previous.named).difference(earlier_ids.values())
    stays = np.isin(before, list(held_together)) | np.isin(items, list(previous.pinned))
    return np.where(stays, before, labels)


def _earlier_ids(found: np.ndarray, before: np.ndarray, merged: set[int]) -> dict[int, int]:
    """A greedy matching of found clusters to earlier ones, those that share the most members first."""
    both = (found != NONE) & (before != NONE)
    shared = Counter(zip(found[both].tolist(), before[both].tolist(), strict=True))
    clustered_before = Counter(found[both].tolist())
    earlier_ids: dict[int, int] = {}
    taken = set()
    for (new, old), count in shared.most_common():
        is_part_of_merge = old in merged and 2 * count > clustered_before[new]
        if new not in earlier_ids and (old not in taken or is_part_of_merge):
            earlier_ids[new] = old
            taken.add(old)
    return earlier_ids

"""The little that every page needs to know of every shown item: its kind and its cluster."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from mediaretrieval.engine.splice import Splice

NO_CLUSTER = -1


@dataclass(frozen=True)
class Placements:
    ids: np.ndarray  # ascending
    clusters: np.ndarray
    is_page: np.ndarray
    redacted_in: np.ndarray  # the revision in which an item last lost some of its text, or 0

    @classmethod
    def of(cls, rows: Iterable[tuple[int, int | None, bool, int | None]]) -> "Placements":
        filled = [(pk, cluster or NO_CLUSTER, is_page, redacted or 0) for pk, cluster, is_page, redacted in rows]
        table = np.array(filled, np.int64).reshape(-1, 4)
        ids, clusters, is_page, redacted_in = table[np.argsort(table[:, 0])].T.copy()
        return cls(ids, clusters, is_page.astype(bool), redacted_in)

    def spliced(self, new: "Placements", changed: Collection[int]) -> "Placements":
        splice = Splice.by_id(self.ids, new.ids, changed)
        return Placements(*(splice.array(getattr(self, part.name), getattr(new, part.name)) for part in fields(self)))

    @cached_property
    def cluster_sizes(self) -> list[tuple[int, int]]:
        """The id and size of each cluster, the largest first."""
        ids, sizes = np.unique(self.clusters[self.clusters != NO_CLUSTER], return_counts=True)
        order = np.argsort(-sizes, kind="stable")
        return list(zip(ids[order].tolist(), sizes[order].tolist(), strict=True))

    def in_build(self, ids: np.ndarray, revision: int) -> tuple[np.ndarray, np.ndarray]:
        """Whether each item of a build may be shown as that has it, and the cluster that it is in now."""
        rows = self.ids.searchsorted(ids)
        # A row past the end stands for the ids that are higher than any here.
        visible = (np.append(self.ids, -1)[rows] == ids) & (np.append(self.redacted_in, 0)[rows] <= revision)
        return visible, np.where(visible, np.append(self.clusters, NO_CLUSTER)[rows], NO_CLUSTER)

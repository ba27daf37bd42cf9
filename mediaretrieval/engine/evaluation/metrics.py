"""How good one list of results is, and how good a clustering."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Quality(NamedTuple):
    precision: float
    recall: float
    accuracy: float  # the share of the whole library that was rightly returned or rightly left out
    reciprocal_rank: float


def quality(returned: Sequence[int], relevant: set[int], library_size: int) -> Quality:
    """An empty list has a precision of zero, or saying nothing would be the best strategy."""
    ranks = [rank for rank, item in enumerate(returned, 1) if item in relevant]
    mistakes = len(returned) + len(relevant) - 2 * len(ranks)
    return Quality(
        precision=len(ranks) / len(returned) if returned else 0.0,
        recall=len(ranks) / len(relevant),
        accuracy=1 - mistakes / library_size,
        reciprocal_rank=1 / ranks[0] if ranks else 0.0,
    )


def adjusted_rand_index(clusters: Mapping[int, int], categories: Mapping[str, set[int]]) -> float:
    """The adjusted Rand index of clusters against categories. An item in no cluster is a cluster of one."""
    from sklearn.metrics import adjusted_rand_score  # a second to import

    pairs = [(name, str(clusters.get(item, f"only {item}"))) for name, items in categories.items() for item in items]
    return float(adjusted_rand_score(*zip(*pairs, strict=True)))

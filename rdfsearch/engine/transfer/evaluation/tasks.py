"""The two tasks, each divided into ten folds."""

from dataclasses import dataclass

import numpy as np

from rdfsearch.engine.transfer.pairs import Pair, by_query, by_query_and_entity, folds
from rdfsearch.engine.transfer.sampling import sample_pairs
from rdfsearch.engine.transfer.statements import Graphs

FOLDS = 10
SEED = 2  # pre-training and fine-tuning draw with others
MAX_ENTITIES = 12_000  # among which neighbours are sought


@dataclass
class Task:
    name: str
    pairs: list[Pair]
    folds: np.ndarray

    @property
    def labels(self) -> np.ndarray:
        return np.array([pair.relevant for pair in self.pairs])


def tasks_of(graphs: Graphs, judged: list[Pair], max_sampled: int, max_judged: int) -> list[Task]:
    """Those that the data has enough pairs for. The same arguments give the same tasks in every process."""
    return [task for task in (_sampled(graphs, max_sampled), _judged(judged, max_judged)) if task]


def _sampled(graphs: Graphs, count: int) -> Task | None:
    """Half of the entities are spared, so that a dataset which is its own source has some to pre-train on."""
    entities = graphs.some(min(MAX_ENTITIES, graphs.index.features.entity_count // 2), SEED)
    pairs = sample_pairs(graphs, entities, count, SEED)
    return _divided("sampled", pairs, by_query_and_entity(pairs)) if pairs else None


def _judged(judged: list[Pair], count: int) -> Task | None:
    if not judged:
        return None
    ordered = sorted(judged, key=lambda pair: (pair.query, pair.entity, pair.relevant))
    pairs = [ordered[at] for at in np.random.default_rng(SEED).permutation(len(ordered))[:count]]
    return _divided("judged", pairs, by_query(pairs))


def _divided(name: str, pairs: list[Pair], groups: np.ndarray) -> Task | None:
    """None unless every fold has pairs to test, and both hits and misses to train on."""
    task = Task(name, pairs, folds(groups, FOLDS))
    labels = task.labels
    is_usable = all((task.folds == fold).any() and len(set(labels[task.folds != fold])) == 2 for fold in range(FOLDS))
    return task if is_usable else None

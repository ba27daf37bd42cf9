"""Cluster and search a library by one method, and measure what that achieves and costs."""

import multiprocessing
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from time import process_time

import numpy as np
import psutil

from kxsite.engine import encoders
from kxsite.engine.text import wordnet
from mediaretrieval.engine.clustering import Items, Previous, cluster
from mediaretrieval.engine.evaluation.metrics import Quality, quality
from mediaretrieval.engine.placements import NO_CLUSTER
from mediaretrieval.engine.ranking import Document, LibraryIndex, search


@dataclass(frozen=True)
class RetrievalTrial:
    method: str
    threshold: float
    documents: list[Document]
    sentences: np.ndarray | None = None
    pictures: np.ndarray | None = None
    passages: np.ndarray | None = None

    @property
    def vectors(self) -> tuple[np.ndarray | None, np.ndarray | None, np.ndarray | None]:
        return self.sentences, self.pictures, self.passages


@dataclass(frozen=True)
class Outcome:
    quality: Quality  # the mean over the queries
    homes: dict[int, int]  # each item's cluster
    clustering_seconds: float  # of CPU, as the paper counts time
    query_seconds: float
    memory: int  # the bytes that the process held when it had clustered or had searched, whichever is more


def run_alone(trial: RetrievalTrial, relevant: Mapping[str, set[int]], top: int) -> Outcome:
    """In a new process, so that no method is charged for the memory of another's models."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(run, trial, relevant, top).result()


def run(trial: RetrievalTrial, relevant: Mapping[str, set[int]], top: int) -> Outcome:
    index = LibraryIndex.of(trial.documents, *trial.vectors)
    started = process_time()
    assignments = _assignments(trial)
    clustering_seconds, memory = process_time() - started, psutil.Process().memory_info().rss
    clusters = np.array([assignments.get(document.id, NO_CLUSTER) for document in trial.documents])
    models = None if all(vectors is None for vectors in trial.vectors) else encoders.downloaded()

    def answer(query: str) -> list[int]:
        results = search(index, query, clusters=clusters, method=trial.method, limit=top, encoders=models)
        return [hit.id for hit in results.hits]

    answer("first search")  # which loads the models
    started = process_time()
    qualities = [quality(answer(query), items, len(index)) for query, items in relevant.items()]
    query_seconds = (process_time() - started) / len(relevant)
    memory = max(memory, psutil.Process().memory_info().rss)
    return Outcome(
        Quality(*np.mean(qualities, axis=0).tolist()), assignments, clustering_seconds, query_seconds, memory
    )


def _assignments(trial: RetrievalTrial) -> dict[int, int]:
    if trial.method == "keywords":
        return {}
    items = Items.of(wordnet.load(), trial.documents, *trial.vectors)
    groups = cluster(items, trial.method, trial.threshold, Previous())
    return {member: number for number, group in enumerate(groups) for member in group.members}

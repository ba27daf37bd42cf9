"""CPU time to index a large library and to search it by words, without pretrained models.

Usage: python benchmarks/library_search_speed.py FILE, a gzipped CSV with `description` and `tags` (split on ";").
"""

import csv
import gzip
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from mediaretrieval.engine.ranking import METHODS, Document, LibraryIndex, search, suggest_tags

QUERIES = 50  # of each kind
CLUSTERS = 500


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def queries(documents: list[Document]) -> dict[str, list[str]]:
    sample = random.Random(0).sample([entry for entry in documents if len(entry.tags) > 1], QUERIES)
    return {
        "a tag": [entry.tags[0] for entry in sample],
        "a description": [entry.description for entry in sample],
        "phrase and negation": [f'"{entry.tags[0]}" without {entry.tags[1]}' for entry in sample],
    }


def main(path: Path) -> None:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = enumerate(csv.DictReader(file))
        documents = [Document(number, row["description"], row["tags"].split(";")) for number, row in rows]
    start = time.process_time()
    index = LibraryIndex.of(documents)
    print(f"{len(documents)} items indexed in {time.process_time() - start:.1f} s")
    print(f"tags suggested in {seconds(partial(suggest_tags, index)):.1f} s")
    clusters = np.random.default_rng(0).integers(CLUSTERS, size=len(documents))
    for method in METHODS:
        for kind, texts in queries(documents).items():
            times = [seconds(partial(search, index, text, clusters=clusters, method=method)) for text in texts]
            median, high = np.percentile(times, [50, 95]) * 1000
            print(f"{method:10}{kind:20} median {median:4.0f} ms, 95th percentile {high:4.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

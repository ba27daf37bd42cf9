"""Graded nDCG@10 of the live search with and without what it learnt, on queries whose judgments it was never given.

Usage: python benchmarks/reranking.py SLUG QUERIES JUDGMENTS, two CSVs with `id`, `text` and `query`, `item`, `grade`.
The dataset must have no judgments. It is given those of two queries in three, and keeps them.
"""

import csv
import math
import os
import sys
import time
from collections import defaultdict
from copy import copy
from pathlib import Path
from statistics import fmean, median, stdev

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kxsite.settings")
django.setup()

from rdfsearch import jobs  # noqa: E402
from rdfsearch.management.base import imported, see_through, tuning_outcome  # noqa: E402
from rdfsearch.models import Dataset  # noqa: E402
from rdfsearch.services import judgments  # noqa: E402
from rdfsearch.services.search import search_dataset  # noqa: E402

DEPTH = 10
Grades = dict[str, int]  # by IRI


def rows(path: str) -> list[dict[str, str]]:
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def gain(grades: list[int]) -> float:
    return sum(grade / math.log2(place) for place, grade in enumerate(grades[:DEPTH], 2))


def teach(dataset: Dataset, queries: list[tuple[str, Grades]]) -> None:
    given = [(text, iri, grade > 0) for text, grades in queries for iri, grade in grades.items()]
    judgments.accept(
        dataset, [judgments.judgment_of(dataset, text, iri, iri, is_right) for text, iri, is_right in given]
    )
    started = time.process_time()
    see_through(jobs.FINE_TUNE.enqueue(dataset))
    print(f"Learnt from {len(given):,} judgments in {time.process_time() - started:.0f} s of CPU.")
    print("Its own cross-validation, ungraded:", tuning_outcome(dataset))


def score(slug: str, queries: list[tuple[str, Grades]]) -> None:
    dataset, index = imported(slug)
    scores = []
    untaught = copy(dataset)
    untaught.lessons = untaught.reranker = ""
    for name, searched in (("Before learning", untaught), ("Live", dataset)):
        ndcgs, seconds = [], []
        for text, grades in queries:
            started = time.process_time()
            found = search_dataset(searched, index, [], text, DEPTH).entities.tolist()
            seconds.append(time.process_time() - started)
            best = gain(sorted(grades.values(), reverse=True))
            ndcgs.append(gain([grades.get(index.entity_iri(entity), 0) for entity in found]) / best)
        print(f"{name}: nDCG@10 {fmean(ndcgs):.4f}, median {1000 * median(seconds):.1f} ms of CPU")
        scores.append(ndcgs)
    gains = [after - before for before, after in zip(*scores, strict=True)]
    print(f"Gain on {len(gains)} queries: {fmean(gains):+.4f} ± {stdev(gains) / math.sqrt(len(gains)):.4f} (one s.e.)")


def main(slug: str, queries_path: str, judgments_path: str) -> None:
    dataset, _ = imported(slug)
    if dataset.judgments.exists():
        sys.exit("The dataset already has judgments, which may be of the queries to test.")
    grades: dict[str, Grades] = defaultdict(dict)
    for row in rows(judgments_path):
        grades[row["query"]][row["item"]] = int(row["grade"])
    queries = [(row["text"], grades[row["id"]]) for row in rows(queries_path) if any(grades[row["id"]].values())]
    teach(dataset, [query for at, query in enumerate(queries) if at % 3])
    score(slug, queries[::3])


if __name__ == "__main__":
    main(*sys.argv[1:])

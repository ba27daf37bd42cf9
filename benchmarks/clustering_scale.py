"""Times the clustering of many annotations with WordNet alone, from their text to named clusters.

    python benchmarks/clustering_scale.py ANNOTATIONS.csv.gz [--count 50000] [--method default]

The file has the columns `description` and `tags`, as an export of the Tate collection has.
"""

import csv
import gzip
import resource
import time
from argparse import ArgumentParser
from itertools import islice
from pathlib import Path

from kxsite.engine.text import wordnet
from mediaretrieval.engine.clustering import Items, Previous, cluster, join
from mediaretrieval.engine.ranking import Document

NEWCOMERS = 100


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("annotations", type=Path)
    parser.add_argument("--count", type=int, default=50_000)
    parser.add_argument("--method", choices=["default", "published"], default="default")
    options = parser.parse_args()
    with gzip.open(options.annotations, "rt", encoding="utf-8", newline="") as file:
        rows = enumerate(islice(csv.DictReader(file), options.count + NEWCOMERS))
        documents = [Document(number, row["description"], row["tags"].split(";")) for number, row in rows]
    english, first = wordnet.load(), documents[: options.count]

    started = time.process_time()
    groups = cluster(Items.of(english, first), options.method, 0.5, Previous())
    homes = {member: number for number, group in enumerate(groups, 1) for member in group.members}
    print(f"{len(first):,} items: {time.process_time() - started:.1f} s of CPU")
    print(f"{len(groups):,} clusters, {len(first) - len(homes):,} items in none")
    print("largest:", ", ".join(f"{group.name} ({len(group.members):,})" for group in groups[:12]))

    started = time.process_time()
    loose = [entry.id for entry in documents if entry.id not in homes]
    join(Items.of(english, documents), options.method, 0.5, Previous(homes), loose)
    print(f"joining {len(documents) - len(first)} more: {time.process_time() - started:.1f} s of CPU")

    started = time.process_time()
    cluster(Items.of(english, first), options.method, 0.5, Previous(homes))
    print(f"clustering again, keeping the clusters' ids: {time.process_time() - started:.1f} s of CPU")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MiB")


if __name__ == "__main__":
    main()

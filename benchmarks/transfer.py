"""Paper 2's evaluation on DBpedia: python benchmarks/transfer.py FOLDER OUT

FOLDER holds sample.nt.gz to pre-train on, entities.nt.gz to test on, and DBpedia-Entity's queries.csv (id, text) and
judgments.csv (query, item, grade). The tables are printed, and the two plots are written to OUT.
"""

import argparse
import csv
import gzip
import time
from pathlib import Path

from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from rdfsearch.engine.transfer.evaluation import plots, tables, trials
from rdfsearch.engine.transfer.evaluation.report import TransferReport
from rdfsearch.engine.transfer.pairs import Pair


def index_of(path: Path) -> DatasetIndex:
    return DatasetIndex.of(Graph.of([read(path.stem, gzip.decompress(path.read_bytes()), DEFAULT_BASE)]))


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def judged_pairs(folder: Path, index: DatasetIndex) -> list[Pair]:
    texts = {row["id"]: row["text"] for row in rows_of(folder / "queries.csv")}
    entities = {index.entity_iri(entity): entity for entity in range(index.features.entity_count)}
    rows = [row for row in rows_of(folder / "judgments.csv") if row["item"] in entities]
    return [Pair(texts[row["query"]], entities[row["item"]], int(row["grade"]) > 0) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    source, index = (index_of(arguments.folder / f"{name}.nt.gz") for name in ("sample", "entities"))
    judged = judged_pairs(arguments.folder, index)
    report = TransferReport.of([trials.run(source, index, judged, trial) for trial in trials.plan()])
    print(tables.text(report))
    arguments.out.mkdir(parents=True, exist_ok=True)
    (arguments.out / "transfer-folds.svg").write_text(plots.f1_by_fold(report), encoding="utf-8")
    (arguments.out / "transfer-embeddings.svg").write_text(plots.embeddings(report), encoding="utf-8")
    print(f"\n{time.process_time():.0f} CPU seconds.")


if __name__ == "__main__":
    main()

"""How often KX finds a thing from a real person's sentence about it, beside BM25. Prints a Markdown table.

Usage: python benchmarks/people.py TABLE.csv SENTENCES.csv
TABLE has a row for each thing, with its name first. SENTENCES has the columns `text` and `answer`, a name in TABLE.
KX is reached only by its commands and over HTTP, without pretrained models.
"""

import argparse
import csv
import tempfile
from pathlib import Path

import numpy as np
from scaling.product import Site
from wildlife import DEPTH, calibration_error, print_row, rank_measures, ranks_by_score

from kxsite.engine.text.bm25 import Field, KeywordIndex


def score_kx(table: Path, cases: list[dict[str, str]]) -> list[str]:
    ranks, probabilities = [], []
    with tempfile.TemporaryDirectory() as work:
        site = Site(Path(work))
        site.command("import_rdf", "things", table, "--public")
        with site.serving() as server:
            for case in cases:
                reply = server.visitor.post("/api/datasets/things/search", json={"text": case["text"]})
                results = reply.json()["results"]
                names = [result["label"] for result in results]
                rank = names.index(case["answer"]) + 1 if case["answer"] in names else DEPTH + 1
                ranks.append(range(rank, rank + 1))
                probabilities.append(results[0]["probability"] if results else 0.0)
    error = calibration_error(np.array(probabilities), np.array([1 in places for places in ranks]))
    return [*rank_measures(ranks), f"{error:.3f}"]


def score_bm25(table: Path, cases: list[dict[str, str]]) -> list[str]:
    """A thing's text is its cells, each after its heading."""
    with table.open(newline="", encoding="utf-8") as file:
        headings, *rows = csv.reader(file)
    texts = [" ".join(f"{heading} {cell}" for heading, cell in zip(headings, row, strict=True) if cell) for row in rows]
    index = KeywordIndex.of(len(rows), texts, [Field(np.arange(len(rows)), np.arange(len(rows)), 1.0)])
    scores = (dict(zip((row[0] for row in rows), index.scores(case["text"]), strict=True)) for case in cases)
    return rank_measures([ranks_by_score(each, case["answer"]) for each, case in zip(scores, cases, strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("sentences", type=Path)
    options = parser.parse_args()
    with options.sentences.open(newline="", encoding="utf-8") as file:
        cases = list(csv.DictReader(file))
    print(f"| {len(cases):,} sentences | First | In the first five | MRR | Calibration error |\n|---|---|---|---|---|")
    print_row("KX", *score_kx(options.table, cases))
    print_row("BM25", *score_bm25(options.table, cases), "")


if __name__ == "__main__":
    main()

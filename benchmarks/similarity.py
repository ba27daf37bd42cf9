"""Spearman's correlation of KX's similarities with people's ratings.

Usage: python benchmarks/similarity.py FOLDER, where FOLDER holds simlex999.csv and stsb_dev.csv.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from kxsite.engine import encoders
from kxsite.engine.text import concepts, wordnet
from kxsite.engine.text.hierarchy import Hierarchy
from kxsite.engine.text.terms import Terms, terms

Pairs = list[tuple[str, str]]


def concept_vectors(pairs: Pairs) -> np.ndarray:
    english = wordnet.load()
    vectors = concepts.vectors(english, Terms.of(english, ([text] for pair in pairs for text in pair)))
    return (vectors[0::2] * vectors[1::2]).sum(axis=1)


def wu_palmer(pairs: Pairs) -> np.ndarray:
    english = wordnet.load()
    hierarchy = Hierarchy.of(english, Terms.of(english, ([second] for _, second in pairs)))
    return np.array([hierarchy.semsim(english, terms(english, first))[row] for row, (first, _) in enumerate(pairs)])


def sentence_vectors(pairs: Pairs) -> np.ndarray:
    vectors = encoders.sentences(in_job=True).texts([text for pair in pairs for text in pair])
    return (vectors[0::2] * vectors[1::2]).sum(axis=1)


def main(folder: Path) -> None:
    for name, column in (("simlex999.csv", "word"), ("stsb_dev.csv", "sentence")):
        with (folder / name).open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        pairs = [(row[f"{column}1"], row[f"{column}2"]) for row in rows]
        ratings = [float(row["score"]) for row in rows]
        for measure in (wu_palmer, concept_vectors, sentence_vectors):
            print(f"{name:15}{measure.__name__:18}{spearmanr(measure(pairs), ratings).statistic:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Plays the key, and describes entities with their records in the data and left out of it.

python benchmarks/key.py FILE [--base IRI] [--games N]
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from kxsite.engine.formats.archives import unpack
from kxsite.engine.formats.report import Note
from rdfsearch.engine.classifiers.simulation import simulate_queries
from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from rdfsearch.engine.ranking.questions import next_question
from rdfsearch.engine.ranking.search import answer

QUESTIONS, WRONG_SHARE, NEAR_CERTAIN = 20, 0.05, 0.9


def play(index: DatasetIndex, entity: int, random: np.random.Generator) -> list[Clue]:
    """As someone who knows only what can be observed."""
    features, replies = index.features, []
    numbers = features.numbers_of(entity)
    skipped = [at for at, facet in enumerate(features.facets) if facet.ease < 1 or (facet.scale and at not in numbers)]
    while len(replies) < QUESTIONS:
        question = next_question(features, answer(index, replies, "", 1).probabilities, replies, skipped)
        if question is None:
            break
        if isinstance(question, Trait):
            is_true = question.feature in features.traits[entity]
        else:
            is_true = numbers[question.facet][0] <= question.high
        replies.append(replace(question, absent=bool(is_true == (random.random() < WRONG_SHARE))))
    return replies


def whole_record(index: DatasetIndex, entity: int) -> list[Clue]:
    features = index.features
    stated = features.traits[entity][features.traits.values_of(entity)]
    clues: list[Clue] = [Trait(int(features.facet[at]), int(at)) for at in stated[features.listed[stated]]]
    clues += [Measure(facet, numbers[0], numbers[0]) for facet, numbers in features.numbers_of(entity).items()]
    return [clue for clue in clues if features.facets[clue.facet].ease == 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--base", default=DEFAULT_BASE)
    parser.add_argument("--games", type=int, default=300)
    options = parser.parse_args()
    members = (member for member in unpack(options.file, options.file.name) if not isinstance(member, Note))
    index = DatasetIndex.of(Graph.of(read(member.name, member.data, options.base) for member in members))
    random = np.random.default_rng(11)
    recorded = np.flatnonzero(index.features.detail >= 8)
    entities = random.permutation(recorded)[: options.games].tolist()
    samples = [sample for sample in simulate_queries(index.features, options.games, 11) if sample.entity in recorded]
    trials = {
        f"{QUESTIONS} questions": [(entity, lambda c, e=entity: play(c, e, random)) for entity in entities],
        "2 to 7 clues": [(sample.entity, lambda _, s=sample: s.clues) for sample in samples],
        "the whole record": [(entity, lambda c, e=entity: whole_record(c, e)) for entity in entities],
    }
    print("| Description | First | None of these | Left out: none of these | Another above 90% | … without the doubt |")
    for name, cases in trials.items():
        rows = []
        for entity, describe in cases:
            present = answer(index, describe(index), "", 1)
            # An echo is never a result. The entity's features still count in how rare each one is.
            without = replace(index, stubs=np.append(index.stubs, entity))
            absent = answer(without, describe(without), "", 1)
            leader = absent.probabilities.max()
            is_sure = leader > NEAR_CERTAIN, leader / (1 - absent.none_of_these) > NEAR_CERTAIN
            rows.append((present.entities[0] == entity, present.none_of_these, absent.none_of_these, *is_sure))
        print(f"| {name} | " + " | ".join(f"{share:.0%}" for share in np.mean(rows, axis=0)) + " |")


if __name__ == "__main__":
    main()

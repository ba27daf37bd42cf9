"""Walks the key as the search page asks it, with true answers, for every entity.

python benchmarks/truthful_player.py PATH... [--first N]

A path is a file, or a folder of files that belong together. An entity can be told apart if it conflicts with every
other that is described at all, in some facet that the key may ask about.
"""

import argparse
from pathlib import Path
from statistics import median

import numpy as np

from kxsite.engine.formats.archives import unpack
from kxsite.engine.formats.originals import files_under
from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.keys.guides import ColumnGuide
from rdfsearch.engine.keys.uploads import UploadReader, document_of
from rdfsearch.engine.parsers.document import DEFAULT_BASE, ParsedFile
from rdfsearch.engine.parsers.tables.recognition import SourceTables
from rdfsearch.engine.ranking.explain import MatchStatus, match_statuses
from rdfsearch.engine.ranking.key import is_decided, question_for, shows_several, ticked
from rdfsearch.engine.ranking.search import answer


def index_of(path: Path) -> DatasetIndex:
    source = SourceTables()
    members = (member for name, file in files_under([path]) for member in unpack(file, name))
    read = [each for _, each in UploadReader(DEFAULT_BASE, source).documents(members) if isinstance(each, ParsedFile)]
    columns = ColumnGuide(source.lineage)
    for guide in source.guides:
        columns.add(guide)
    return DatasetIndex.of(Graph.of([*read, document_of(columns.statements())]), columns=source.columns())


def true_replies(index: DatasetIndex, entity: int, facet: int, offered: list[Clue]) -> list[Clue]:
    """Of one specimen: the middle of a range, and one of the values unless it shows several at once."""
    features = index.features
    if numbers := features.numbers_of(entity).get(facet):
        return [Measure(facet, median(numbers), median(numbers), asked=True)]
    own = [each for each in offered if isinstance(each, Trait) and each.feature in features.stated(entity)]
    return [*ticked(features, own if shows_several(features, facet) else own[:1])] if own else []


def walk(index: DatasetIndex, entity: int) -> tuple[bool, list[int]]:
    """Whether the entity leads alone when the key ends, and the facets that were asked about."""
    clues: list[Clue] = []
    skipped, asked = [], []
    while not is_decided(found := answer(index, clues, "", 2)):
        if (question := question_for(index, found, skipped)) is None:
            break
        asked.append(question.facet)
        if not isinstance(question, Trait):
            replies = true_replies(index, entity, question.facet, question.options)
        elif entity in index.features.known[question.facet]:
            replies = [
                Trait(question.facet, question.feature, question.feature not in index.features.traits[entity], True)
            ]
        else:
            replies = []
        clues += replies
        skipped += [] if replies else [question.facet]
    return bool(found.probabilities[entity] > np.delete(found.probabilities, entity).max()), asked


def can_be_told_apart(index: DatasetIndex, entity: int) -> bool:
    features, record = index.features, []
    for facet in (at for at, about in enumerate(features.facets) if about.askable and not about.is_rank):
        held = tuple(at for at in features.traits[entity].tolist() if features.facet[at] == facet)
        if numbers := features.numbers_of(entity).get(facet):
            record.append(Measure(facet, min(numbers), max(numbers)))
        elif held:
            record.append(Trait(facet, held[0], others=held[1:]))
    conflicts = match_statuses(features, record, np.arange(features.entity_count)) == MatchStatus.CONFLICTING
    return bool(record and np.delete(conflicts.any(axis=1) | (features.detail == 0), entity).all())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--first", type=int, default=0, help="print the first questions of one walk")
    options = parser.parse_args()
    print("| Key | Entities | Can be told apart | Of those, found | All found | Median questions |")
    for path in options.paths:
        index = index_of(path)
        walks = [walk(index, entity) for entity in range(index.features.entity_count)]
        distinct = [is_found for entity, (is_found, _) in enumerate(walks) if can_be_told_apart(index, entity)]
        counts = len(walks), len(distinct), sum(distinct), sum(is_found for is_found, _ in walks)
        print(f"| {path.name} | {' | '.join(map(str, counts))} | {median(len(asked) for _, asked in walks):g} |")
        longest = max((asked for _, asked in walks[: len(walks) // 10 + 1]), key=len)
        for facet in map(index.features.facets.__getitem__, longest[: options.first]):
            print(f"  {facet.wording or facet.label}")


if __name__ == "__main__":
    main()

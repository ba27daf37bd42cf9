"""A graph's statements, or one entity's, written as RDF."""

from collections.abc import Iterator

import numpy as np

from kxsite.engine.arrays import contains, distinct
from kxsite.engine.formats.rdf_writer import FORMATS, STATEMENTS_PER_CHUNK, Statement
from rdfsearch.engine.features.overrides import without_hidden_paths, without_hidden_values
from rdfsearch.engine.features.paths import LIST_MEMBER, MAX_STEPS, Facts, Path
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.shares import positions
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex


def graph_rdf(graph: Graph, extension: str) -> Iterator[str]:
    chunks = (slice(start, start + STATEMENTS_PER_CHUNK) for start in range(0, len(graph), STATEMENTS_PER_CHUNK))
    statements = (statement for chunk in chunks for statement in _spelled(graph, chunk))
    return FORMATS[extension].write(statements, graph.used_predicates.values())


def entity_rdf(index: DatasetIndex, entity: int, extension: str) -> Iterator[str]:
    """Its statements, the blank nodes behind them, and the names of its values, less what curators have hidden."""
    shown = index.shown
    record = _record(index, index.node(entity))
    names = _names(index, distinct(shown.objects[record]))
    statements = dict.fromkeys(
        [*_spelled(shown, record), *_spelled(index.graph, names), *_spelled(index.graph, _shares(index, record))]
    )
    return FORMATS[extension].write(statements, [predicate for _, predicate, _ in statements])


def _record(index: DatasetIndex, node: int) -> np.ndarray:
    """A blank node that is another entity is a value: following it could lead through the whole dataset."""
    graph = index.shown
    parts, seen = [], {node}
    frontier: dict[int, Path] = {node: ()}
    while frontier:
        said = graph.about(np.array(sorted(frontier)))[1]
        steps = zip(graph.subjects[said].tolist(), graph.predicates[said].tolist(), strict=True)
        paths = [_extended(frontier[subject], graph.terms[predicate]) for subject, predicate in steps]
        facts = _unhidden(index, paths, said)
        parts.append(said[facts.paths])
        onward = facts.where((facts.values >= graph.first_blank) & ~contains(index.scope.entities, facts.values))
        reached = zip(onward.values.tolist(), onward.paths.tolist(), strict=True)
        frontier = {blank: paths[at] for blank, at in reached if blank not in seen}
        seen.update(frontier)
    return np.concatenate(parts)


def _extended(path: Path, predicate: str) -> Path:
    """As the features' walk spells it. No facet's path is so long as those that stop growing."""
    if predicate == vocabulary.REST or len(path) > 2 * MAX_STEPS:
        return path
    return (*path, LIST_MEMBER if predicate == vocabulary.FIRST else predicate)


def _unhidden(index: DatasetIndex, paths: list[Path], statements: np.ndarray) -> Facts:
    """Each statement has a path of its own, so a fact's path also tells its statement."""
    graph, numbers = index.shown, np.arange(len(statements))
    facts = Facts(np.zeros_like(numbers), numbers, graph.objects[statements], graph.subjects[statements])
    if not paths:
        return facts
    facts = without_hidden_paths(index.curation, paths, facts)
    return without_hidden_values(graph, index.curation, index.features, paths, facts)


def _shares(index: DatasetIndex, record: np.ndarray) -> np.ndarray:
    """The statements that give these their shares."""
    shown, shares = index.shown, index.shares
    stated = shown.subjects[record], shown.predicates[record], shown.objects[record]
    is_wanted = positions(stated, (shares.subjects, shares.predicates, shares.objects)) >= 0
    return index.graph.about(shares.nodes[is_wanted])[1]


def _names(index: DatasetIndex, values: np.ndarray) -> np.ndarray:
    """The statements that name these values, directly or through a node that holds the name."""
    graph = index.graph
    naming = [number for number, term in graph.used_predicates.items() if vocabulary.name_rank(term) is not None]
    said = graph.about(values)[1]
    said = said[np.isin(graph.predicates[said], naming)]
    is_linked = index.labels.is_name_node[graph.objects[said]]
    linked = graph.about(graph.objects[said[is_linked]])[1]
    return np.concatenate([said[is_linked | (graph.objects[said] < graph.literal_count)], linked])


def _spelled(graph: Graph, statements: slice | np.ndarray) -> Iterator[Statement]:
    """Only these statements' terms are decoded, so that the graph stays on the disk."""
    columns = [column[statements] for column in (graph.subjects, graph.predicates, graph.objects)]
    used = distinct(np.concatenate(columns))
    terms = dict(zip(used.tolist(), graph.terms.at(used), strict=True))
    subjects, predicates, objects = (map(terms.__getitem__, column.tolist()) for column in columns)
    return zip(subjects, predicates, objects, strict=True)

"""A dataset's graph as its curators have it: the files, less what they retracted, with what they added."""

import numpy as np

from rdfsearch.graph import vocabulary
from rdfsearch.graph.curation import IDENTIFYING, is_ours
from rdfsearch.graph.labels import NONE, ranks
from rdfsearch.graph.tensor import Graph, Statement
from rdfsearch.live import live_catalogue
from rdfsearch.models import Dataset, Override
from rdfsearch.sources import Reading


def curated_graph(dataset: Dataset) -> Graph:
    """With every edit so far. While the build lags behind them, this reads the files again."""
    catalogue = live_catalogue(dataset) if dataset.build_revision == dataset.revision else None
    return catalogue.graph if catalogue else with_edits(dataset, Reading.of(dataset).graph())


def with_edits(dataset: Dataset, originals: Graph) -> Graph:
    overrides = list(dataset.overrides.exclude(state=Override.State.UNDONE))
    if not overrides or not len(originals):
        return originals
    # What was added to an entity waits while its file is withdrawn, or it would bring the entity back.
    subjects = {row.subject for row in overrides if row.holds and row.predicate not in IDENTIFYING}
    present = {node for node in subjects if is_ours(node) or originals.terms.find(node) is not None}
    added = [row.statement for row in overrides if row.holds and row.subject in present]
    retracted = [row.statement for row in overrides if not row.holds]
    return _without_orphans(originals.edited(added, retracted), retracted)


def _without_orphans(graph: Graph, retracted: list[Statement]) -> Graph:
    """A nameless blank node goes with the last link to it, or it would be taken for an entity."""
    blanks = [graph.terms.find(value) for _, _, value in retracted if value.startswith("_:")]
    loose = np.array([number for number in blanks if number is not None], np.int32)
    if not len(loose):
        return graph
    kept = np.ones(len(graph), bool)
    is_named = graph.mask(graph.subjects[ranks(graph, vocabulary.name_rank) != NONE])
    while len(loose):
        statements = graph.about(loose[~graph.mask(graph.objects[kept])[loose] & ~is_named[loose]])[1]
        statements = statements[kept[statements]]
        kept[statements] = False
        loose = graph.objects[statements][graph.objects[statements] >= graph.first_blank]
    return graph.where(kept).edited([], [])  # which drops the terms that are left over

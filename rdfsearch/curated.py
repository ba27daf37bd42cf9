"""A dataset's graph as its curators have it: the files, less what they retracted, with what they added."""

from rdfsearch.graph.curation import IDENTIFYING, is_ours
from rdfsearch.graph.tensor import Graph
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
    return originals.edited(added, [row.statement for row in overrides if not row.holds])

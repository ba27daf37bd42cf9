"""A whole dataset in one format, with its curators' edits."""

from collections.abc import Iterator

from rdfsearch.engine.export.statements import graph_rdf
from rdfsearch.engine.export.table import entities_csv
from rdfsearch.models import Dataset
from rdfsearch.services.builds import INDEX
from rdfsearch.services.graph import curated_graph


class NotBuiltError(Exception):
    """A spreadsheet's columns come from a build, and none has the latest changes."""


def export_dataset(dataset: Dataset, extension: str) -> Iterator[str]:
    if extension != "csv":
        return graph_rdf(curated_graph(dataset), extension)
    if (index := INDEX.load(dataset)) is None or dataset.build_revision != dataset.revision:
        raise NotBuiltError(
            f"The spreadsheet of {dataset.title} is not ready, because its latest changes are not searchable yet. "
            "Try again when they are, or take one of the RDF formats."
        )
    return entities_csv(index, range(index.features.entity_count))

"""A whole dataset in one format, with its curators' edits."""

from collections.abc import Iterator

from django.utils import timezone

from kxsite import __version__
from kxsite.collections.exports import MEDIA_TYPES
from rdfsearch.engine.export.key import key_of
from rdfsearch.engine.export.statements import graph_rdf
from rdfsearch.engine.export.table import entities_csv
from rdfsearch.engine.keys import sdd_writer
from rdfsearch.engine.keys.model import About
from rdfsearch.models import Dataset
from rdfsearch.services.builds import INDEX
from rdfsearch.services.graph import curated_graph

FORMATS = MEDIA_TYPES | {"sdd": sdd_writer.MEDIA_TYPE}


class NotBuiltError(Exception):
    """The columns of a spreadsheet or a key come from a build, and none has the latest changes."""


def export_dataset(dataset: Dataset, extension: str) -> Iterator[str]:
    if extension not in ("csv", "sdd"):
        return graph_rdf(curated_graph(dataset), extension)
    if (index := INDEX.load(dataset)) is None or dataset.build_revision != dataset.revision:
        raise NotBuiltError(
            f"That export of {dataset.title} is not ready, because its latest changes are not searchable yet. "
            "Try again when they are, or take one of the RDF formats."
        )
    if extension == "csv":
        return entities_csv(index, range(index.features.entity_count))
    about = About(dataset.title, dataset.description, dataset.authors, dataset.licence, dataset.citation)
    return sdd_writer.sdd_chunks(key_of(index, about), __version__, timezone.now())

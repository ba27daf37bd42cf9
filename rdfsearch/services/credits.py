"""A dataset's title, description, authors and licence, from the key that it was made from."""

from dataclasses import asdict

from kxsite.engine.text.words import folded
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.keys.annotations import about_in
from rdfsearch.models import Dataset, SourceFile


def describe_from_key(dataset: Dataset, index: DatasetIndex, files: list[SourceFile]) -> None:
    """Fills in what is empty, and a title that is only a file's name. It never replaces a curator's words."""
    is_untitled = any(folded(file.name.partition(".")[0]) == folded(dataset.title) for file in files)
    for name, text in asdict(about_in(index.curation)).items():
        longest = Dataset._meta.get_field(name).max_length  # type: ignore[union-attr]
        unset = dataset.title if name == "title" and is_untitled else ""
        if text:
            dataset.row.filter(**{name: unset}).update(**{name: text.replace("\0", "")[:longest]})

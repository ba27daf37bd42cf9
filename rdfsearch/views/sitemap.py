"""A dataset's entities, for its sitemap."""

import numpy as np
from django.urls import reverse

from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset
from rdfsearch.services.builds import INDEX


class EntityKeys:
    """Makes only the keys of the page that is asked for."""

    def __init__(self, index: DatasetIndex) -> None:
        self._index, self._entities = index, np.delete(np.arange(index.features.entity_count), index.stubs)

    def __len__(self) -> int:
        return len(self._entities)

    def __getitem__(self, page: slice) -> list[str]:
        return [self._index.entity_key(entity) for entity in self._entities[page].tolist()]


def listed(dataset: Dataset) -> EntityKeys | list[str]:
    index = INDEX.load(dataset)
    return [] if index is None or dataset.build_holds_withdrawn_data else EntityKeys(index)


def address(dataset: Dataset, key: str) -> str:
    return reverse("datasets:entity", args=[dataset.slug, key])

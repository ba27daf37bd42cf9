"""Local copies of the pictures that a dataset names by URL. Pages never link to the URL itself."""

import hashlib
from pathlib import Path

import numpy as np

from rdfsearch.engine.graph.labels import NONE
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset


def picture_key(address: str) -> str:
    return hashlib.sha256(address.encode()).hexdigest()[:32]


def picture_path(dataset: Dataset, key: str) -> Path:
    return dataset.folder / "pictures" / f"{key}.webp"


def missing_pictures(dataset: Dataset, index: DatasetIndex) -> list[str]:
    """Of the entities, and of the features that a question may show."""
    nodes = np.concatenate([index.scope.entities, index.features.value[index.features.listed]])
    addresses = dict.fromkeys(map(index.picture_address, nodes[index.labels.picture[nodes] != NONE]))
    held = {path.stem for path in (dataset.folder / "pictures").glob("*.webp")}
    return [address for address in addresses if address and picture_key(address) not in held]

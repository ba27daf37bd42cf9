"""A dataset's accepted judgments, in the numbering of one build."""

import json
from dataclasses import dataclass

from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.learning.confirmations import Confirmation
from rdfsearch.engine.learning.descriptions import Description, Stored
from rdfsearch.engine.transfer.pairs import Pair, query_key
from rdfsearch.models import Dataset
from rdfsearch.services.judgments import entity_with_iri


@dataclass
class _Accepted:
    query: str
    description: Stored
    entity: int
    is_right: bool


def confirmations(dataset: Dataset, index: DatasetIndex) -> list[Confirmation]:
    """One for each search with a right answer. Rewordings count as one, or each would give the other away."""
    found: dict[tuple[str, str], Confirmation] = {}
    for judgment in _accepted(dataset, index):
        if judgment.is_right:
            key = query_key(judgment.query), json.dumps(judgment.description | {"words": ""}, sort_keys=True)
            if key not in found:
                description = Description.restored(index, judgment.query, judgment.description)
                found[key] = Confirmation(judgment.query, description, [])
            if judgment.entity not in found[key].entities:
                found[key].entities.append(judgment.entity)
    return list(found.values())


def judged_pairs(dataset: Dataset, index: DatasetIndex) -> list[Pair]:
    """For the GRU: the verdicts, right and wrong, on searches that had words."""
    worded = (found for found in _accepted(dataset, index) if found.description.get("words", found.query))
    return [Pair(found.query, found.entity, found.is_right) for found in worded]


def _accepted(dataset: Dataset, index: DatasetIndex) -> list[_Accepted]:
    """Those of entities that the build lacks wait for them to come back."""
    rows = dataset.judgments.filter(is_accepted=True).order_by("pair")
    return [
        _Accepted(query, description, entity, is_right)
        for query, description, iri, is_right in rows.values_list("query", "description", "iri", "is_right")
        if (entity := entity_with_iri(index, iri)) is not None
    ]

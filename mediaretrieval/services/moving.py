"""What travels with a library, and where its rows name each other in JSON."""

import json
from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from kxsite.backup.rows import Row
from kxsite.collections.moving.plan import GONE, NewId, Plan
from mediaretrieval import jobs
from mediaretrieval.models import Change, ClusterCore, DeletedItem, Deletion, Item, Library, PendingBatch, Revision
from mediaretrieval.services import maintenance
from mediaretrieval.services.edits.writing import SUBJECTS, Values

MODELS_BY_COLUMN = {column: model for model, (column, _) in SUBJECTS.items()}
# An undo writes whatever its change holds. These would let it reach another library's rows or files.
NEVER_EDITED = {"id", "digest", "library_id", "item_id"}


def _digests(library: Library) -> Iterator[str]:
    yield from library.items.exclude(digest="").values_list("digest", flat=True)
    for files in library.uploads.filter(is_read=False).values_list("files", flat=True):
        yield from (file["digest"] for file in files)


def _start(library: Library) -> None:
    maintenance.catch_up(library)
    maintenance.resume(library, timezone.now())
    if library.items.filter(status=Item.Status.WAITING).exists():
        jobs.FETCH.enqueue(library)


def _renumber_core(row: Row, new_id: NewId) -> None:
    row["items"] = [pk for old in row["items"] if (pk := new_id(Item, old)) != GONE]


def _renumber_change(row: Row, new_id: NewId) -> None:
    [model] = [model for column, model in MODELS_BY_COLUMN.items() if row[column]]
    row["before"], row["after"] = _renumbered(model, row["before"], new_id), _renumbered(model, row["after"], new_id)


def _renumber_batch(row: Row, new_id: NewId) -> None:
    model = MODELS_BY_COLUMN[row["column"]]
    steps = [
        [new_id(model, pk), [_renumbered(model, values, new_id) for values in step]]
        for pk, step in json.loads(row["steps"])
    ]
    row["steps"] = json.dumps([step for step in steps if step[0] != GONE])


def _renumbered(model: Any, values: Values, new_id: NewId) -> Values:
    targets = {field.attname: field.related_model for field in model._meta.concrete_fields}
    if others := values.keys() - (targets.keys() - NEVER_EDITED):
        raise ValueError(f"no edit changes {min(others)}")
    return {name: new_id(targets[name], old) if targets[name] and old else old for name, old in values.items()}


PLAN = Plan(
    Library,
    folders=("incoming", "originals", "renditions"),
    folders_left=("vectors",),
    digests=_digests,
    folders_by_digest=("originals", "renditions"),
    start=_start,
    models_left=(Deletion, DeletedItem, Revision),  # the items that a deletion marks are left too
    fields_left=("awaiting_vectors", "unseen_images", "encoder_failure", "is_deleted"),
    renumber={ClusterCore: _renumber_core, Change: _renumber_change, PendingBatch: _renumber_batch},
)

"""What travels with a dataset. Its edits name statements by digest, so no id but a foreign key has to change."""

from kxsite.collections.moving.plan import Plan
from rdfsearch.models import Dataset, Evaluation, Review
from rdfsearch.services.maintenance import catch_up

PLAN = Plan(
    Dataset,
    folders=("originals", "pictures"),
    folders_left=("vectors", "renditions", "parsed"),
    digests=lambda dataset: dataset.files.values_list("digest", flat=True),
    folders_by_digest=("originals",),
    start=catch_up,
    # The build compares pending versions again. An evaluation is of a build, and may name another dataset.
    models_left=(Review, Evaluation),
    fields_left=("entity_count", "statement_count"),
)

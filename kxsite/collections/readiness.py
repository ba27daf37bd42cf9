"""Why a collection has no build to search, in words that are true for a visitor."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum

from kxsite.collections.models import Collection
from kxsite.jobs.models import Job


class Unready(Enum):
    PREPARING = "Being prepared", "is being prepared. Try again in a moment."
    FAILED = "Import did not finish", "cannot be searched, because its import did not finish."
    EMPTY = "Empty", "has nothing in it to search."

    def __init__(self, label: str, predicate: str) -> None:
        self.label, self.predicate = label, predicate


def why_unready(collections: Iterable[Collection]) -> dict[Collection, Unready]:
    """For collections that cannot answer. It takes one query for all of them."""
    by_subject = {collection.job_subject: collection for collection in collections}
    jobs = defaultdict(list)
    rows = Job.objects.filter(subject__in=by_subject, parent=None).order_by("pk")
    for subject, kind, state in rows.values_list("subject", "kind", "state"):
        jobs[subject].append((kind, state))
    return {collection: _reason(collection, jobs[subject]) for subject, collection in by_subject.items()}


def _reason(collection: Collection, jobs: list[tuple[str, str]]) -> Unready:
    if any(state in Job.ACTIVE_STATES for _, state in jobs):
        return Unready.PREPARING
    is_behind = collection.build_revision < collection.revision
    # A build that is up to date has made earlier failures irrelevant.
    latest = dict(jobs if is_behind else jobs[-1:])
    if any(state in Job.RETRYABLE_STATES for state in latest.values()):
        return Unready.FAILED
    return Unready.PREPARING if is_behind or collection.build else Unready.EMPTY

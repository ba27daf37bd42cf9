"""Which jobs an account sees, and may cancel or retry."""

from kxsite.auth import Account, is_curator
from kxsite.collections.models import collection_models
from kxsite.jobs.models import Job, JobQuerySet


def jobs_of(user: Account) -> JobQuerySet:
    if is_curator(user):
        return Job.objects.all()
    edited = (collection for kind in collection_models() for collection in kind.objects.editable_by(user))
    return Job.objects.filter(subject__in=[collection.job_subject for collection in edited])

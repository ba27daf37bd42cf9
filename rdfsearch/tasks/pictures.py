"""The job that fetches the pictures that a dataset names by URL."""

from django.conf import settings

from kxsite.engine.formats.images import PictureError
from kxsite.engine.http.failures import FetchError
from kxsite.engine.http.fetcher import Fetcher
from kxsite.jobs.runner import JobError, Run
from rdfsearch.models import Dataset
from rdfsearch.services.builds import require_index
from rdfsearch.services.embeddings import queue_label_embedding
from rdfsearch.services.pictures import missing_pictures

PAUSE_SECONDS = 0.2
FAILURES_SHOWN = 5


def fetch_pictures(run: Run, dataset: Dataset) -> None:
    wanted, failures = missing_pictures(dataset, require_index(dataset)), []
    with Fetcher(settings.FETCH_NETWORKS, PAUSE_SECONDS) as fetcher:
        for done, (address, copy) in enumerate(wanted.items()):
            run.progress("Fetching pictures", done / len(wanted))
            try:
                copy.write(fetcher.fetch(address).data)
            except (FetchError, PictureError) as error:
                failures.append(f"{address}: {error}")
    queue_label_embedding(dataset)
    if failures:
        summary = f"{len(failures)} of {len(wanted)} pictures could not be fetched."
        raise JobError("\n".join([summary, *failures[:FAILURES_SHOWN]]))

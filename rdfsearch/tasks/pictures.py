"""The job that fetches the pictures that a dataset names by URL."""

from django.conf import settings

from kxsite.engine.formats.images import PictureError, decode, rendition
from kxsite.engine.http.fetcher import Fetcher, FetchError
from kxsite.jobs.runner import JobError, Run
from rdfsearch.models import Dataset
from rdfsearch.services.builds import INDEX
from rdfsearch.services.pictures import missing_pictures, picture_key, picture_path

LONGEST_SIDE = 800
PAUSE_SECONDS = 0.2
FAILURES_SHOWN = 5


def fetch_pictures(run: Run, dataset: Dataset) -> None:
    if (index := INDEX.load(dataset)) is None:
        raise JobError("The dataset has to be imported before its pictures can be fetched.")
    wanted, failures = missing_pictures(dataset, index), []
    (dataset.folder / "pictures").mkdir(exist_ok=True)
    with Fetcher(settings.FETCH_NETWORKS, PAUSE_SECONDS) as fetcher:
        for done, address in enumerate(wanted):
            run.progress("Fetching pictures", done / len(wanted))
            try:
                copy = rendition(decode(fetcher.fetch(address).data, LONGEST_SIDE).image, LONGEST_SIDE)
            except (FetchError, PictureError) as error:
                failures.append(f"{address}: {error}")
                continue
            path = picture_path(dataset, picture_key(address))
            path.with_suffix(".part").write_bytes(copy)
            path.with_suffix(".part").replace(path)
    if failures:
        summary = f"{len(failures)} of {len(wanted)} pictures could not be fetched."
        raise JobError("\n".join([summary, *failures[:FAILURES_SHOWN]]))

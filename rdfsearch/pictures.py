"""Local copies of the pictures that a dataset names by URL. Pages never link to the URL itself."""

import hashlib
from pathlib import Path

import numpy as np
from django.conf import settings

from kxsite.jobs.running import JobError, Run
from rdfsearch.catalogue import Catalogue
from rdfsearch.graph.labels import NONE
from rdfsearch.models import Dataset

LONGEST_SIDE = 800
PAUSE_SECONDS = 0.2
FAILURES_SHOWN = 5


def picture_key(address: str) -> str:
    return hashlib.sha256(address.encode()).hexdigest()[:32]


def picture_path(dataset: Dataset, key: str) -> Path:
    return dataset.folder / "pictures" / f"{key}.webp"


def missing_pictures(dataset: Dataset, catalogue: Catalogue) -> list[str]:
    """Of the entities, and of the features that a question may show."""
    nodes = np.concatenate([catalogue.scope.entities, catalogue.features.value[catalogue.features.listed]])
    addresses = dict.fromkeys(map(catalogue.picture_address, nodes[catalogue.labels.picture[nodes] != NONE]))
    held = {path.stem for path in (dataset.folder / "pictures").glob("*.webp")}
    return [address for address in addresses if address and picture_key(address) not in held]


def fetch_pictures(run: Run, dataset: Dataset, catalogue: Catalogue) -> None:
    from kxsite.files.fetching import Fetcher, FetchError  # the web process needs neither httpx nor Pillow for this
    from kxsite.files.pictures import PictureError, decode, rendition

    wanted, failures = missing_pictures(dataset, catalogue), []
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

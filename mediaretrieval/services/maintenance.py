"""What happens to libraries when the site starts, and every hour after."""

import csv
import io
from collections.abc import Iterator
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.db import transaction

from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.models import Library
from mediaretrieval.services import uploads

# Lists the samples in scikit-image's wheel that its documentation calls CC0 or public domain.
DEMO_SHEET = Path(__file__).parents[1] / "demo" / "images.csv"
DEMO_PAGES = Path(__file__).parents[1] / "demo" / "pages"


def catch_up(**_: Any) -> None:
    from mediaretrieval.services.builds import catch_up  # numpy and scipy would slow down every command's start

    for library in Library.objects.all():
        catch_up(library)


def tidy(before: datetime, **_: Any) -> None:
    from mediaretrieval.services import cleanup

    cleanup.tidy(before)


@transaction.atomic
def load_demo(**_: Any) -> None:
    about = "Public-domain pictures from scikit-image. Their descriptions and tags, and the pages, are model-written."
    library, is_new = Library.objects.get_or_create(
        slug="samples", defaults={"title": "Pictures and pages (sample)", "description": about, "is_public": True}
    )
    if not is_new:
        return
    uploads.queue_import(uploads.receive_pages(library, map(_sent, sorted(DEMO_PAGES.iterdir())), "", Annotation()))
    if (package := find_spec("skimage")) and package.origin:
        uploads.queue_import(uploads.receive(library, _samples(Path(package.origin).parent / "data"), Annotation()))


def _samples(folder: Path) -> Iterator[uploads.IncomingFile]:
    with DEMO_SHEET.open(encoding="utf-8", newline="") as sheet:
        names = [row["file"] for row in csv.DictReader(sheet)]
    return map(_sent, filter(Path.exists, [*(folder / name for name in names), DEMO_SHEET]))


def _sent(path: Path) -> uploads.IncomingFile:
    return uploads.IncomingFile(path.name, io.BytesIO(path.read_bytes()))

"""What happens to libraries when the site starts."""

import csv
import io
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.db import transaction

from mediaretrieval.images.annotation import Annotation
from mediaretrieval.importing import receiving
from mediaretrieval.models import Library

# Lists the samples in scikit-image's wheel that its documentation calls CC0 or public domain.
DEMO_SHEET = Path(__file__).parent / "demo.csv"


def catch_up(**_: Any) -> None:
    from mediaretrieval.live import catch_up  # numpy and scipy would slow down every command's start

    for library in Library.objects.all():
        catch_up(library)


@transaction.atomic
def load_demo(**_: Any) -> None:
    if (package := find_spec("skimage")) is None or package.origin is None:
        return
    about = "Public-domain samples from scikit-image, with model-written descriptions and tags."
    library, is_new = Library.objects.get_or_create(
        slug="sample-pictures", defaults={"title": "Pictures (sample)", "description": about, "is_public": True}
    )
    if is_new:
        receiving.queue_import(receiving.receive(library, _samples(Path(package.origin).parent / "data"), Annotation()))


def _samples(folder: Path) -> Iterator[receiving.Sent]:
    with DEMO_SHEET.open(encoding="utf-8", newline="") as sheet:
        names = [row["file"] for row in csv.DictReader(sheet)]
    for path in filter(Path.exists, [*(folder / name for name in names), DEMO_SHEET]):
        yield receiving.Sent(path.name, io.BytesIO(path.read_bytes()))

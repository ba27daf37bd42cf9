"""What the upload pages and the API both do: take files in, and offer the classes that they hold."""

from collections.abc import Iterable

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from rdfsearch import curating
from rdfsearch.graph.classes import EVERYTHING
from rdfsearch.live import live_catalogue
from rdfsearch.models import Dataset


def take_files(dataset: Dataset, files: Iterable[UploadedFile], base: str, replace: bool) -> curating.Intake:
    stored = curating.store_files(dataset, ((file.name or "", file) for file in files))
    with transaction.atomic():
        intake = curating.add_sources(dataset, stored, base, replace)
        if intake.added or intake.changed:
            curating.queue_build(dataset)
    return intake


def class_choices(dataset: Dataset) -> list[str]:
    catalogue = live_catalogue(dataset)
    return ["", EVERYTHING, *(choice.iri for choice in (catalogue.scope.choices if catalogue else []))]

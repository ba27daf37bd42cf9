"""Telling an export from other files, and what it says of itself."""

from pathlib import Path
from typing import IO, NamedTuple

from kxsite.backup import BackupError, archive, upgrade
from kxsite.collections.models import Collection, collection_models
from kxsite.text import printable

FORM = archive.Form("kx-collection.json", "a collection that KX exported")


class Label(NamedTuple):
    """From the manifest. The rows have the last word."""

    model: type[Collection]
    slug: str
    title: str


def kinds() -> dict[str, type[Collection]]:
    return {str(model._meta.model_name): model for model in collection_models()}


def about(collection: Collection) -> dict[str, str]:
    return {"kind": str(collection._meta.model_name), "slug": collection.slug, "title": collection.title}


def is_export(file: Path | IO[bytes]) -> bool:
    return archive.is_of_form(file, FORM)


def read_label(file: Path | IO[bytes]) -> Label:
    """Raises `BackupError` for whatever shows without unpacking the file."""
    if archive.is_of_form(file, archive.BACKUP):
        raise BackupError("It is a backup of a whole site, which an operator restores with `kxsite restore`.")
    manifest = archive.read_manifest(file, FORM)
    upgrade.is_behind(set(manifest.migrations))
    kind, slug, title = (printable(manifest.about.get(name, ""))[:200] for name in ("kind", "slug", "title"))
    if kind not in kinds():
        raise BackupError("It has been altered: it does not say what kind of collection it holds.")
    return Label(kinds()[kind], slug, title.encode(errors="replace").decode() or kind.capitalize())

"""Where an item's original and renditions lie in its library's folder."""

import hashlib
from pathlib import Path

from django.db import transaction

from kxsite.engine.orphans import orphans_in
from mediaretrieval.models import Library

# The longest side of each rendition, in pixels.
RENDITIONS = {"thumbnail": 480, "preview": 1600}


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def originals_folder(library: Library) -> Path:
    return library.folder / "originals"


def original_path(library: Library, digest: str) -> Path:
    return originals_folder(library) / digest


def rendition_name(digest: str, size: str) -> str:
    return f"{digest}-{size}.webp"


def rendition_path(library: Library, digest: str, size: str) -> Path:
    return library.folder / "renditions" / rendition_name(digest, size)


def move_in(library: Library, source: Path, digest: str) -> None:
    """Take an item's files from the folder in which an import prepared them."""
    for path in _paths(library, digest):
        path.parent.mkdir(exist_ok=True)
        (source / path.name).replace(path)


@transaction.atomic
def remove_unused(library: Library, *digests: str) -> None:
    """Pages may share an original, and one that was never fetched has none."""
    if not any(digests):
        return
    library.lock()  # an import may be adding the same bytes
    for digest in set(filter(None, digests)) - _awaiting_import(library):
        if not library.items.filter(digest=digest).exists():
            for path in _paths(library, digest):
                path.unlink(missing_ok=True)


def names_in_use(library: Library) -> set[str]:
    digests = _awaiting_import(library) | set(library.items.values_list("digest", flat=True))
    return digests | {rendition_name(digest, size) for digest in digests for size in RENDITIONS}


def orphans(library: Library) -> list[Path]:
    named = names_in_use(library)
    return orphans_in(originals_folder(library), named) + orphans_in(library.folder / "renditions", named)


def _awaiting_import(library: Library) -> set[str]:
    """An import that was interrupted may have moved its only copy of a file in, and saved no item for it."""
    unread = library.uploads.filter(is_read=False).values_list("files", flat=True)
    return {file["digest"] for files in unread for file in files}


def _paths(library: Library, digest: str) -> list[Path]:
    return [original_path(library, digest), *(rendition_path(library, digest, size) for size in RENDITIONS)]

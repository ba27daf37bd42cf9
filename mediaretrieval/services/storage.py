"""Where an item's original and renditions lie in its library's folder."""

import hashlib
import io
import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from django.db import transaction

from kxsite.collections.turns import Turns
from kxsite.engine.batching import batches
from kxsite.engine.formats import originals
from kxsite.engine.orphans import orphans_in, remove_older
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


def keep_original(library: Library, data: bytes, stored_in: Path | None = None) -> str:
    """Returns the digest. If a folder has the file on the disk under that name, it need not be written again."""
    digest, folder = digest_of(data), originals_folder(library)
    if stored_in:
        with suppress(OSError):  # it is the library's first, or the disk has no hard links
            os.link(stored_in / digest, folder / digest)
            return digest
    return originals.store(folder, "", io.BytesIO(data)).digest


@transaction.atomic
def remove_unused(library: Library, *digests: str) -> None:
    """Pages may share an original, and one that was never fetched has none."""
    if not any(digests):
        return
    library.lock()  # an import may be adding the same bytes
    for digest in _unused(library, set(filter(None, digests))):
        for path in _paths(library, digest):
            path.unlink(missing_ok=True)


def remove_orphans(library: Library, before: datetime) -> None:
    digests = _awaiting_import(library) | set(library.items.values_list("digest", flat=True))
    named = digests | {rendition_name(digest, size) for digest in digests for size in RENDITIONS}
    orphans = orphans_in(originals_folder(library), named) + orphans_in(library.folder / "renditions", named)
    turns = Turns(library)
    for batch in batches(orphans):
        owners = {path: path.name.partition("-")[0] for path in batch}
        with turns.take():
            added_since = set(owners.values()) - digests - _unused(library, set(owners.values()))
            remove_older([path for path in batch if owners[path] not in added_since], before)


def _unused(library: Library, digests: set[str]) -> set[str]:
    used = library.items.filter(digest__in=digests).order_by().values_list("digest", flat=True)
    return digests - set(used) - _awaiting_import(library)


def _awaiting_import(library: Library) -> set[str]:
    """An import that was interrupted may have moved its only copy of a file in, and saved no item for it."""
    unread = library.uploads.filter(is_read=False).values_list("files", flat=True)
    return {file["digest"] for files in unread for file in files}


def _paths(library: Library, digest: str) -> list[Path]:
    return [original_path(library, digest), *(rendition_path(library, digest, size) for size in RENDITIONS)]

"""Where an item's original and renditions lie in its library's folder."""

import hashlib
from pathlib import Path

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


def remove_unused(library: Library, digest: str) -> None:
    """Pages may share an original, and one that was never fetched has none."""
    if not digest or library.items.filter(digest=digest).exists():
        return
    for path in _paths(library, digest):
        path.unlink(missing_ok=True)


def _paths(library: Library, digest: str) -> list[Path]:
    return [original_path(library, digest), *(rendition_path(library, digest, size) for size in RENDITIONS)]

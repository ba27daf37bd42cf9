"""Where an item's original and renditions lie in its library's folder."""

from pathlib import Path

from mediaretrieval.models import Library

# The longest side of each rendition, in pixels.
RENDITIONS = {"thumbnail": 480, "preview": 1600}


def originals_folder(library: Library) -> Path:
    return library.folder / "originals"


def rendition_path(library: Library, digest: str, size: str) -> Path:
    return library.folder / "renditions" / f"{digest}-{size}.webp"


def remove_files(library: Library, digest: str) -> None:
    (originals_folder(library) / digest).unlink(missing_ok=True)
    for size in RENDITIONS:
        rendition_path(library, digest, size).unlink(missing_ok=True)

"""Open a library and the build that it points to, for whoever may see it."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from uuid import UUID

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from kxsite.auth import is_curator
from kxsite.engine import builds
from mediaretrieval.engine import baps
from mediaretrieval.engine.ranking import LibraryIndex
from mediaretrieval.engine.ranking.cluster_rank import NO_CLUSTER
from mediaretrieval.models import Item, Library
from mediaretrieval.services import libraries

FORMAT = 2  # raise this with any change to what an Index holds


class NotReadyError(Exception):
    """The library cannot answer this search yet. The text says why, to a visitor."""


@dataclass(frozen=True)
class Visibility:
    """What the rows now say of each item in a build, so that moving or unpublishing one waits for no job."""

    visible: np.ndarray
    clusters: np.ndarray


_indexes: dict[Path, tuple[str, LibraryIndex]] = {}
_standings: dict[Path, tuple[tuple[str, int, int], Visibility]] = {}


def visible_libraries(request: HttpRequest) -> QuerySet[Library]:
    return Library.objects.all() if is_curator(request.user) else Library.objects.filter(is_public=True)


def open_library(request: HttpRequest, slug: str) -> Library:
    library = None if "\0" in slug else visible_libraries(request).filter(slug=slug).first()
    if library is None:
        raise Http404
    return library


def live_index(library: Library) -> LibraryIndex | None:
    if not library.build or library.build_format != FORMAT:
        return None
    name, index = _indexes.get(library.folder, ("", None))
    if name == library.build:
        return index
    try:
        index = builds.read(library.folder / "builds" / library.build, LibraryIndex)
    except FileNotFoundError:
        # A newer build may have gone live, and this one been removed, since the row was read.
        missing = library.build
        library.refresh_from_db()
        return live_index(library) if library.build != missing else None
    for folder in [folder for folder in list(_indexes) if not folder.exists()]:
        _indexes.pop(folder, None)  # a deleted library's files hold their disk space for as long as they are mapped
        _standings.pop(folder, None)
    _indexes[library.folder] = library.build, index
    return index


def visibility(library: Library, index: LibraryIndex) -> Visibility:
    version = library.build, library.revision, library.cluster_revision
    if (known := _standings.get(library.folder)) and known[0] == version:
        return known[1]
    homes = dict(library.items.shown().values_list("pk", "cluster"))
    ids = index.ids.tolist()
    found = Visibility(
        visible=np.array([pk in homes for pk in ids], bool),
        clusters=np.array([homes.get(pk) or NO_CLUSTER for pk in ids], np.int64),
    )
    _standings[library.folder] = version, found
    return found


def what_is_missing(library: Library) -> str:
    """What searches have to do without for now, in words for a visitor."""
    without = "are found only by their descriptions and tags, not by what they show or by a photo"
    if not settings.PRETRAINED:
        if _shows_only_pages(library.key, library.revision):
            return "Pretrained models are switched off, so pages are found by their words and by related words alone."
        return f"Pretrained models are switched off, so images {without}."
    if not library.unseen_images:
        return ""
    if library.encoder_failure:
        return f"The model for pictures is not available, so some images {without}."
    return f"KX is still looking at some images. Until it is done, they {without}."


@lru_cache(maxsize=256)
def _shows_only_pages(key: UUID, revision: int) -> bool:
    """Kept for each revision, because finding no image takes a look at every item."""
    items = Item.objects.shown().filter(library__key=key)
    return items.exists() and not items.filter(kind=Item.Kind.IMAGE).exists()


def catch_up(library: Library) -> None:
    """Queue what a library lacks: blocks or a build of the current version, or vectors that could not be had."""
    if library.items.filter(extraction__version__lt=baps.VERSION).exists():
        libraries.queue_extracting(library)
    if (library.build and live_index(library) is None) or (settings.PRETRAINED and library.awaiting_vectors):
        libraries.changed(library)
    elif library.build_revision < library.revision:
        libraries.queue_indexing(library)

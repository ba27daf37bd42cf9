"""Open a library and the build that it points to, for whoever may see it."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from uuid import UUID

import numpy as np
from django.conf import settings
from django.http import Http404, HttpRequest

from kxsite.collections.builds import IndexSlot
from mediaretrieval.engine.ranking import LibraryIndex
from mediaretrieval.engine.ranking.cluster_rank import NO_CLUSTER
from mediaretrieval.models import Item, Library

INDEX = IndexSlot(LibraryIndex, format=3)  # raise it with any change to what the index holds


@dataclass(frozen=True)
class Visibility:
    """What the rows now say of each item in a build, so that moving or unpublishing one waits for no job."""

    visible: np.ndarray
    clusters: np.ndarray


_visibilities: dict[Path, tuple[tuple[str, int, int], Visibility]] = {}


def open_library(request: HttpRequest, slug: str) -> Library:
    library = None if "\0" in slug else Library.objects.visible_to(request.user).filter(slug=slug).first()
    if library is None:
        raise Http404
    return library


def visibility(library: Library, index: LibraryIndex) -> Visibility:
    version = library.build, library.revision, library.cluster_revision
    if (known := _visibilities.get(library.folder)) and known[0] == version:
        return known[1]
    as_indexed = library.items.shown().exclude(redacted_in__gt=library.build_revision)
    homes = dict(as_indexed.values_list("pk", "cluster"))
    ids = index.ids.tolist()
    found = Visibility(
        visible=np.array([pk in homes for pk in ids], bool),
        clusters=np.array([homes.get(pk) or NO_CLUSTER for pk in ids], np.int64),
    )
    for folder in [folder for folder in list(_visibilities) if not folder.exists()]:
        _visibilities.pop(folder, None)
    _visibilities[library.folder] = version, found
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

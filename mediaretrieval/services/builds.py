"""Open a library and the build that it points to, for whoever may see it."""

from dataclasses import dataclass

import numpy as np
from django.conf import settings
from django.http import Http404, HttpRequest

from kxsite.collections.builds import IndexSlot
from mediaretrieval.engine.ranking import LibraryIndex
from mediaretrieval.models import Library
from mediaretrieval.services.catalogue import placements_of

INDEX = IndexSlot(LibraryIndex, format=4)  # raise it with any change to what the index holds


@dataclass(frozen=True)
class Visibility:
    """What the rows now say of each item in a build, so that moving or unpublishing one waits for no job."""

    visible: np.ndarray
    clusters: np.ndarray


def open_library(request: HttpRequest, slug: str) -> Library:
    library = None if "\0" in slug else Library.objects.visible_to(request.user).filter(slug=slug).first()
    if library is None:
        raise Http404
    return library


def visibility(library: Library, index: LibraryIndex) -> Visibility:
    return Visibility(*placements_of(library).in_build(index.ids, library.build_revision))


def what_is_missing(library: Library) -> str:
    """What searches have to do without for now, in words for a visitor."""
    without = "are found only by their descriptions and tags, not by what they show or by a photo"
    if not settings.PRETRAINED:
        if len(is_page := placements_of(library).is_page) and is_page.all():
            return "Pretrained models are switched off, so pages are found by their words and by related words alone."
        return f"Pretrained models are switched off, so images {without}."
    if not library.unseen_images:
        return ""
    if library.encoder_failure:
        return f"The model for pictures is not available, so some images {without}."
    return f"KX is still looking at some images. Until it is done, they {without}."

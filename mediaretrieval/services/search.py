"""Search a library's live build, and answer with its rows."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from django.conf import settings

from kxsite.collections.builds import NotReadyError
from kxsite.engine import encoders
from kxsite.engine.formats.images import query_photo
from kxsite.engine.text.spelling import Corrections
from mediaretrieval.engine import ranking
from mediaretrieval.engine.ranking.snippets import Snippet
from mediaretrieval.models import Cluster, Item, Library
from mediaretrieval.services import browse
from mediaretrieval.services.builds import INDEX, visibility

MAX_RESULTS = 600


@dataclass(frozen=True)
class ItemResult:
    item: Item
    score: float
    reasons: list[str]
    snippet: Snippet | None  # of a page
    coverage: float = 0.0  # the share of the query that it answers
    chance: float = 1.0  # that it is relevant
    is_likely: bool = True  # or else it is a looser match


@dataclass(frozen=True)
class ResultGroup:
    cluster: Cluster | None
    results: list[ItemResult]


@dataclass(frozen=True)
class Found:
    results: list[ItemResult] = field(default_factory=list)
    has_more: bool = False
    count: int = 0  # of the likely items, within the limit or not
    looser_count: int = 0
    text: str = ""  # as it was searched for
    corrections: Corrections = field(default_factory=list)
    note: str = ""

    @property
    def likely(self) -> list[ItemResult]:
        return [result for result in self.results if result.is_likely]

    @property
    def looser(self) -> list[ItemResult]:
        return [result for result in self.results if not result.is_likely]

    @property
    def groups(self) -> list[ResultGroup]:
        """The likely results under their clusters, in the order of each cluster's best."""
        groups: dict[int | None, ResultGroup] = {}
        for result in self.likely:
            groups.setdefault(result.item.cluster_id, ResultGroup(result.item.cluster, [])).results.append(result)
        return list(groups.values())


def search_library(
    library: Library,
    text: str = "",
    photo: bytes | None = None,
    like: Item | None = None,
    limit: int = 10,
    kind: Item.Kind | None = None,
    *,
    looser: bool = False,
    correct: bool = True,
) -> Found:
    """Images and pages together, unless `kind` names one. The photo is only ever held in memory."""
    if (index := INDEX.load(library)) is None:
        if browse.shown(library).exists():
            raise NotReadyError(library)
        return Found()
    now = visibility(library, index)
    search = partial(
        ranking.search,
        index,
        text,
        photo=None if photo is None else _photo_vector(library, photo, index, has_words=bool(text.strip())),
        like=like.pk if like else None,
        clusters=now.clusters,
        visible=now.visible,
        kind=kind,
        method=library.method,
        limit=limit,
        looser=looser,
        correct=correct,
    )
    try:
        found = search(encoders=encoders.downloaded() if settings.PRETRAINED else None)
    except encoders.EncoderUnavailable:
        found = search(encoders=None)
    items = browse.by_id(library, [hit.id for hit in found.hits])
    hits = [hit for hit in found.hits if hit.id in items]
    results = [
        ItemResult(items[hit.id], hit.score, hit.reasons, hit.snippet, hit.coverage, hit.chance, hit.is_likely)
        for hit in hits
    ]
    has_more = found.total + looser * found.looser > limit
    return Found(results, has_more, found.total, found.looser, found.text, found.corrections, found.note)


def _photo_vector(library: Library, photo: bytes, index: ranking.LibraryIndex, has_words: bool) -> np.ndarray | None:
    """None if pictures cannot be compared, but the words about the photo can."""
    with query_photo(photo) as image, suppress(encoders.EncoderUnavailable):
        if settings.PRETRAINED and index.pictures is not None:
            return encoders.pictures().images([image])[0]
    if not has_words:
        raise NotReadyError(
            library, "This library cannot compare pictures at present. Add a few words about the photo."
        )
    return None

"""A library's part in the home page's search of everything: its best results, and searches to try."""

from collections import Counter
from collections.abc import Iterator

from django.urls import reverse

from kxsite.collections import search
from kxsite.collections.builds import NotReadyError
from kxsite.collections.search import CollectionResults
from kxsite.engine.text.spelling import CORRECTED_SHARE
from kxsite.engine.text.words import folded
from mediaretrieval.engine import ranking
from mediaretrieval.models import Library
from mediaretrieval.services import browse
from mediaretrieval.services.builds import INDEX, visibility
from mediaretrieval.services.search import ItemResult, search_library

CONSIDERED = 12  # results of one library
IMAGES_FOUND, PAGES_FOUND = 5, 3
PAGE_SHARE = 0.8  # a long text has the words of a query by chance, as a caption does not
NAMES_TRIED = 8  # of clusters, and of tags
ITEMS_TAGGED = 300  # the newest, whose tags are counted
MAX_EXAMPLE_LENGTH = 40


def best_results(library: Library, query: str) -> CollectionResults | None:
    found = search_library(library, query, limit=CONSIDERED)
    results, corrected = found.results, found.text if found.corrections else ""
    coverages = [_coverage(result, folded(query)) * (CORRECTED_SHARE if corrected else 1) for result in results]
    kept = [
        result
        for result, coverage in zip(results, coverages, strict=True)
        if search.is_relevant(coverage, max(coverages))
    ]
    images, pages = by_kind(kept)
    kinds = [images[:IMAGES_FOUND], pages[:PAGES_FOUND]]
    url = reverse("libraries:search", args=[library.slug], query={"q": query})
    if not kept:
        return None
    return CollectionResults(library, max(coverages), kinds[:: -1 if kept[0].item.is_page else 1], url, corrected)


def _coverage(result: ItemResult, query: str) -> float:
    item = result.item
    if query and query in map(folded, [item.title, item.description, *item.tags]):
        return search.TITLED
    return result.coverage * (PAGE_SHARE if item.is_page else 1)


def by_kind(results: list[ItemResult]) -> tuple[list[ItemResult], list[ItemResult]]:
    return [each for each in results if not each.item.is_page], [each for each in results if each.item.is_page]


def example_queries(library: Library) -> Iterator[str]:
    """Tried by words alone, so that opening the home page loads no model. A model only adds results."""
    if (index := INDEX.load(library)) is None:
        raise NotReadyError(library)
    clusters = library.clusters.filter(pk__in=[pk for pk, _ in browse.cluster_sizes(library)[:NAMES_TRIED]])
    newest = browse.newest_first(library)[:ITEMS_TAGGED]
    tags = Counter(tag for item in newest for tag in item.tags).most_common(NAMES_TRIED)
    names = [*(cluster.curator_name or cluster.machine_name for cluster in clusters), *(tag for tag, _ in tags)]
    names = [" and ".join(name.rsplit(" · ", 1)).replace(" · ", ", ") for name in names]
    visible = visibility(library, index).visible
    for name in dict.fromkeys(name[:1].upper() + name[1:] for name in names if 0 < len(name) <= MAX_EXAMPLE_LENGTH):
        hits = ranking.search(index, name, visible=visible, method=library.method, limit=1).hits
        if hits and hits[0].coverage == 1:
            yield name

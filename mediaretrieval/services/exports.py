"""What is said of a library's images and pages, as schema.org statements or as a sheet that imports again."""

from collections import Counter
from collections.abc import Iterator

from django.urls import reverse

from kxsite.engine.formats.csv_writer import csv_chunks
from kxsite.engine.formats.rdf_writer import FORMATS, TYPE, Statement, iri_or_literal, literal
from mediaretrieval.engine.images.sheet import EXPORT_HEADER, tag_cell
from mediaretrieval.models import Item, Library

CAMERA = "<http://www.w3.org/2003/12/exif/ns#model>"  # schema.org has no word for it


def export_library(library: Library, extension: str, origin: str) -> Iterator[str]:
    """In RDF, a thing's name is the address of its page at `origin`, a scheme and a host."""
    if extension == "csv":
        return csv_chunks(_rows(library))
    return FORMATS[extension].write(_statements(library, origin), [_schema("name")])


def _rows(library: Library) -> Iterator[list[str]]:
    yield EXPORT_HEADER
    clusters = {cluster.pk: cluster.name for cluster in library.clusters.all()}
    images = library.items.filter(kind=Item.Kind.IMAGE).values_list("name", "imported").iterator()
    same_name = Counter(
        name for own, imported in images for name in {path.rpartition("/")[2] for path in imported.get("paths", [own])}
    )
    for item in library.items.iterator():
        path = item.imported["paths"][0] if same_name[item.name] > 1 and "paths" in item.imported else item.name
        yield [
            "" if item.is_page else path,  # a page's name could be taken for an image's
            item.description,
            tag_cell(item.tags),
            item.credit,
            item.licence,
            item.caption if item.is_page else "",
            item.address or item.submitted,
            clusters.get(item.cluster_id or 0, ""),
            item.kind,
            "yes" if item.published else "no",
            "" if item.is_page else item.digest,
            item.date,
            item.camera,
        ]


def _statements(library: Library, origin: str) -> Iterator[Statement]:
    def page(view: str, *pk: int) -> str:
        return f"<{origin}{reverse(f'libraries:{view}', args=[library.slug, *pk])}>"

    whole = page("search")
    yield from _described(whole, "Collection", name=[library.title], description=[library.description])
    clusters = {}
    for cluster in library.clusters.filter(merged_into=None).order_by("pk"):
        node = clusters[cluster.pk] = page("cluster", cluster.pk)
        yield from _described(node, "Collection", name=[cluster.name])
        yield node, _schema("isPartOf"), page("cluster", cluster.parent_id) if cluster.parent_id else whole
    for item in library.items.defer("imported").iterator():
        node = page("item", item.pk)
        yield from _described(
            node,
            "WebPage" if item.is_page else "ImageObject",
            name=[item.title or item.name],
            description=[item.description],
            keywords=item.tags,
            creditText=[item.credit],
            datePublished=[item.date] if item.is_page else [],
            dateCreated=[] if item.is_page else [item.date],
            creativeWorkStatus=[] if item.published else ["Unpublished"],
        )
        for name, address in (("license", item.licence), ("url", item.address or item.submitted)):
            if address:
                yield node, _schema(name), iri_or_literal(address)
        if item.camera:
            yield node, CAMERA, literal(item.camera)
        yield node, _schema("isPartOf"), whole
        if item.cluster_id in clusters:
            yield node, _schema("isPartOf"), clusters[item.cluster_id]


def _described(node: str, kind: str, **texts: list[str]) -> Iterator[Statement]:
    yield node, TYPE, _schema(kind)
    for name, values in texts.items():
        yield from ((node, _schema(name), literal(text)) for text in values if text)


def _schema(name: str) -> str:
    return f"<https://schema.org/{name}>"

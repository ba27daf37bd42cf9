"""A library's shown items as the engine takes them, with whatever pretrained vectors they have so far."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np
from django.conf import settings

from kxsite.collections.embeddings import vector_cache
from kxsite.engine.encoders import PictureEncoder, SentenceEncoder
from kxsite.engine.encoders.cache import Model, text_key
from mediaretrieval.engine.dates import worded
from mediaretrieval.engine.documents import awaiting_vectors
from mediaretrieval.engine.images.annotation import distinct_tags
from mediaretrieval.engine.ranking import Document
from mediaretrieval.models import Item, Library, site_of
from mediaretrieval.services.blocks import kept_texts
from mediaretrieval.services.copies import by_photo_shown


@dataclass(frozen=True)
class Snapshot:
    documents: list[Document]  # oldest first
    sentences: np.ndarray | None  # None until at least one item has a vector
    pictures: np.ndarray | None
    passages: np.ndarray | None  # a row for each of the pages' passages in turn

    @classmethod
    def of(cls, library: Library, among: Collection[int] | None = None) -> "Snapshot":
        """Of all items, or of those with some ids."""
        documents, digests = shown_documents(library, among)
        sentences = _cached(library, SentenceEncoder, [text_key(document.text) for document in documents])
        passages = _cached(
            library, SentenceEncoder, [text_key(text) for document in documents for text in document.passages]
        )
        return cls(documents, sentences, _cached(library, PictureEncoder, digests), passages)

    @property
    def vectors(self) -> tuple[np.ndarray | None, np.ndarray | None, np.ndarray | None]:
        return self.sentences, self.pictures, self.passages

    @property
    def vector_count(self) -> int:
        return sum(int(vectors.any(axis=1).sum()) for vectors in self.vectors if vectors is not None)

    @property
    def awaiting_vectors(self) -> int:
        """How many items lack a vector that they could have."""
        return int(awaiting_vectors(self.documents, *self.vectors).sum())


def shown_documents(library: Library, among: Collection[int] | None = None) -> tuple[list[Document], list[str]]:
    """The documents, and the digest of each one's picture, which is empty for a page."""
    items = library.shown_items(among)
    fields = "pk", "description", "tags", "name", "kind", "title", "address", "date", "camera", "credit", "digest"
    rows, texts = list(items.values_list(*fields)), kept_texts(items.filter(kind=Item.Kind.PAGE))
    documents = [
        Document(
            pk,
            description,
            tags,
            name,
            kind == Item.Kind.PAGE,
            title,
            texts.get(pk, ()),
            site_of(address),
            _details(*details),
        )
        for pk, description, tags, name, kind, title, address, *details, _ in rows
    ]
    copies = by_photo_shown(library)
    documents = [_with_words_of(copies[each.id], each) if each.id in copies else each for each in documents]
    return documents, ["" if document.is_page else row[-1] for document, row in zip(documents, rows, strict=True)]


def _details(date: str, camera: str, credit: str) -> list[str]:
    """Someone who searches for "apple" does not want every photo from an iPhone."""
    return list(filter(None, [date, worded(date), camera.removeprefix("Apple "), credit]))


def _with_words_of(copies: list[Item], photo: Document) -> Document:
    descriptions = dict.fromkeys(filter(None, [photo.description, *(copy.description for copy in copies)]))
    tags = distinct_tags([*photo.tags, *(tag for copy in copies for tag in copy.tags)])
    details = [text for copy in copies for text in _details(copy.date, copy.camera, copy.credit)]
    return replace(photo, description="\n".join(descriptions), tags=tags, details=[*photo.details, *details])


def _cached(library: Library, model: Model, keys: list[str]) -> np.ndarray | None:
    if not settings.PRETRAINED:
        return None
    vectors = vector_cache(library).get(model, keys)
    return vectors if vectors.any() else None


def texts_of(library: Library) -> Iterator[tuple[str, str, int]]:
    """Each text that wants a sentence vector: its key in the cache, the text, and its item's id."""
    documents, _ = shown_documents(library)
    return ((text_key(text), text, each.id) for each in documents for text in [each.text, *each.passages] if text)

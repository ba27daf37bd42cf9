"""A library's published items as the engine takes them, with whatever pretrained vectors they have so far."""

from dataclasses import dataclass

import numpy as np
from django.conf import settings

from kxsite.encoders import PictureEncoder, SentenceEncoder, VectorCache
from kxsite.encoders.cache import Model, text_key
from mediaretrieval.models import Library
from mediaretrieval.ranking import Entry


def vector_cache(library: Library) -> VectorCache:
    return VectorCache(library.folder / "vectors")


@dataclass(frozen=True)
class Snapshot:
    entries: list[Entry]  # oldest first
    sentences: np.ndarray | None  # None until at least one item has a vector
    pictures: np.ndarray | None

    @classmethod
    def of(cls, library: Library) -> "Snapshot":
        entries, digests = published_entries(library)
        sentences = _cached(library, SentenceEncoder, [text_key(entry.text) for entry in entries])
        return cls(entries, sentences, _cached(library, PictureEncoder, digests))

    @property
    def vector_count(self) -> int:
        return int(self._has(self.sentences).sum() + self._has(self.pictures).sum())

    @property
    def awaiting_vectors(self) -> int:
        """How many items lack a vector that they could have."""
        has_text = np.array([bool(entry.text) for entry in self.entries], bool)
        return int((has_text & ~self._has(self.sentences) | ~self._has(self.pictures)).sum())

    @property
    def unseen(self) -> int:
        return int((~self._has(self.pictures)).sum())

    def _has(self, vectors: np.ndarray | None) -> np.ndarray:
        return np.zeros(len(self.entries), bool) if vectors is None else np.asarray(vectors.any(axis=1))


def published_entries(library: Library) -> tuple[list[Entry], list[str]]:
    """The entries, and the digest of each one's file."""
    rows = list(library.items.filter(published=True).values_list("pk", "description", "tags", "name", "digest"))
    return [Entry(*row[:4]) for row in rows], [row[4] for row in rows]


def _cached(library: Library, model: Model, keys: list[str]) -> np.ndarray | None:
    if not settings.PRETRAINED:
        return None
    vectors = vector_cache(library).get(model, keys)
    return vectors if vectors.any() else None

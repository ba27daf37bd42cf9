"""An index that is updated is the index that would be made from scratch."""

import zlib
from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from kxsite.engine import builds
from mediaretrieval.engine.ranking import Document, LibraryIndex
from mediaretrieval.engine.ranking.contents import Contents
from tests.equality import assert_same

WORDS = st.sampled_from(["dog", "Dogs", "polar bear", "without", "sea", "Ærø", "zzz", "the", "1999", "C#", "."])
TEXTS = st.lists(WORDS, max_size=4).map(" ".join)
IMAGES = st.builds(Document, st.just(0), TEXTS, st.lists(WORDS, max_size=3), TEXTS, details=st.lists(WORDS, max_size=1))
PAGES = st.builds(
    Document,
    st.just(0),
    tags=st.lists(WORDS, max_size=2),
    is_page=st.just(True),
    title=TEXTS,
    blocks=st.lists(TEXTS | st.just("The tide turns. " * 70), max_size=2),
    site=st.sampled_from(["", "a.org", "b.org"]),
)
# An item is a document and a seed for its vectors, of which 0 gives none.
ITEMS = st.tuples(IMAGES | PAGES, st.integers(0, 2))


def inputs(items):
    def vectors(texts, dimensions):
        rows = np.zeros((len(texts), dimensions), np.float32)
        for row, (text, seed) in zip(rows, texts, strict=True):
            if text and seed:
                row[:] = np.random.default_rng(zlib.crc32(text.encode())).normal(size=dimensions) / dimensions**0.5
        return rows if rows.any() else None

    pairs = [(replace(item[0], id=pk), item[1]) for pk, item in sorted(items.items()) if item]
    return (
        [document for document, _ in pairs],
        vectors([(document.text, seed) for document, seed in pairs], 8),
        vectors([("" if document.is_page else str(seed), seed) for document, seed in pairs], 768),
        vectors([(text, seed) for document, seed in pairs for text in document.passages], 8),
    )


@settings(max_examples=60)
@given(st.dictionaries(st.integers(1, 6), ITEMS), st.dictionaries(st.integers(1, 6), ITEMS | st.none(), max_size=3))
def test_any_change_gives_what_indexing_everything_would(items, changes):
    updated = LibraryIndex.of(*inputs(items)).updated(Contents.read(*inputs(changes)), set(changes))
    assert_same(updated, LibraryIndex.of(*inputs(items | changes)))


def test_a_new_tag_shares_the_pictures_files_with_the_build_before(tmp_path, monkeypatch):
    monkeypatch.setattr(builds, "SMALLEST_MAPPED", 1000)
    items = {pk: (Document(0, "A dog", ["dog"] * pk), 1) for pk in range(4)}
    changes = {2: (Document(0, "A dog", ["sea"]), 1)}
    first = tmp_path / builds.write(tmp_path, 1, LibraryIndex.of(*inputs(items)))
    updated = builds.read(first, LibraryIndex).updated(Contents.read(*inputs(changes)), set(changes))
    second = tmp_path / builds.write(tmp_path, 2, updated)
    for name in ("build.picture_scorer.vectors.npy", "build.picture_scorer.labels.npy"):
        assert (second / name).samefile(first / name)
    builds.prune(tmp_path, second.name, 2)
    assert_same(builds.read(second, LibraryIndex), LibraryIndex.of(*inputs(items | changes)))

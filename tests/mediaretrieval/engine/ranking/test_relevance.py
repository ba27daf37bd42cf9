"""Where the list of pictures ends."""

import numpy as np
import pytest

from kxsite.engine.encoders import PictureEncoder, TextEncoders
from mediaretrieval.engine import vocabulary
from mediaretrieval.engine.ranking import Document, LibraryIndex, search
from mediaretrieval.engine.vocabulary.labels import VECTORS
from tests.mediaretrieval.engine.photos import Words, photos_of

MIXED = ["horse", "horse", "cow", "cat", "cat", "heron", "owl", "train", "train", "bus", "sofa", "fern"] * 3


def found(things, text="", documents=None, **options):
    index = LibraryIndex.of(documents or [Document(row) for row in range(len(things))], pictures=photos_of(things))
    return [hit.id for hit in search(index, text, encoders=TextEncoders(pictures=Words()), limit=999, **options).hits]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [("horse", {"horse"}), ("bird", {"heron", "owl"}), ("giraffe", set()), ("girafe", set()), ("hosre", {"horse"})],
)
def test_a_word_finds_all_of_its_kind_and_no_more(text, kinds):
    assert set(found(MIXED, text)) == {row for row, thing in enumerate(MIXED) if thing in kinds}


def test_a_library_of_one_kind_is_found_whole_or_not_at_all():
    assert len(found(["horse"] * 30, "horse")) == 30
    assert found(["horse"] * 30, "giraffe") == []


def test_one_photo_is_found_among_many():
    assert found([*MIXED * 50, "giraffe"], "giraffe") == [len(MIXED) * 50]


def test_a_train_looks_like_trains_alone():
    assert {MIXED[row] for row in found(MIXED, photo=photos_of(MIXED)[7])} == {"train"}


def test_the_picture_answers_for_a_thing_and_the_words_for_a_name():
    documents = [Document(row, tags=["Norway" if row < 12 else "Japan"]) for row in range(len(MIXED))]
    assert set(found(MIXED, "cat in Norway", documents)) == {3, 4}


@pytest.mark.parametrize(
    ("tag", "text", "expected"), [("tv monitor", "television", {0, 1, 2, 3}), ("bird", "heron", {0, 1, 2})]
)
def test_the_tag_that_goes_with_the_pictures_finds_more_unless_it_is_broader(real_encoders, tag, text, expected):
    things = [text] * 3 + ["fern"] + ["bus", "cat", "sofa"] * 4
    index = LibraryIndex.of(
        [Document(row, tags=[tag if row < 4 else "misc"]) for row in range(16)], None, photos_of(things)
    )
    hits = search(index, text, encoders=TextEncoders(real_encoders.sentences, Words())).hits
    assert {hit.id for hit in hits} == expected


def test_a_colour_finds_pictures_though_it_is_not_their_subject(real_encoders):
    red = real_encoders.pictures.texts([vocabulary.prompt("red")])[0] - vocabulary.load().vectors.mean(axis=0)
    pictures = photos_of(MIXED)
    pictures[[7, 10]] += 0.07 * red / (red @ red)
    index = LibraryIndex.of([Document(row) for row in range(len(MIXED))], pictures=pictures)
    assert {hit.id for hit in search(index, "red", encoders=real_encoders).hits} == {7, 10}


def test_the_shipped_vectors_are_those_of_the_words_and_the_pinned_model(real_encoders):
    words = vocabulary.load()
    with np.load(VECTORS) as stored:
        assert (stored["words"].tolist(), str(stored["model"])) == (words.words, PictureEncoder.name)
    assert real_encoders.pictures.texts([vocabulary.prompt(words.words[-1])])[0] @ words.vectors[-1] > 0.999

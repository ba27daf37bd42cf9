import numpy as np
import pytest
from PIL import Image, ImageDraw

from mediaretrieval.engine import vocabulary
from mediaretrieval.engine.ranking import Document, LibraryIndex, search

SHAPES = [("red", "ellipse"), ("blue", "ellipse"), ("green", "rectangle")]


@pytest.fixture(scope="module")
def pictures(real_encoders):
    images = [Image.new("RGB", (224, 224), "white") for _ in SHAPES]
    for image, (colour, shape) in zip(images, SHAPES, strict=True):
        getattr(ImageDraw.Draw(image), shape)((40, 40, 184, 184), fill=colour)
    return real_encoders.pictures.images(images)


def found(index, text="", **options):
    return [hit.id for hit in search(index, text, **options).hits]


def test_untagged_pictures_are_found_by_what_they_show(pictures, real_encoders):
    index = LibraryIndex.of([Document(row) for row in range(3)], pictures=pictures)
    hit = search(index, "square", encoders=real_encoders).hits[0]
    assert (hit.id, hit.reasons) == (2, ["The picture fits your words"])
    assert found(index, "a large blue circle on white", encoders=real_encoders)[0] == 1
    assert found(index, "circle without red", encoders=real_encoders)[0] == 1


@pytest.mark.parametrize("text", ["xqzjv wfkpt", "zzzz", "qw er 7", "the", "giraffe"])
def test_nonsense_and_what_no_picture_shows_find_nothing(pictures, real_encoders, text):
    assert (
        found(LibraryIndex.of([Document(row) for row in range(3)], pictures=pictures), text, encoders=real_encoders)
        == []
    )


def test_a_name_in_the_tags_outweighs_the_picture(pictures, real_encoders):
    index = LibraryIndex.of(
        [Document(0, "", ["Japan"]), Document(1, "", ["Norway"]), Document(2, "", ["Norway"])], pictures=pictures
    )
    assert found(index, "circle in Norway", encoders=real_encoders)[0] == 1


def test_sentences_find_what_wordnet_does_not_link(real_encoders):
    documents = [Document(0, "A chef prepares dinner"), Document(1, "A tractor in a field"), Document(2)]
    sentences = real_encoders.sentences.texts([document.text for document in documents]) * np.float32([[1], [1], [0]])
    (hit,) = search(LibraryIndex.of(documents, sentences), "kitchen cuisine", encoders=real_encoders).hits
    assert (hit.id, hit.reasons) == (0, ["Its words are close in meaning"])


def at(*degrees):
    """Pictures of which the vocabulary can say nothing, at these angles."""
    plane = np.linalg.svd(vocabulary.load().vectors)[2][-2:]
    return (np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=1) @ plane).astype(np.float32)


def test_a_photo_finds_itself_then_its_likes_and_never_an_item_without_a_vector():
    vectors = np.concatenate([at(20, 0, 120), np.zeros((1, 768), np.float32)])
    index = LibraryIndex.of([Document(row) for row in range(4)], pictures=vectors)
    assert found(index, photo=at(0)[0]) == found(index, photo=at(0)[0], method="published") == [1, 0]
    assert found(index, like=1) == [0]


def test_a_photos_description_decides_between_lookalikes():
    index = LibraryIndex.of(
        [Document(0, "a wolf"), Document(1, "a husky"), Document(2, "a bus")], pictures=at(-5, 5, 120)
    )
    assert found(index, "husky", photo=at(0)[0]) == [1, 0]
    assert found(index, "wolf", photo=at(0)[0]) == [0, 1]


def test_the_only_picture_is_found_by_itself():
    assert found(LibraryIndex.of([Document(4)], pictures=at(30)), photo=at(30)[0]) == [4]

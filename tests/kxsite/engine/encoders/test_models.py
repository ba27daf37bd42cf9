import numpy as np
import pytest
from PIL import Image
from skimage import data

from kxsite.collections.embeddings import SAME_WEIGHTS
from kxsite.engine.encoders.siglip import TorchPictureEncoder


def test_a_paraphrase_is_nearest_whatever_else_is_in_the_batch(real_encoders):
    encoder = real_encoders.sentences
    vectors = encoder.texts(["A man rides a horse", "tax law " * 400, "Someone on horseback", ""])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[2] > 0.5 > 0.2 > vectors[0] @ vectors[1]
    assert encoder.texts(["Someone on horseback"])[0] == pytest.approx(vectors[2], abs=1e-4)


def test_pictures_are_nearest_to_the_texts_that_describe_them(real_encoders):
    encoder = real_encoders.pictures
    pictures = encoder.images([Image.new("RGB", (300, 20), "red"), Image.new("RGB", (1, 1), "blue")])
    cosines = encoder.texts(["Plain RED!", "plain blue"]) @ pictures.T
    assert cosines.argmax(axis=1).tolist() == [0, 1]
    assert cosines.diagonal().min() > 0.06
    assert encoder.knows("selfie") and not encoder.knows("xqzjv")


def test_the_quantized_towers_give_nearly_the_vectors_of_the_published_model(real_encoders):
    """So vectors from a GPU, from a CPU and from 0.1.0 can be searched together."""
    quantized = real_encoders.pictures
    published = TorchPictureEncoder(quantized.folder, "cpu")
    photos = [Image.fromarray(pixels) for pixels in (data.coffee(), data.rocket(), data.chelsea())]
    texts = ["a cup of coffee", "A rocket at dusk. " * 30, ""]
    assert (quantized.images(photos) * published.images(photos)).sum(axis=1).min() > 0.97 > SAME_WEIGHTS
    assert (quantized.texts(texts) * published.texts(texts)).sum(axis=1).min() > 0.99
    assert published.images([]).shape == (0, 768)


def test_nothing_encodes_to_no_rows(real_encoders):
    assert real_encoders.sentences.texts([]).shape == (0, 384)
    assert real_encoders.pictures.images([]).shape == (0, 768)

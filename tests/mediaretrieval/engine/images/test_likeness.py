import io

from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from kxsite.engine.formats.images import decode, rendition
from mediaretrieval.engine.images.likeness import Likeness, is_same_picture
from tests.mediaretrieval.albums import photo, scene


def are_copies(*files):
    pictures = [decode(data) for data in files]
    thumbnails = [rendition(picture.image, 480) for picture in pictures]
    one, other = map(Likeness.of, files, thumbnails, [picture.image.size for picture in pictures])
    return bool(set(one.keys) & set(other.keys)) and one.may_be(other) and is_same_picture(*thumbnails)


def marked(image, text, at=(150, 100)):
    image = image.copy()
    ImageDraw.Draw(image).text(at, text, "black", font_size=14)
    return image


@settings(max_examples=12)
@given(st.integers(0, 99), st.integers(160, 320), st.integers(70, 95))
def test_a_resized_photo_is_a_copy_and_another_is_not(seed, width, quality):
    small = photo(scene(seed).resize((width, round(width * 0.75))), quality)
    assert [are_copies(photo(scene(each)), small) for each in (seed, seed + 1)] == [True, False]


def test_the_frames_of_a_burst_are_no_copies():
    frame, second = scene(1), "2012:06:03 10:15:00"
    assert not are_copies(photo(frame), photo(marked(frame, "o")))
    assert not are_copies(photo(frame), photo(frame.resize(frame.size, box=(3, 2, 320, 240))))
    first = photo(frame, taken=second, fraction="10")
    assert not are_copies(first, photo(frame, 80, taken=second, fraction="35"))
    assert are_copies(first, photo(frame, 80, taken=second))


def test_blank_pictures_labels_other_colours_and_animations_are_no_copies():
    paper = Image.new("RGB", (320, 240), "white")
    assert not are_copies(photo(paper), photo(Image.new("RGB", (320, 240), "#fefefe")))
    ImageDraw.Draw(paper).rectangle((0, 0, 320, 40), "navy")
    assert not are_copies(photo(marked(paper, "Sheet 101")), photo(marked(paper, "Sheet 107")))
    assert not are_copies(photo(scene(1)), photo(ImageOps.grayscale(scene(1))))
    scene(1).save(file := io.BytesIO(), "PNG", save_all=True, append_images=[scene(2)])
    assert not are_copies(photo(scene(1)), file.getvalue())

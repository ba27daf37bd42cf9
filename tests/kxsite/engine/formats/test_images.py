import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms

from kxsite.engine.formats import images
from kxsite.engine.formats.images import PictureError, decode, rendition

RED, GREEN, BLUE, BLACK, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0), (255, 255, 255)
FORMATS = ["JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "AVIF", "HEIF"]
# How a camera stores an upright scene under each EXIF orientation: where its first row and first column lie.
STORED = {
    1: lambda scene: scene,
    2: lambda scene: scene[:, ::-1],
    3: lambda scene: scene[::-1, ::-1],
    4: lambda scene: scene[::-1],
    5: lambda scene: scene.swapaxes(0, 1),
    6: lambda scene: scene[:, ::-1].swapaxes(0, 1),
    7: lambda scene: scene[::-1, ::-1].swapaxes(0, 1),
    8: lambda scene: scene[::-1].swapaxes(0, 1),
}


def scene(orientation=1):
    """128 by 64 when upright, in four coloured quarters."""
    pixels = np.array([[RED, GREEN], [BLUE, BLACK]], np.uint8).repeat(32, axis=0).repeat(64, axis=1)
    return Image.fromarray(np.ascontiguousarray(STORED[orientation](pixels)))


def shows_scene(image):
    quarters = [image.getpixel((image.width * x // 4, image.height * y // 4)) for y in (1, 3) for x in (1, 3)]
    return image.mode == "RGB" and np.allclose(quarters, [RED, GREEN, BLUE, BLACK], atol=16)


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def exif(orientation):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    return tags


def pixels(data):
    return [tuple(pixel) for pixel in np.asarray(decode(data).image).reshape(-1, 3).tolist()]


def png(width, height, depth, colour_type, row=b"", **chunks):
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0)
    file = b"\x89PNG\r\n\x1a\n"
    for name, content in {"IHDR": header, **chunks, "IDAT": zlib.compress(b"\0" + row), "IEND": b""}.items():
        chunk = name.encode() + content
        file += struct.pack(">I", len(content)) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return file


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_is_read(format):
    picture = decode(saved(scene(), format))
    assert (picture.width, picture.height, picture.format, picture.image.size) == (128, 64, format, (128, 64))
    assert shows_scene(picture.image)


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
def test_pictures_are_turned_upright_once(format, orientation):
    picture = decode(saved(scene(orientation), format, exif=exif(orientation).tobytes()), longest=32)
    assert (picture.width, picture.height, picture.image.size) == (128, 64, (32, 16))
    assert shows_scene(picture.image)


def test_an_avif_is_not_turned_by_leftover_xmp():
    assert shows_scene(decode(saved(scene(), "AVIF", xmp=b'<x tiff:Orientation="6"/>')).image)


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP", "TIFF", "AVIF", "MPO"])
def test_the_first_frame_stands_for_an_animation(format):
    picture = decode(saved(scene(), format, save_all=True, append_images=[scene(3)]))
    assert shows_scene(picture.image)
    assert picture.format == format.replace("MPO", "JPEG")


@pytest.mark.parametrize(
    ("size", "longest", "expected"),
    [((1001, 667), 100, (100, 67)), ((30, 20), 100, (30, 20)), ((3, 2000), 100, (1, 100))],
)
def test_pictures_shrink_in_proportion_and_never_grow(size, longest, expected):
    picture = decode(saved(Image.new("RGB", size), "JPEG"), longest)
    assert (picture.image.size, (picture.width, picture.height)) == (expected, size)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (png(2, 1, 8, 6, bytes([0, 0, 0, 0, 255, 0, 0, 128])), [WHITE, (255, 127, 127)]),
        (png(2, 1, 8, 4, bytes([0, 0, 0, 255])), [WHITE, BLACK]),
        (png(2, 1, 8, 3, bytes([0, 1]), PLTE=bytes(RED + BLUE), tRNS=b"\0"), [WHITE, BLUE]),
        (png(2, 1, 8, 2, bytes(RED + BLUE), tRNS=struct.pack(">3H", *RED)), [WHITE, BLUE]),
        (png(2, 1, 1, 0, bytes([0b01_000000]), tRNS=b"\0\0"), [WHITE, WHITE]),
        (png(2, 1, 2, 0, bytes([0b10_00_0000]), tRNS=b"\0\2"), [WHITE, BLACK]),
        (png(2, 1, 4, 0, bytes([0x50]), tRNS=b"\0\5"), [WHITE, BLACK]),
        (png(2, 1, 8, 0, bytes([9, 0]), tRNS=b"\0\x09"), [WHITE, BLACK]),
        (png(2, 1, 16, 0, struct.pack(">2H", 1, 0), tRNS=b"\0\1"), [WHITE, BLACK]),
        (png(2, 1, 16, 2, struct.pack(">6H", 0x1200, 0, 0, 0, 0, 0), tRNS=b"\x12\0\0\0\0\0"), [WHITE, BLACK]),
    ],
    ids=["rgba", "grey-alpha", "palette", "rgb-key", "1-bit", "2-bit", "4-bit", "8-bit", "16-bit", "48-bit"],
)
def test_transparency_lies_on_white(data, expected):
    assert pixels(data) == expected


@pytest.mark.parametrize(
    ("levels", "dtype", "format", "expected"),
    [
        ([0, 13107, 52428], "<u2", "PNG", [0, 51, 204]),
        ([0, 13107, 65535], ">u2", "TIFF", [0, 51, 255]),
        ([0, 0.2, 0.8, np.nan], "f4", "TIFF", [0, 51, 204, 0]),
        ([-100, 0, 400], "f4", "TIFF", [0, 51, 255]),
        ([0, 200_000, 1_000_000], "i4", "TIFF", [0, 51, 255]),
    ],
)
def test_deep_grey_keeps_its_shades(levels, dtype, format, expected):
    assert pixels(saved(Image.fromarray(np.array([levels], dtype)), format)) == [(grey,) * 3 for grey in expected]


def test_deep_grey_where_zero_is_white():
    data = saved(Image.fromarray(np.array([[0, 65535]], "<u2")), "TIFF")
    black_is_zero, white_is_zero = (struct.pack("<HHII", 262, 3, 1, value) for value in (1, 0))
    assert pixels(data.replace(black_is_zero, white_is_zero)) == [WHITE, BLACK]


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_cmyk_becomes_rgb(format):
    assert shows_scene(decode(saved(scene().convert("CMYK"), format), longest=32).image)


def test_lab_becomes_rgb():
    brick = (180, 80, 60)
    assert np.allclose(pixels(saved(Image.new("RGB", (1, 1), brick).convert("LAB"), "TIFF")), [brick], atol=3)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_a_colour_profile_is_applied(mode):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_for_blue = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    data = saved(Image.new("RGB", (1, 1), RED).convert(mode), "PNG", icc_profile=red_for_blue)
    assert np.allclose(pixels(data), [BLUE], atol=2)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("metadata", [{"icc_profile": b"nonsense"}, {"exif": b"Exif\0\0nonsense"}])
def test_damaged_metadata_does_not_cost_the_picture(format, metadata):
    assert shows_scene(decode(saved(scene(), format, **metadata)).image)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"<!doctype html><title>Not found</title>", "not a JPEG, PNG"),
        (saved(scene(), "PPM"), "not a JPEG, PNG"),
        (saved(scene(), "JPEG")[:-100], "damaged, incomplete"),
        (png(16_000, 16_000, 8, 2), "more than 250 megapixels"),
        (png(100_000, 100_000, 8, 2), "more than 250 megapixels"),
        (saved(scene(), "JPEG", progressive=True)[:-2] + b"\xff\xda" * 501, "progressive scans"),
    ],
    ids=["empty", "html", "other-format", "cut", "large", "huge", "scans"],
)
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_file_without_a_usable_picture_says_why(data, message):
    with pytest.raises(PictureError, match=message):
        decode(data)


def test_a_200_megapixel_photo_is_read():
    data = bytearray(saved(Image.new("L", (8, 8), 128), "JPEG"))
    struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, 12_240, 16_320)  # libjpeg fills the rest with grey
    picture = decode(bytes(data), longest=400)
    assert (picture.width, picture.height, picture.image.size) == (16_320, 12_240, (400, 300))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.filterwarnings("ignore")
def test_a_damaged_file_gives_a_picture_or_a_picture_error(format):
    intact = saved(scene(6), format, exif=exif(6).tobytes())

    @settings(max_examples=40, derandomize=True, deadline=None)
    @given(st.dictionaries(st.integers(0, min(300, len(intact) - 1)), st.integers(0, 255), min_size=1, max_size=3))
    def check(damage):
        try:
            image = decode(bytes(damage.get(place, byte) for place, byte in enumerate(intact)), longest=16).image
        except PictureError:
            return
        assert image.mode == "RGB"
        assert max(image.size) <= 16

    check()


def test_a_rendition_is_small_and_carries_no_metadata():
    tags = exif(1)
    tags[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (51.0, 30.0, 0.0)}
    data = saved(scene(), "JPEG", exif=tags, xmp=b"<private/>", comment="private")
    assert decode(data).image.info == {}
    for image in (decode(data).image, Image.open(io.BytesIO(data))):
        file = rendition(image, 64)
        copy = Image.open(io.BytesIO(file))
        assert (copy.size, copy.get_format_mimetype()) == ((64, 32), images.RENDITION_MEDIA_TYPE)
        assert shows_scene(copy)
        assert not copy.getexif()
        assert b"private" not in file


def test_a_panorama_is_held_to_the_width_that_webp_allows():
    assert Image.open(io.BytesIO(rendition(Image.new("RGB", (20_000, 2)), 20_000))).width == 16_383

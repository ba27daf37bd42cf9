"""Picture files as upright sRGB pixels: uploads, their renditions, and visitors' query photos."""

import io
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageFile, JpegImagePlugin, TiffImagePlugin, UnidentifiedImageError

MAX_PIXELS = 250_000_000  # the largest phone sensors give 200 million
MAX_QUERY_PIXELS = 52_000_000  # anyone may send one of these; it admits a phone's 50-megapixel mode
MAX_SIDE = 200_000  # each row has a cost of its own, however narrow it is
# Encoders write about ten scans. Each costs a pass over the whole picture, and takes only a few bytes of the file.
MAX_JPEG_SCANS = 500
RENDITION_MEDIA_TYPE = "image/webp"

# Pillow's own limit, which is process-wide, would refuse those phones' photos.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS

_FORMATS = ["JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "AVIF", "HEIF"]  # JPEG's reader opens MPO too
_START_OF_SCAN = b"\xff\xda"
_WEBP_MAX_SIDE = 16_383
_SRGB = ImageCms.createProfile("sRGB")
_TRANSPOSITIONS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SIDEWAYS = (5, 6, 7, 8)

ENCODED_SIDE = 896  # pixels on the long side of what the encoder is shown, of an item and of a query photo alike

# Each holds one of the server's threads, even while it waits for its turn, and other pages need the rest.
MAX_PHOTO_SEARCHES = 4

_photo_searches = threading.BoundedSemaphore(MAX_PHOTO_SEARCHES)
_decoding = threading.Lock()  # one photo at a time, so that visitors together cannot exhaust the memory

pillow_heif.register_heif_opener()


class PictureError(Exception):
    """Why a file gives no picture, in words for whoever supplied it."""


class PhotoError(Exception):
    """Why a query photo cannot be used, in words for whoever sent it."""


class PhotoSearchBusyError(PhotoError):
    """The photo may be fine, but too many others are being searched for."""


@dataclass(frozen=True)
class Picture:
    image: Image.Image  # RGB, upright, sRGB, without metadata
    width: int  # of the upright original
    height: int
    format: str  # JPEG, PNG, GIF, WEBP, BMP, TIFF, AVIF or HEIF


def decode(data: bytes, longest: int | None = None, max_pixels: int = MAX_PIXELS) -> Picture:
    """The picture in a file, or its first frame, shrunk to at most `longest` pixels on its long side."""
    try:
        return _upright_picture(open_header(data, max_pixels), longest)
    except PictureError:
        raise
    except Image.DecompressionBombError as error:
        raise _too_large(max_pixels) from error
    except Exception as error:  # Pillow reports damage with almost every built-in exception
        raise PictureError(f"the picture is damaged, incomplete or of an unusual kind ({error})") from error


def open_photo(data: bytes) -> Image.Image:
    try:
        with _decoding:
            return decode(data, ENCODED_SIDE, MAX_QUERY_PIXELS).image
    except PictureError as error:
        raise PhotoError(f"That photo cannot be used: {error}.") from error


@contextmanager
def query_photo(data: bytes) -> Iterator[Image.Image]:
    """`open_photo` for a request. Encode the photo inside the block, as that is slow too."""
    if not _photo_searches.acquire(blocking=False):
        raise PhotoSearchBusyError("KX is busy with other photos. Try again in a moment.")
    try:
        yield open_photo(data)
    finally:
        _photo_searches.release()


def rendition(image: Image.Image, longest: int) -> bytes:
    """A decoded picture as a file for browsers. Pillow's WebP writer adds no metadata unless it is handed some."""
    file = io.BytesIO()
    _shrunk(image, _fitted(image.size, min(longest, _WEBP_MAX_SIDE))).save(file, "WEBP", quality=82, method=2)
    return file.getvalue()


def open_header(data: bytes, max_pixels: int = MAX_PIXELS) -> ImageFile.ImageFile:
    """Read the header alone, and refuse what would cost too much to decode."""
    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
    except UnidentifiedImageError as error:
        raise PictureError(_why_unidentified(data)) from error
    if image.width * image.height > max_pixels:
        raise _too_large(max_pixels)
    if max(image.size) > MAX_SIDE:
        raise PictureError(f"the picture is more than {MAX_SIDE:,} pixels long; save a smaller copy")
    if image.info.get("progressive") and data.count(_START_OF_SCAN) > MAX_JPEG_SCANS:
        raise PictureError(f"the JPEG has more than {MAX_JPEG_SCANS} progressive scans; save it again")
    return image


def _too_large(max_pixels: int) -> PictureError:
    return PictureError(f"the picture has more than {max_pixels // 10**6} megapixels; save a smaller copy")


def _why_unidentified(data: bytes) -> str:
    if not data:
        return "the file is empty"
    return "the file is not a JPEG, PNG, GIF, WebP, BMP, TIFF, AVIF or HEIC picture, or its start is damaged"


def _upright_picture(original: ImageFile.ImageFile, longest: int | None) -> Picture:
    if original.format == "PNG" and "transparency" in original.info:
        _rescale_transparent_colour(original)
    width, height = _load(original, longest)
    image = _shrunk(_opaque(original), _fitted((width, height), longest))
    image = _in_srgb(image, original.info.get("icc_profile"))
    orientation = _orientation(original)
    if orientation in _TRANSPOSITIONS:
        image = image.transpose(_TRANSPOSITIONS[orientation])
    if orientation in _SIDEWAYS:
        width, height = height, width
    image.info = {}
    return Picture(image, width, height, "JPEG" if original.format == "MPO" else str(original.format))


def _rescale_transparent_colour(png: ImageFile.ImageFile) -> None:
    """Pillow brings these depths' pixels to eight bits, but not the colour that stands for transparent."""
    match png.tile[0].args:
        case "L;2":
            png.info["transparency"] *= 255 // 3
        case "L;4":
            png.info["transparency"] *= 255 // 15
        case "RGB;16B":
            png.info["transparency"] = tuple(level >> 8 for level in png.info["transparency"])


def _load(image: Image.Image, longest: int | None) -> tuple[int, int]:
    """Decode the pixels, a JPEG's at the smallest scale that will do, and return their full size."""
    if not isinstance(image, JpegImagePlugin.JpegImageFile):
        image.load()
        return image.size  # only now, because loading turns a TIFF upright
    size = image.size
    image.draft(None, _fitted(size, longest))
    image.load()
    return size


def _orientation(image: Image.Image) -> object:
    """The EXIF orientation that is still to be applied. The TIFF and HEIF readers apply theirs and clear it."""
    if image.format == "AVIF":
        # Pillow reports the container's turn as EXIF. With none it would fall back on XMP, which AVIF overrules.
        image.info.pop("xmp", None)
    try:
        return image.getexif().get(ExifTags.Base.Orientation)
    except (SyntaxError, ValueError, TypeError, OSError, struct.error):
        return None  # damaged metadata does not spoil the pixels


def _fitted(size: tuple[int, int], longest: int | None) -> tuple[int, int]:
    if longest is None or max(size) <= longest:
        return size
    width, height = (max(1, round(side * longest / max(size))) for side in size)
    return width, height


def _shrunk(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    return image.resize(size, Image.Resampling.LANCZOS, reducing_gap=3.0)


def _opaque(image: Image.Image) -> Image.Image:
    """Eight-bit L, RGB or CMYK, still in the file's colour space, with white behind whatever was transparent."""
    if image.mode.startswith(("I", "F")):
        return _eight_bit_grey(image)
    mode = "CMYK" if image.mode == "CMYK" else "L" if image.mode in ("1", "L", "LA") else "RGB"
    if not image.has_transparency_data:
        return _converted(image, mode)
    layer = _converted(image, f"{mode}A")
    paper = Image.new(mode, image.size, "white")
    paper.paste(layer, mask=layer)
    return paper


def _converted(image: Image.Image, mode: str) -> Image.Image:
    return image if image.mode == mode else image.convert(mode)  # `convert` would copy it


def _eight_bit_grey(image: Image.Image) -> Image.Image:
    """Scale deep grey, which `convert` would clip to white."""
    tags = dict(image.tag_v2) if isinstance(image, TiffImagePlugin.TiffImageFile) else {}
    levels = np.nan_to_num(np.array(image, dtype=np.float32), copy=False, posinf=0, neginf=0)
    if image.mode.startswith("I;16"):
        black, white = 0.0, 2.0 ** tags.get(TiffImagePlugin.BITSPERSAMPLE, (16,))[0] - 1
    else:
        # Floats and wide integers have no fixed white: 0 to 1 is usual, and anything beyond is brought into range.
        black, white = min(0.0, float(levels.min())), max(1.0, float(levels.max()))
    if tags.get(TiffImagePlugin.PHOTOMETRIC_INTERPRETATION) == 0:  # white is zero, which Pillow heeds up to 8 bits
        black, white = white, black
    if "transparency" in image.info:
        levels[levels == image.info["transparency"]] = white
    scale = 255 / (white - black)
    levels *= scale
    levels -= black * scale
    return Image.fromarray(levels.round(out=levels).astype(np.uint8))


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        try:
            return ImageCms.buildTransform(io.BytesIO(profile), _SRGB, image.mode, "RGB").apply(image)
        except (ImageCms.PyCMSError, TypeError):
            pass  # browsers too ignore a profile that is damaged or is for another colour space
    return _converted(image, "RGB")

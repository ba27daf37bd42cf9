"""What identifies a picture when its file has other metadata, and so other bytes."""

import hashlib
from typing import NamedTuple

from PIL import ExifTags, Image

from kxsite.engine.formats.images import PictureError, open_header

# These values and the digests are stored, so a change here needs a migration that deletes the stored ones.
_JPEG_SIDE = 2000  # a JPEG that is twice this on both sides is read at a smaller scale, which bounds the memory
_ROWS_AT_ONCE = 256


class PixelDigests(NamedTuple):
    pixels: str  # as they are stored, which an orientation or a colour profile does not change
    picture: str  # as it is shown


def pixel_digests(data: bytes) -> PixelDigests:
    try:
        image = open_header(data)
        size, frames = image.size, frame_count(image)
        image.draft(None, (_JPEG_SIDE, _JPEG_SIDE))
        image.load()
        pixels = _digest(image)
    except Exception as error:  # Pillow reports damage with almost every built-in exception
        raise PictureError(f"the picture is damaged, incomplete or of an unusual kind ({error})") from error
    # Only the first frame is read, so two animations are the same only if their bytes are.
    shown = hashlib.sha256(f"{pixels} {size} {_orientation(image)}".encode() + (data if frames > 1 else b""))
    profile = image.info.get("icc_profile")
    shown.update(profile if isinstance(profile, bytes) else b"")
    return PixelDigests(pixels, shown.hexdigest())


def frame_count(image: Image.Image) -> int:
    """A camera's MPO is a JPEG with previews."""
    return 1 if image.format == "MPO" else getattr(image, "n_frames", 1)


def _digest(image: Image.Image) -> str:
    digest = hashlib.sha256(str(image.size).encode())
    mode = (
        image.mode
        if image.mode.startswith(("I", "F", "CMYK", "LAB"))
        else "RGBA"
        if image.has_transparency_data
        else "RGB"
    )
    for top in range(0, image.height, _ROWS_AT_ONCE):
        digest.update(image.crop((0, top, image.width, min(top + _ROWS_AT_ONCE, image.height))).convert(mode).tobytes())
    return digest.hexdigest()


def _orientation(image: Image.Image) -> object:
    try:
        return image.getexif().get(ExifTags.Base.Orientation) or 1
    except Exception:  # damaged metadata does not spoil the pixels
        return 1

"""Telling a resized or compressed copy of a picture from a picture that is only like it, by their thumbnails."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

from kxsite.engine.formats.images import open_header
from mediaretrieval.engine.images.metadata import moment_taken
from mediaretrieval.engine.images.pixels import frame_count

# Keys are stored, so a change to them needs a migration that deletes the stored ones.
_SKETCH_SIDE = 32
_FREQUENCIES = 12
_KEYS, _BITS = 12, 20
_COSINES = np.cos(np.pi * np.outer(np.arange(_FREQUENCIES), np.arange(_SKETCH_SIDE) + 0.5) / _SKETCH_SIDE)
# A stride with no factor in common with their number gives each key coefficients from all over the spectrum.
_COEFFICIENTS = 1 + np.arange(_KEYS * _BITS).reshape(_KEYS, _BITS) * 37 % (_FREQUENCIES**2 - 1)

_MIN_SIDE = 48  # pixels; anything smaller shows too little to be sure of
_MIN_CONTRAST = 6  # grey levels of standard deviation
_COMPARED_SIDE = 160
_PIXELS_A_CELL = 3  # of the smaller picture, which averages out what compression and resampling do
_COLOUR_CELLS = 4  # along a side; compression keeps colour more coarsely than brightness
# In grey levels. No cell may differ by much, since a burst's frames may differ only in a bird's head.
_MAX_DIFFERENCE, _MAX_MEAN_DIFFERENCE, _MAX_COLOUR_DIFFERENCE = 20, 2.5, 12
_MAX_DIFFERENCE_UNSCALED = 12  # between thumbnails of one size, as a burst's are, since resampling has added nothing
_MAX_SHARE_OF_CONTRAST = 0.6


@dataclass(frozen=True)
class Likeness:
    size: tuple[int, int]  # of the upright original
    moment: str = ""
    keys: tuple[str, ...] = ()

    @classmethod
    def of(cls, original: bytes, thumbnail: bytes, size: tuple[int, int]) -> "Likeness":
        """A thumbnail says nothing of an animation's later frames, so that has no keys."""
        image = open_header(original)
        return cls(size, moment_taken(image), tuple(_keys(thumbnail)) if frame_count(image) == 1 else ())

    def may_be(self, other: "Likeness") -> bool:
        """A copy's sides are rounded, and it may have lost some of its time. A burst's frames differ in time."""
        (width, height), (wide, high) = sorted([self.size, other.size])
        is_same_shape = abs(width * high - height * wide) <= 1.5 * max(wide, high)
        return is_same_shape and (self.moment.startswith(other.moment) or other.moment.startswith(self.moment))


def _keys(thumbnail: bytes) -> list[str]:
    """A copy has some of the same keys, and another picture seldom any. A blank or tiny picture has none.

    They are the bands of a perceptual hash: the signs of the picture's lowest frequencies.
    """
    image = Image.open(io.BytesIO(thumbnail))
    sketch = _cells(image.convert("L"), (_SKETCH_SIDE, _SKETCH_SIDE))
    if min(image.size) < _MIN_SIDE or sketch.std() < _MIN_CONTRAST:
        return []
    signs = (_COSINES @ sketch @ _COSINES.T).ravel() > 0
    return [f"like {band} {np.packbits(signs[bits]).tobytes().hex()}" for band, bits in enumerate(_COEFFICIENTS)]


def is_same_picture(thumbnail: bytes, other: bytes) -> bool:
    pair = [Image.open(io.BytesIO(data)).convert("YCbCr").split() for data in (thumbnail, other)]
    width, height = min(bands[0].size for bands in pair)
    scale = min(1 / _PIXELS_A_CELL, _COMPARED_SIDE / max(width, height))
    size = max(_COLOUR_CELLS, round(width * scale)), max(_COLOUR_CELLS, round(height * scale))
    mine, theirs = (_cells(bands[0], size) for bands in pair)
    difference = np.abs(mine - theirs)
    limit = _MAX_DIFFERENCE_UNSCALED if pair[0][0].size == pair[1][0].size else _MAX_DIFFERENCE
    allowed = min(limit, _MAX_SHARE_OF_CONTRAST * float(mine.std()))
    if difference.max() > allowed or difference.mean() > _MAX_MEAN_DIFFERENCE:
        return False
    coarse = size[0] // _COLOUR_CELLS, size[1] // _COLOUR_CELLS
    mine, theirs = (np.array([_cells(band, coarse) for band in bands[1:]]) for bands in pair)
    return bool(np.abs(mine - theirs).max() <= _MAX_COLOUR_DIFFERENCE)


def _cells(band: Image.Image, size: tuple[int, int]) -> np.ndarray:
    return np.asarray(band.resize(size, Image.Resampling.BILINEAR), np.float32)

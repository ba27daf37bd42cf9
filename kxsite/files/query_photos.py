"""A photo that a visitor searches with. It is only ever held in memory."""

import threading

from PIL import Image

from kxsite.files.pictures import MAX_QUERY_PIXELS, PictureError, decode

ENCODED_SIDE = 896  # pixels on the long side of what the encoder is shown, of an item and of a query photo alike

_decoding = threading.Lock()  # one photo at a time, so that visitors together cannot exhaust the memory


class PhotoError(Exception):
    """Why a query photo cannot be used, in words for whoever sent it."""


def open_photo(data: bytes) -> Image.Image:
    try:
        with _decoding:
            return decode(data, ENCODED_SIDE, MAX_QUERY_PIXELS).image
    except PictureError as error:
        raise PhotoError(f"That photo cannot be used: {error}.") from error

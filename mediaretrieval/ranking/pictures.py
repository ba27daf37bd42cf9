"""What SigLIP's vectors say of a library's pictures."""

import numpy as np

from kxsite.encoders import TextEncoder

# Cosines between a text and a picture. They are small: 0.1 is a sure match.
CONVINCING = 0.055
FAINTEST = 0.02
WIDEST_GAP = 0.1


def showing(pictures: np.ndarray, text: str, encoder: TextEncoder) -> np.ndarray:
    """Each picture's cosine to a text, worded like the captions that the model learnt from."""
    return pictures @ encoder.texts([f"a photo of {text}"])[0]


def fitting(cosines: np.ndarray) -> np.ndarray:
    """The pictures that are worth showing for a text.

    A thing in the background scores no higher than a chance likeness does. So faint matches count only as far as the
    best one proves that the library has such things at all.
    """
    top = cosines.max()
    return cosines >= max(2 * CONVINCING - top, FAINTEST, top - WIDEST_GAP)


def centred(cosines: np.ndarray, photo: np.ndarray, centre: np.ndarray, to_centre: np.ndarray) -> np.ndarray:
    """Cosines to a photo as seen from the library's centre, so that what all its pictures share counts for nothing."""
    square, own = centre @ centre, photo @ centre
    return (cosines - to_centre - own + square) / np.sqrt((1 - 2 * to_centre + square) * (1 - 2 * own + square))

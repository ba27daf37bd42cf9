"""The bytes of a text file as text that can be stored and compared."""

import re
import unicodedata

# Offered every encoding, the detector takes the "µ" or "°" of a short table for a letter of another script.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufeff\ud800-\udfff]")


def decoded(data: bytes) -> str:
    """Reads Unicode, and the Western European encodings of Windows and of the Mac. A byte-order mark is dropped."""
    import chardet  # the admin imports this file, and chardet would slow down every command's start

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return data.decode(found["encoding"] or "utf-8", errors="replace")


def clean(text: str) -> str:
    """Text that can be stored and compared: composed accents, Unix line ends and no control characters."""
    return unicodedata.normalize("NFC", _CONTROLS.sub("", re.sub("\r\n?", "\n", text))).strip()

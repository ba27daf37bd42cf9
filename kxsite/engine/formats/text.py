"""A text file's bytes as text."""

import chardet

# Offered every encoding, the detector takes the "µ" or "°" of a short table for a letter of another script.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman")


def decoded(data: bytes) -> str:
    """Reads Unicode, and the Western European encodings of Windows and of the Mac. A byte-order mark is dropped."""
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return data.decode(found["encoding"] or "utf-8", errors="replace")

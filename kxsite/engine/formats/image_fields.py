"""The text fields inside a picture file, from its XMP, IPTC and EXIF, and the credit and licence among them."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PIL import ExifTags, Image, IptcImagePlugin
from PIL.ImageFile import ImageFile

from kxsite.engine.formats import xmp
from kxsite.engine.formats.text import clean

Fields = dict[str, list[str]]
Source = TypeVar("Source")

_IPTC_FIELDS = {
    5: "title",
    25: "keywords",
    55: "date",
    80: "byline",
    105: "headline",
    110: "credit",
    116: "rights",
    120: "caption",
}


def fields_of(image: ImageFile) -> Fields:
    """A damaged block of metadata costs only itself."""
    blocks = _xmp, _iptc, _exif, _exif_times, _png
    return {name: values for block in blocks for name, values in _read(block, image).items()}


def fields_of_packet(packet: bytes) -> Fields:
    """Of XMP in a file of its own."""
    return _read(xmp.properties, packet)


def licence_in(fields: Fields) -> str:
    return _first(fields, "xmpRights:UsageTerms cc:license dc:rights iptc:rights exif:Copyright png:Copyright")


def credit_in(fields: Fields) -> str:
    creators = [_first(fields, name) for name in ("exif:Artist", "dc:creator", "iptc:byline") if fields.get(name)]
    return intact(creators) or _first(fields, "exif:XPAuthor png:Author photoshop:Credit iptc:credit")


def intact(copies: list[str]) -> str:
    """The first text, or a later one that it is a maimed copy of: EXIF is meant to be ASCII, and IPTC is short."""
    if not copies:
        return ""
    whole = [
        copy
        for copy in copies
        if len(copy) >= len(copies[0]) and all(mine in (its, "?") for mine, its in zip(copies[0], copy, strict=False))
    ]
    return max(whole, key=lambda copy: (len(copy), -copy.count("?")))


def values_in(fields: Fields, names: str) -> list[str]:
    return [value for name in names.split() for value in fields.get(name, [])]


def _first(fields: Fields, names: str) -> str:
    return next(("; ".join(fields[name]) for name in names.split() if fields.get(name)), "")


def _read(block: Callable[[Source], Fields], source: Source) -> Fields:
    try:
        return {name: list(filter(None, map(clean, values))) for name, values in block(source).items()}
    except Exception:  # Pillow reports damage with almost every built-in exception
        return {}


def _xmp(image: ImageFile) -> Fields:
    packet = image.info.get("xmp")
    return xmp.properties(packet) if packet else {}


def _iptc(image: ImageFile) -> Fields:
    records = IptcImagePlugin.getiptcinfo(image) or {}
    found = {name: records.get((2, number)) or [] for number, name in _IPTC_FIELDS.items()}
    return {f"iptc:{name}": _decoded([value] if isinstance(value, bytes) else value) for name, value in found.items()}


def _exif(image: ImageFile) -> Fields:
    exif = Image.Image.getexif(image)  # PNG's own method would first decode the pixels
    found = {}
    for name in ("ImageDescription", "Artist", "Copyright", "Make", "Model"):
        value = exif.get(ExifTags.Base[name], "")
        # Pillow reads these as Latin-1, but most programs write UTF-8.
        found[f"exif:{name}"] = _decoded((value if isinstance(value, bytes) else value.encode("latin-1")).split(b"\0"))
    for name in ("XPTitle", "XPComment", "XPAuthor", "XPKeywords"):
        found[f"exif:{name}"] = [bytes(exif.get(ExifTags.Base[name], b"")).decode("utf-16-le", errors="ignore")]
    return found


def _exif_times(image: ImageFile) -> Fields:
    exif = Image.Image.getexif(image).get_ifd(ExifTags.IFD.Exif)
    names = "DateTimeOriginal", "SubsecTimeOriginal", "DateTimeDigitized"
    return {f"exif:{name}": [str(exif.get(ExifTags.Base[name], ""))] for name in names}


def _png(image: ImageFile) -> Fields:
    return {f"png:{name}": [image.info.get(name, "")] for name in ("Title", "Description", "Author", "Copyright")}


def _decoded(values: Iterable[bytes]) -> list[str]:
    from bs4 import UnicodeDammit  # few pictures need it, and it would slow down every import's start

    return [
        UnicodeDammit(value, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "" for value in values if value
    ]

"""The caption, keywords, credit and licence inside a picture file, from its XMP, IPTC and EXIF."""

import hashlib
import re
from collections.abc import Callable, Iterable

from bs4 import UnicodeDammit
from PIL import ExifTags, Image, IptcImagePlugin
from PIL.ImageFile import ImageFile

from kxsite.engine.formats.images import open_header
from mediaretrieval.engine.images import xmp
from mediaretrieval.engine.images.annotation import Annotation, clean, distinct_tags, is_private

Fields = dict[str, list[str]]

_IPTC_FIELDS = {5: "title", 25: "keywords", 80: "byline", 105: "headline", 110: "credit", 116: "rights", 120: "caption"}
_IPTC_KEYWORD_BYTES = 64
_IPTC_RESOURCE, _IPTC_DIGEST_RESOURCE = 0x0404, 0x0425
_HIERARCHIES = {
    "lr:hierarchicalSubject": "|",
    "mediapro:CatalogSets": "|",
    "digiKam:TagsList": "/",
    "MicrosoftPhoto:LastKeywordXMP": "/",
}
# What cameras write where the photographer wrote nothing.
_CAMERA_FILLER = re.compile(
    r"(\w+ )?digital (still )?camera|(sony|minolta) dsc|samsung( csc| camera pictures)?|<[^<>]*(samsung|digimax)[^<>]*>"
    r"|default|exif_jpeg_\w+|dcim[\\/]\S+|(img|dsc[nf]?)[_-]?\d+(\.\w+)?",
    re.IGNORECASE,
)


def embedded(data: bytes) -> Annotation:
    """What a file says of itself. A damaged block of metadata costs only itself."""
    try:
        image = open_header(data)
    except Exception:  # it is for `decode` to say what is wrong with the picture
        return Annotation()
    fields = {name: values for block in (_xmp, _iptc, _exif, _png) for name, values in _read(block, image).items()}
    licence = _first(fields, "xmpRights:UsageTerms cc:license dc:rights iptc:rights exif:Copyright png:Copyright")
    return Annotation(_description(fields, _iptc_is_newer(image)), _tags(fields), _credit(fields), licence)


def _description(fields: Fields, iptc_is_newer: bool) -> str:
    """The caption, or else the title. EXIF comes first, as the Metadata Working Group's guidelines have it."""
    copies = "iptc:caption dc:description" if iptc_is_newer else "dc:description iptc:caption"
    others = (
        "png:Description exif:XPComment photoshop:Headline iptc:headline dc:title iptc:title exif:XPTitle png:Title"
    )
    captions, titles = (
        [text for text in _all(fields, names) if not _CAMERA_FILLER.fullmatch(text)]
        for names in (f"exif:ImageDescription {copies}", others)
    )
    return _intact(captions or titles[:1])


def _credit(fields: Fields) -> str:
    creators = [_first(fields, name) for name in ("exif:Artist", "dc:creator", "iptc:byline") if fields.get(name)]
    return _intact(creators) or _first(fields, "exif:XPAuthor png:Author photoshop:Credit iptc:credit")


def _intact(copies: list[str]) -> str:
    """The first text, or a later one that it is a maimed copy of: EXIF is meant to be ASCII, and IPTC is short."""
    if not copies:
        return ""
    whole = [
        copy
        for copy in copies
        if len(copy) >= len(copies[0]) and all(mine in (its, "?") for mine, its in zip(copies[0], copy, strict=False))
    ]
    return max(whole, key=lambda copy: (len(copy), -copy.count("?")))


def _tags(fields: Fields) -> list[str]:
    whole = [level for keyword in _all(fields, "dc:subject") for level in _levels(keyword, "|")]
    for name, separator in _HIERARCHIES.items():
        whole += [level for path in fields.get(name, []) for level in _levels(path, separator)]
    whole += [keyword for keywords in _all(fields, "exif:XPKeywords") for keyword in keywords.split(";")]
    cut = {keyword.encode()[:_IPTC_KEYWORD_BYTES].decode(errors="ignore").strip() for keyword in whole}
    whole += [
        level for keyword in _all(fields, "iptc:keywords") if keyword not in cut for level in _levels(keyword, "|")
    ]
    # Windows and digiKam repeat a path among the plain keywords, where a slash may also be part of a name: AC/DC.
    paths = {path for path in _all(fields, "digiKam:TagsList MicrosoftPhoto:LastKeywordXMP") if "/" in path}
    return distinct_tags(tag for tag in whole if tag not in paths)


def _levels(path: str, separator: str) -> list[str]:
    """A private keyword stays whole, or the end of its value would pass for a tag."""
    levels = path.split(separator)
    first = next((at for at, level in enumerate(levels) if is_private(level)), len(levels))
    return [*levels[:first], separator.join(levels[first:])]


def _all(fields: Fields, names: str) -> list[str]:
    return [value for name in names.split() for value in fields.get(name, [])]


def _first(fields: Fields, names: str) -> str:
    return next(("; ".join(fields[name]) for name in names.split() if fields.get(name)), "")


def _read(block: Callable[[ImageFile], Fields], image: ImageFile) -> Fields:
    try:
        return {name: list(filter(None, map(clean, values))) for name, values in block(image).items()}
    except Exception:  # Pillow reports damage with almost every built-in exception
        return {}


def _xmp(image: ImageFile) -> Fields:
    packet = image.info.get("xmp")
    return xmp.properties(packet) if packet else {}


def _iptc(image: ImageFile) -> Fields:
    records = IptcImagePlugin.getiptcinfo(image) or {}
    found = {name: records.get((2, number)) or [] for number, name in _IPTC_FIELDS.items()}
    return {f"iptc:{name}": _decoded([value] if isinstance(value, bytes) else value) for name, value in found.items()}


def _iptc_is_newer(image: ImageFile) -> bool:
    """Programs that keep XMP in step store a digest of the IPTC block, so a wrong one shows a later edit of IPTC."""
    resources = image.info.get("photoshop", {})
    digest = hashlib.md5(resources.get(_IPTC_RESOURCE, b""), usedforsecurity=False).digest()
    return resources.get(_IPTC_DIGEST_RESOURCE, digest) != digest


def _exif(image: ImageFile) -> Fields:
    exif = Image.Image.getexif(image)  # PNG's own method would first decode the pixels
    found = {}
    for name in ("ImageDescription", "Artist", "Copyright"):
        value = exif.get(ExifTags.Base[name], "")
        # Pillow reads these as Latin-1, but most programs write UTF-8.
        found[f"exif:{name}"] = _decoded((value if isinstance(value, bytes) else value.encode("latin-1")).split(b"\0"))
    for name in ("XPTitle", "XPComment", "XPAuthor", "XPKeywords"):
        found[f"exif:{name}"] = [bytes(exif.get(ExifTags.Base[name], b"")).decode("utf-16-le", errors="ignore")]
    return found


def _png(image: ImageFile) -> Fields:
    return {f"png:{name}": [image.info.get(name, "")] for name in ("Title", "Description", "Author", "Copyright")}


def _decoded(values: Iterable[bytes]) -> list[str]:
    return [
        UnicodeDammit(value, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "" for value in values if value
    ]

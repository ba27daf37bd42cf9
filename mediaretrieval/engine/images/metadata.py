"""The caption, keywords, credit and licence inside a picture file, from its XMP, IPTC and EXIF."""

import hashlib
import re

from PIL.ImageFile import ImageFile

from kxsite.engine.formats.image_fields import Fields, credit_in, fields_of, intact, licence_in, values_in
from kxsite.engine.formats.images import open_header
from mediaretrieval.engine.images.annotation import Annotation, distinct_tags, is_private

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
    """What a file says of itself."""
    try:
        image = open_header(data)
    except Exception:  # it is for `decode` to say what is wrong with the picture
        return Annotation()
    fields = fields_of(image)
    return Annotation(_description(fields, _iptc_is_newer(image)), _tags(fields), credit_in(fields), licence_in(fields))


def _description(fields: Fields, iptc_is_newer: bool) -> str:
    """The caption, or else the title. EXIF comes first, as the Metadata Working Group's guidelines have it."""
    copies = "iptc:caption dc:description" if iptc_is_newer else "dc:description iptc:caption"
    others = (
        "png:Description exif:XPComment photoshop:Headline iptc:headline dc:title iptc:title exif:XPTitle png:Title"
    )
    captions, titles = (
        [text for text in values_in(fields, names) if not _CAMERA_FILLER.fullmatch(text)]
        for names in (f"exif:ImageDescription {copies}", others)
    )
    return intact(captions or titles[:1])


def _tags(fields: Fields) -> list[str]:
    whole = [level for keyword in values_in(fields, "dc:subject") for level in _levels(keyword, "|")]
    for name, separator in _HIERARCHIES.items():
        whole += [level for path in fields.get(name, []) for level in _levels(path, separator)]
    whole += [keyword for keywords in values_in(fields, "exif:XPKeywords") for keyword in keywords.split(";")]
    cut = {keyword.encode()[:_IPTC_KEYWORD_BYTES].decode(errors="ignore").strip() for keyword in whole}
    whole += [
        level for keyword in values_in(fields, "iptc:keywords") if keyword not in cut for level in _levels(keyword, "|")
    ]
    # Windows and digiKam repeat a path among the plain keywords, where a slash may also be part of a name: AC/DC.
    paths = {path for path in values_in(fields, "digiKam:TagsList MicrosoftPhoto:LastKeywordXMP") if "/" in path}
    return distinct_tags(tag for tag in whole if tag not in paths)


def _levels(path: str, separator: str) -> list[str]:
    """A private keyword stays whole, or the end of its value would pass for a tag."""
    levels = path.split(separator)
    first = next((at for at, level in enumerate(levels) if is_private(level)), len(levels))
    return [*levels[:first], separator.join(levels[first:])]


def _iptc_is_newer(image: ImageFile) -> bool:
    """Programs that keep XMP in step store a digest of the IPTC block, so a wrong one shows a later edit of IPTC."""
    resources = image.info.get("photoshop", {})
    digest = hashlib.md5(resources.get(_IPTC_RESOURCE, b""), usedforsecurity=False).digest()
    return resources.get(_IPTC_DIGEST_RESOURCE, digest) != digest

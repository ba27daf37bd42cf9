"""The caption, keywords, credit, licence, date and camera inside a picture file, from its XMP, IPTC and EXIF."""

import hashlib
import re

from PIL.ImageFile import ImageFile

from kxsite.engine.formats.image_fields import Fields, credit_in, fields_of, intact, licence_in, values_in
from kxsite.engine.formats.images import open_header
from mediaretrieval.engine.dates import iso_date
from mediaretrieval.engine.images.annotation import Annotation, distinct_tags, is_private
from mediaretrieval.engine.images.boilerplate import is_boilerplate

_IPTC_KEYWORD_BYTES = 64
_IPTC_RESOURCE, _IPTC_DIGEST_RESOURCE = 0x0404, 0x0425
_HIERARCHIES = {
    "lr:hierarchicalSubject": "|",
    "mediapro:CatalogSets": "|",
    "digiKam:TagsList": "/",
    "MicrosoftPhoto:LastKeywordXMP": "/",
}
# When it was taken, the surest first. EXIF's plain DateTime is when the file was last saved.
_DATES = (
    "exif:DateTimeOriginal xmpExif:DateTimeOriginal photoshop:DateCreated iptc:date exif:DateTimeDigitized "
    "xmp:CreateDate"
)
_COMPANY = re.compile(
    r"[ ,]+(corp|co|company|corporation|inc|ltd|imaging|optical|computer|electronics|techwin|ag)\b.*", re.I
)


def embedded(data: bytes) -> Annotation:
    """What a file says of itself."""
    try:
        image = open_header(data)
    except Exception:  # it is for `decode` to say what is wrong with the picture
        return Annotation()
    return annotation_in(fields_of(image), _iptc_is_newer(image))


def annotation_in(fields: Fields, iptc_is_newer: bool = False) -> Annotation:
    camera = _camera(fields)
    date = next(filter(None, map(iso_date, values_in(fields, _DATES))), "")
    description = _description(fields, iptc_is_newer, camera)
    return Annotation(description, _tags(fields), credit_in(fields), licence_in(fields), date, camera)


def moment_taken(image: ImageFile) -> str:
    """The camera's clock as digits, down to any fraction of a second."""
    fields = fields_of(image)
    clock = values_in(fields, "exif:DateTimeOriginal")
    return re.sub(r"\D", "", "".join(clock + values_in(fields, "exif:SubsecTimeOriginal"))) if clock else ""


def _camera(fields: Fields) -> str:
    """Its maker once: "NIKON CORPORATION" and "NIKON D750" give "Nikon D750"."""
    make, model = (
        " ".join(next(iter(values_in(fields, f"exif:{name} tiff:{name}")), "").split()) for name in ("Make", "Model")
    )
    make = _COMPANY.sub("", make)
    if repeated := next(
        (word for word in [make, *make.split()] if f"{model} ".lower().startswith(f"{word} ".lower())), ""
    ):
        make, model = repeated, model[len(repeated) :].strip()
    is_acronym = len(make) <= 3
    return f"{make.title() if not is_acronym and (make.isupper() or make.islower()) else make} {model}".strip()


def _description(fields: Fields, iptc_is_newer: bool, camera: str) -> str:
    """The caption, or else the title. EXIF comes first, as the Metadata Working Group's guidelines have it."""
    copies = "iptc:caption dc:description" if iptc_is_newer else "dc:description iptc:caption"
    others = (
        "png:Description exif:XPComment photoshop:Headline iptc:headline dc:title iptc:title exif:XPTitle png:Title"
    )
    captions, titles = (
        [text for text in values_in(fields, names) if not is_boilerplate(text, camera)]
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

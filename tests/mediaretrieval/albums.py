"""Small picture files, and libraries that are made of them by the real import."""

import io
import random
import zipfile

from PIL import ExifTags, Image

from mediaretrieval import jobs
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.models import Library
from mediaretrieval.services import uploads

FARM = {
    "collie.png": ("A dog herds the sheep", "dog;pet"),
    "puppy.png": ("A young dog chews a bone", "dog;pet"),
    "beagle.png": ("A dog sleeps", "dog;pet"),
    "tractor.png": ("A red tractor ploughs", "tractor;machine"),
    "old-tractor.png": ("A rusty tractor", "tractor;machine"),
}


def png(seed, size=(24, 16)):
    """A picture whose bytes differ for each seed."""
    file = io.BytesIO()
    Image.frombytes("RGB", size, random.Random(seed).randbytes(3 * size[0] * size[1])).save(file, "PNG")
    return file.getvalue()


def scene(seed, size=(320, 240)):
    """A picture with shapes of many sizes, as a photo has."""
    layers = [Image.open(io.BytesIO(png(f"{seed} {side}", (4 * side, 3 * side)))) for side in (2, 10)]
    return Image.blend(*(layer.resize(size, Image.Resampling.BICUBIC) for layer in layers), 0.3)


def photo(image, quality=85, taken="", fraction="", **tags):
    exif, file = Image.Exif(), io.BytesIO()
    exif.update({ExifTags.Base[name]: value for name, value in tags.items()})
    if taken:
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: taken, ExifTags.Base.SubsecTimeOriginal: fraction}
    image.save(file, "JPEG", quality=quality, exif=exif)
    return file.getvalue()


def with_keywords(picture, *keywords):
    """The same pixels, with other metadata."""
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.XPKeywords] = ";".join(keywords).encode("utf-16-le")
    Image.open(io.BytesIO(picture)).save(file, "PNG", exif=exif)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def described(album):
    """The files of an album, given as name → (description, tags), with their sheet."""
    rows = "".join(f"{name},{description},{tags}\n" for name, (description, tags) in album.items())
    return {name: png(name) for name in album} | {"sheet.csv": f"file,description,tags\n{rows}".encode()}


def send(files, slug="farm", publish=True, **for_all):
    """Queue an upload to a library, which is made, and public, if need be."""
    library, _ = Library.objects.get_or_create(slug=slug, defaults={"title": slug.title(), "is_public": True})
    sent = [uploads.IncomingFile(name, io.BytesIO(data)) for name, data in files.items()]
    upload = uploads.receive(library, sent, Annotation(**for_all), publish)
    jobs.IMPORT.enqueue(upload)
    return upload


def found(client, text="", slug="farm", **query):
    reply = client.get(f"/api/libraries/{slug}/images/search", {"q": text, **query})
    return [result["name"] for result in reply.json()["results"]]

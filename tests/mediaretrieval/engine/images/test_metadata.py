import hashlib
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, PngImagePlugin

from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.engine.images.metadata import embedded
from tests.mediaretrieval.albums import photo

CAPTION, KEYWORD, BYLINE, TITLE = 120, 25, 80, 5


def xmp(body, attributes=""):
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:lr="http://ns.adobe.com/lightroom/1.0/" '
        f'xmlns:dk="http://www.digikam.org/ns/1.0/" {attributes}>{body}</rdf:Description></rdf:RDF></x:xmpmeta>'
    ).encode()


def bag(name, *values):
    return f"<{name}><rdf:Bag>{''.join(f'<rdf:li>{value}</rdf:li>' for value in values)}</rdf:Bag></{name}>"


def exif(**fields):
    block = Image.Exif()
    block.update({ExifTags.Base[name]: value for name, value in fields.items()})
    return block


def picture(kind="JPEG", **options):
    Image.new("RGB", (8, 8)).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def with_iptc(jpeg, *records, digest=None):
    block = b"".join(bytes([0x1C, 2, number]) + len(value).to_bytes(2) + value for number, value in records)
    resources = {0x0404: block, 0x0425: digest or hashlib.md5(block).digest()}
    segment = b"Photoshop 3.0\0" + b"".join(
        b"8BIM" + code.to_bytes(2) + b"\0\0" + len(data).to_bytes(4) + data + b"\0" * (len(data) % 2)
        for code, data in resources.items()
    )
    return jpeg[:2] + b"\xff\xed" + (len(segment) + 2).to_bytes(2) + segment + jpeg[2:]


PACKET = xmp(
    '<dc:description><rdf:Alt><rdf:li xml:lang="de">Eine Möwe</rdf:li><rdf:li xml:lang="x-default">A gull</rdf:li>'
    f"</rdf:Alt></dc:description>{bag('dc:subject', 'Larus canus', 'Möwe', 'man, old')}{bag('dc:creator', 'Ann', 'Bo')}"
    f"{bag('lr:hierarchicalSubject', 'Norway|1932')}",
    'dc:rights="CC0"',
)


def png_with_xmp():
    info = PngImagePlugin.PngInfo()
    info.add_itxt("XML:com.adobe.xmp", PACKET.decode())
    return picture("PNG", pnginfo=info)


@pytest.mark.parametrize(
    "data",
    [
        *(picture(kind, xmp=PACKET) for kind in ("JPEG", "WEBP", "AVIF")),
        picture("TIFF", tiffinfo={700: PACKET}),
        png_with_xmp(),
        picture(xmp=PACKET + b"\0 \0"),
        picture(xmp=PACKET.decode().encode("utf-16")),
    ],
    ids=["jpeg", "webp", "avif", "tiff", "png", "padded", "utf-16"],
)
def test_xmp_is_read_whole_from_every_format(data):
    assert embedded(data) == Annotation(
        "A gull", ["Larus canus", "Möwe", "man, old", "Norway", "1932"], "Ann; Bo", "CC0"
    )


def test_a_slash_makes_levels_only_in_a_path():
    packet = xmp(bag("dc:subject", "AC/DC", "People/Ann") + bag("dk:TagsList", "People/Ann"))
    assert embedded(picture(xmp=packet)).tags == ["AC/DC", "People", "Ann"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_iptc_and_exif_text_keeps_its_accents(encoding):
    text = "Möwe – Tromsø".encode(encoding)
    iptc = with_iptc(picture(), (CAPTION, text), (KEYWORD, text), (KEYWORD, b"sea bird"), (BYLINE, b"Ann"))
    assert embedded(iptc) == Annotation("Möwe – Tromsø", ["Möwe – Tromsø", "sea bird"], "Ann")
    assert embedded(picture(exif=exif(ImageDescription=text))).description == "Möwe – Tromsø"


def test_what_windows_writes_is_read():
    block = exif(XPTitle="Möwe\0".encode("utf-16-le"), XPKeywords="sea bird;鳥\0".encode("utf-16-le"))
    assert embedded(picture(exif=block)) == Annotation("Möwe", ["sea bird", "鳥"])


@pytest.mark.parametrize("filler", ["      ", "OLYMPUS DIGITAL CAMERA  ", "SONY DSC"])
def test_a_cameras_filler_is_no_caption(filler):
    jpeg = picture(exif=exif(ImageDescription=filler))
    assert embedded(jpeg).description == ""
    assert embedded(with_iptc(jpeg, (TITLE, b"Gull"))).description == "Gull"


@pytest.mark.parametrize(
    ("make", "model", "camera"),
    [
        ("NIKON CORPORATION", "NIKON D750\0", "Nikon D750"),
        ("OLYMPUS IMAGING CORP.  ", "E-M5", "Olympus E-M5"),
        ("EASTMAN KODAK COMPANY", "KODAK DX4530", "Kodak DX4530"),
        ("Apple", "iPhone 7", "Apple iPhone 7"),
        ("DJI", "FC220", "DJI FC220"),
        ("", "HC600", "HC600"),
    ],
)
def test_a_camera_names_its_maker_once(make, model, camera):
    assert embedded(picture(exif=exif(Make=make, Model=model))).camera == camera


def test_the_date_is_when_it_was_taken_and_never_when_it_was_saved():
    def date(taken):
        return embedded(photo(Image.new("RGB", (8, 8)), taken=taken, DateTime="2020:01:01 00:00:00")).date

    assert list(map(date, ["2012:06:03 23:59:00", "0000:00:00 00:00:00", "    :  :  ", ""])) == [
        "2012-06-03",
        "",
        "",
        "",
    ]
    assert embedded(with_iptc(picture(), (55, b"19320512"))).date == "1932-05-12"


def test_maimed_copies_give_way_to_the_whole_text():
    long = "k" * 70
    packet = xmp(bag("dc:subject", long), 'dc:description="Möwe im Flug"')
    data = with_iptc(picture(xmp=packet, exif=exif(ImageDescription="M?we im")), (KEYWORD, long[:64].encode()))
    assert embedded(data) == Annotation("Möwe im Flug", [long])


def test_iptc_overrules_xmp_only_if_it_was_edited_later():
    jpeg = picture(xmp=PACKET)
    assert embedded(with_iptc(jpeg, (CAPTION, b"A tern"))).description == "A gull"
    assert embedded(with_iptc(jpeg, (CAPTION, b"A tern"), digest=b"x" * 16)).description == "A tern"


def test_a_damaged_block_costs_only_itself():
    assert embedded(picture(xmp=b"\x01<<", exif=exif(ImageDescription="A gull"))).description == "A gull"


@given(st.integers(0, 900), st.binary(min_size=1, max_size=8))
@settings(derandomize=True, deadline=None, max_examples=80)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_any_damage_gives_text_that_can_be_stored(position, noise):
    data = with_iptc(picture(xmp=PACKET, exif=exif(Artist="Ann")), (KEYWORD, b"gull"))
    found = embedded(data[:position] + noise + data[position + len(noise) :])
    assert b"\0" not in "".join([found.description, *found.tags, found.credit, found.licence]).encode()

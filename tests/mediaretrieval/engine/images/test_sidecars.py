import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.engine.images.sidecars import Photos, Sidecar, SidecarError, read_sidecar

LONG = "Screenshot_20190603-101500_A_very_long_name_of_an_app"


def fitted(sidecar, paths, title=""):
    digests, is_certain = Photos((path, path) for path in paths).of(Sidecar(sidecar, "", Annotation(), title))
    return sorted(digests) if is_certain else None


@pytest.mark.parametrize(
    ("sidecar", "paths", "others"),
    [
        ("t/A.XMP", ["t/a.heic", "t/a.jpg"], ["a.jpg", "t/ab.jpg"]),
        ("t/a.JPG.xmp", ["t/a.jpg"], ["t/a.png"]),
        ("t/a.NEF.xmp", ["t/a.NEF", "t/a.jpg"], []),
        ("t/a.mov.xmp", [], ["t/a.jpg"]),
        ("a.xmp", ["t/a.jpg"], []),
        ("a.xmp", [], ["t/a.jpg", "u/a.jpg"]),
        ("1.zip/a.xmp", ["1.zip/a.jpg"], ["2.zip/a.jpg"]),
        ("2.zip/t/a.jpg.json", ["1.zip/t/a-edited.jpg", "1.zip/t/a.jpg"], ["1.zip/t/a(1).jpg", "1.zip/u/a.jpg"]),
        ("t/a.HEIC.supplemental-metadata.json", ["t/a-bearbeitet.jpg", "t/a.HEIC"], []),
        ("t/a.jpg(1).json", ["t/a(1).jpg", "t/a-edited(1).jpg"], ["t/a.jpg", "t/a-edited.jpg"]),
        ("t/a(1).jpg.json", ["t/a(1).jpg"], ["t/a.jpg"]),
        ("t/a.json", ["t/a.jpg"], []),
    ],
)
def test_a_sidecar_finds_its_photos(sidecar, paths, others):
    assert fitted(sidecar, others + paths) == (paths or None)


@given(st.integers(1, len(LONG)), st.sampled_from(["", ".supplemental-metadata"]), st.sampled_from(["", "(1)"]))
def test_takeout_may_cut_a_name_anywhere(length, suffix, counter):
    stem = LONG[:length]
    sidecar = f"{stem}.jpg{suffix}"[:46] + f"{counter}.json"
    paths = [f"{stem[:47]}{each}.jpg" for each in ("", "(1)")]
    assert fitted(sidecar, paths, f"{stem}.jpg") == [f"{stem[:47]}{counter}.jpg"]


def test_takeout_gives_words_and_a_date_but_no_place_or_person():
    record = {
        "title": "a.jpg",
        "description": "A bittern",
        "photoTakenTime": {"timestamp": "1338766200"},
        "geoData": {"latitude": 59.9, "longitude": 10.7},
        "people": [{"name": "A neighbour"}],
    }
    sidecar = read_sidecar("a.jpg.json", json.dumps(record).encode("utf-8-sig"))
    assert sidecar.annotation == Annotation("A bittern", date="2012-06-03")
    assert [sidecar.beside(Annotation(date=own)).date for own in ("2012-06-04", "2001-01-01")] == ["", "2012-06-03"]
    assert read_sidecar("métadonnées.json", b'{"title": "Marsh", "date": {"timestamp": "1"}}') is None


@pytest.mark.parametrize(("name", "data"), [("a.xmp", b""), ("a.xmp", b"<a/>"), ("a.json", b"{"), ("a.json", b"[1]")])
def test_what_is_no_sidecar_is_refused(name, data):
    with pytest.raises(SidecarError):
        read_sidecar(name, data)

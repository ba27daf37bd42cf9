import base64
import json

import pytest

from rdfsearch.engine.keys.annotations import about_in
from rdfsearch.engine.keys.model import About
from tests.mediaretrieval.albums import png
from tests.rdfsearch.graphs import conditions_of, pictures_of, sheet_of, upload_of


def statement(taxon, character, value, frequency=1):
    return {"taxon": taxon, "character": character, "value": value, "frequency": frequency}


PICTURE = f"data:image/png;base64,{base64.b64encode(png('dunnock')).decode()}"
MORPHS = [{"id": "male", "label": "male"}, {"id": "female", "label": "female"}]
SPECIES = [
    {
        "id": "house",
        "scientificName": "Passer domesticus",
        "vernacularName": {"en": "house sparrow"},
        "children": MORPHS,
    },
    {"id": "tree", "scientificName": "Passer montanus", "vernacularName": {"nb": "pilfink", "en": "tree sparrow"}},
]
KEY = {
    "title": {"en": "Sparrows"},
    "creator": "person:1",
    "license": "https://creativecommons.org/licenses/by/4.0/",
    "persons": [{"id": "person:1", "name": "The bird club"}],
    "geography": {"name": "Norway"},
    "taxa": [
        {"id": "passer", "scientificName": "Passer", "rank": "genus", "children": SPECIES},
        {"id": "dunnock", "scientificName": "Prunella modularis", "media": "media:1"},
    ],
    "characters": [
        {"id": "bib", "title": "Bib", "states": [{"id": "bib", "title": "Present"}, {"id": "none", "title": "Absent"}]},
        {
            "id": "size",
            "title": "Size of bib",
            "logicalPremise": "!none",
            "states": [{"id": "large", "title": "Large"}, {"id": "small", "title": "Small"}],
        },
        {"id": "mass", "title": "Mass", "type": "numerical", "unit": "g", "logicalPremise": "mass>3"},
    ],
    "statements": [
        statement("passer", "bib", "bib"),
        statement("female", "bib", "none"),
        statement("dunnock", "bib", "none"),
        statement("male", "size", "large", 0.8),
        statement("male", "size", "small", 0.2),
        statement("tree", "size", "small"),
        statement("tree", "size", "large", 0),
        statement("house", "mass", [24, 38.5]),
    ],
    "mediaElements": [{"id": "media:1", "mediaElement": {"file": {"file": PICTURE, "creator": "person:1"}}}],
}


def test_end_points_inherit_statements_and_keep_their_frequencies():
    index, notes = upload_of({"sparrows.json": json.dumps(KEY)})
    house = {"Other names": "Passer domesticus", "Mass (g)": "24 to 38.5", "Genus": "Passer"}
    assert sheet_of(index) == {
        "house sparrow (male)": house | {"Bib": "Present", "Size of bib": "Large (80%); Small (20%)"},
        "house sparrow (female)": house | {"Bib": "Absent"},
        "tree sparrow": {"Other names": "Passer montanus", "Bib": "Present", "Size of bib": "Small", "Genus": "Passer"},
        "Prunella modularis": {"Bib": "Absent"},
    }
    assert conditions_of(index, "Size of bib") == ["Present"]
    assert index.in_language("nb").entity_name(index.texts.called("tree sparrow")[0]) == "pilfink"
    assert pictures_of(index, "Prunella modularis") == [("media:1", "The bird club", "")]
    assert about_in(index.curation) == About("Sparrows", "", "The bird club", KEY["license"])
    assert notes == [
        "skipped: sparrows.json, line 1: the geographic ranges",
        "skipped: sparrows.json: the condition “mass>3” on “Mass”",
    ]


def test_a_faulty_key_names_the_place():
    index, (note,) = upload_of({"key.json": json.dumps(KEY | {"statements": [statement("tree", "bib", "bib", 7)]})})
    assert index is None and "not a valid Clavis key: statements/0/frequency" in note


@pytest.mark.parametrize("element", [{"url": "https://example.org/a.png"}, {"en": {"url": "a.png"}}, {"en": None}, {}])
def test_a_media_element_without_a_file_costs_only_its_picture(element):
    key = KEY | {"mediaElements": [{"id": "media:1", "mediaElement": element}]}
    index, notes = upload_of({"sparrows.json": json.dumps(key)})
    assert pictures_of(index, "Prunella modularis") == []
    assert "skipped: sparrows.json: the picture “media:1”, for which the key gives no file" in notes

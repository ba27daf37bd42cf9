"""Common ways of writing data give the names, pictures and form that a person expects."""

from rdfsearch.engine.graph.terms import words_from, words_of
from tests.rdfsearch.graphs import EX, facet, form, index_of

VOCABULARIES = "@prefix foaf: <http://xmlns.com/foaf/0.1/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"


def names(index):
    return {index.entity_name(entity) for entity in range(index.features.entity_count)}


def test_an_image_object_gives_its_file():
    found = index_of(
        ':dal a :Dish ; schema:image [ schema:url :page ; schema:contentUrl "https://example.org/d.jpg" ] .'
    )
    assert [found.graph.terms[at] for at in found.depictions.shown] == ['"https://example.org/d.jpg"']


def test_an_honorific_is_not_a_name():
    assert names(index_of(VOCABULARIES + ':Watson a foaf:Person ; foaf:title "Dr" .')) == {"Watson"}


def test_an_empty_string_is_no_value():
    found = index_of(':a :mass 5 ; :hue "red" . :b :mass "" ; :hue " " . :c :mass 7 ; :hue "blue" . :d :mass "" .')
    assert form(found) == {"Mass": {}, "Hue": {"Red": 1, "Blue": 1}}
    assert len(found.features.known[facet(found, "Hue")]) == 2


def test_durations_read_as_words_and_codes_stay():
    found = index_of(':a :cookTime "PT1H15M" . :b :cookTime "PT0H30M" . :c :cookTime "P2D"^^xsd:duration .')
    assert set(form(found)["Cook time"]) == {"1 h 15 min", "30 min", "2 d"}
    assert [words_of('"P3D"'), words_of('"PT"')] == ["P3D", "PT"]


def test_a_relative_and_an_absolute_address_of_one_value_are_one_feature():
    found = index_of("""
        :a a :Bird ; :habitat </bog> . :b a :Bird ; :habitat :bog . :c a :Bird ; :habitat :wood, </wood> .
        </bog> rdfs:label "Bog" . :bog rdfs:label "Bog" . :wood rdfs:label "Wood" . </wood> rdfs:label "Timber" .""")
    assert form(found)["Habitat"] == {"Bog": 2, "Wood": 1, "Timber": 1}


def test_a_superclass_does_not_hide_the_class_that_stands_out():
    species = [f':s{n} a :Species ; rdfs:label "S{n}" ; :a 1 ; :b 2 ; :c 3 ; :d 4 .' for n in range(10)]
    ranks = [f':r{n} a :Genus ; rdfs:label "R{n}" .' for n in range(40)]
    clips = [f':c{n} a :Clip ; rdfs:label "C{n}" ; :e 1 .' for n in range(10)]
    data = "\n".join([*species, *ranks, *clips, ":Species rdfs:subClassOf :Rank . :Genus rdfs:subClassOf :Rank ."])
    assert index_of(data).scope.chosen == f"{EX}Species"


def test_an_ontology_is_searched_for_its_terms_rather_than_its_author():
    terms = [f':T{n} a owl:Class ; rdfs:label "T{n}" ; rdfs:comment "A term." .' for n in range(20)]
    credits = ':o a owl:Ontology ; foaf:maker :me . :me a foaf:Person ; foaf:name "Author" .'
    assert names(index_of("\n".join([VOCABULARIES, credits, *terms]))) >= {"T0", "T4"}


def test_a_datatype_is_called_by_its_own_name():
    assert words_from("<http://www.w3.org/2001/XMLSchema#string>") == "String"

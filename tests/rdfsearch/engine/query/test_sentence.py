import pytest
from hypothesis import given
from hypothesis import strategies as st

from rdfsearch.engine.query.sentence import understand
from rdfsearch.engine.ranking.explain import clue_name
from rdfsearch.engine.ranking.search import answer
from rdfsearch.services.maintenance import DEMO
from tests.rdfsearch.graphs import index_of, ranked

MASS = "Body mass (kg)"


@pytest.fixture(scope="module")
def animals():
    return index_of(DEMO.read_text(encoding="utf-8"))


def read(index, text):
    sentence = understand(index, text)
    return [clue_name(index, clue) for clue in sentence.clues], sentence.rest


@pytest.mark.parametrize(
    ("text", "clues", "rest"),
    [
        (
            "smal spotted cat in the rainforest, not nocturnal, about 10 kg",
            ["Spots", "Rainforest", "Not night", f"{MASS} about 10"],
            "cat",
        ),
        ("a fish with stripes weighing 200g", ["Class: fish", "Stripes", f"{MASS} about 0.2"], ""),
        ("between 500 g and 2 kg, without stripes or spots", [f"{MASS} 0.5 to 2", "Not stripes", "Not spots"], ""),
        ("no more than 5 lbs, non-striped", [f"{MASS} up to 2.268", "Not stripes"], ""),
        ("heavier than 2 tons in Africa", [f"{MASS} at least 2000", "Africa"], ""),
        ("mass 40 -spots", [f"{MASS} about 40", "Not spots"], ""),
        ("crimson, woodland", ["Red", "Forest"], ""),
        ("like a brown bear", [], "brown bear"),
        ("10 in the morning, 3 cm tusks", [], "10 in the morning, 3 cm tusks"),
    ],
)
def test_a_sentence_becomes_clues_and_other_words(animals, text, clues, rest):
    assert read(animals, text) == (clues, rest)


def test_a_value_of_two_facets_goes_to_the_one_that_is_spoken_of(animals):
    facets = [understand(animals, text).clues[0].facet for text in ("a fish", "eats fish")]
    assert [animals.features.facets[facet].label for facet in facets] == ["Class", "Diet"]


def test_slips_are_corrected_visibly_and_real_words_never(animals):
    assert understand(animals, "Pantera onka").corrections == [("Pantera", "panthera"), ("onka", "onca")]
    assert understand(animals, "jagaur", correct=False).text == "jagaur"
    assert understand(animals, "lager upon").corrections == []
    assert ranked(animals, text="jagaur")[0] == "Jaguar"


def test_a_number_goes_to_the_facet_that_is_named_or_has_its_unit():
    index = index_of(""":a a :T ; :length_mm 12 ; :width_mm 4 ; :mass_g 2
        ; :seen "1990"^^xsd:gYear ; :toxic true .
        :b a :T ; :length_mm 55 ; :width_mm 20 ; :mass_g 9 ; :seen "2005"^^xsd:gYear ; :toxic false .""")
    assert read(index, "2 cm wide and 5 cm long, 0.01 kg, after 2000, not toxic")[0] == [
        *("Width (mm) about 20", "Length (mm) about 50", "Mass (g) about 10", "Seen at least 2001"),
        "Toxic: no",
    ]


def test_irregular_plurals_record_numbers_and_denied_words():
    index = index_of(""":a a :T ; rdfs:label "Snow goose" ; :record "M:ent:42" ;
        rdfs:comment "A loud winter visitor." .
        :b a :T ; rdfs:label "Ent 42 moth" ; :record "M:ent:24" ;
        rdfs:comment "A quiet visitor to lamps in the winter." .""")
    assert ranked(index, text="geese") == ["Snow goose"]
    assert ranked(index, text="m:ENT:42")[0] == ranked(index, text="winter visitor")[0] == "Snow goose"
    assert ranked(index, text="winter visitor, not loud")[0] == "Ent 42 moth"


def test_names_and_descriptions_follow_the_readers_language(birds):
    heron = int(birds.texts.called("grey heron")[0])
    assert [birds.in_language(code).entity_name(heron) for code in ("fr-CA", "de", "")] == [
        *("Héron cendré", "Grey heron", "Grey heron")
    ]


PIECES = [
    "not",
    "no",
    "-",
    '"',
    ",",
    "10",
    "1e99",
    "kg",
    "°C",
    "to",
    "under",
    "spots",
    "é",
    "\u0301",
    "’",
    "g/",
    "smal",
    *"heaviest than the size of a lion or and with on is cannot fly nine 1920s tiny its red . sized eats".split(),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12), st.sampled_from(["", " "]))
def test_no_text_causes_an_error(animals, pieces, glue):
    found = answer(animals, [], glue.join(pieces), 3)
    assert found.probabilities.sum() + found.none_of_these in (0, pytest.approx(1, abs=1e-4))

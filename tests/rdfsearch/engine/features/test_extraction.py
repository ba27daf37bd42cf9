import math

import pytest

from rdfsearch.engine.features.numbers import number_in
from tests.rdfsearch.graphs import EX, clue, form, index_of, ranked

XSD = "http://www.w3.org/2001/XMLSchema#"


def test_the_form_has_words_counts_and_broader_values(birds):
    assert form(birds) == {
        "Colour": {"Brown": 3, "Blue": 1, "Grey": 1},
        "Habitat": {"Wetland": 3, "Marsh": 2, "River": 2, "Wood": 2},
        "Eats": {"Fish": 3, "Insects": 1, "Mice": 1},
        "Mass": {},
    }


def test_aliases_merge_under_the_label_that_one_of_them_has():
    index = index_of(f"""
        :a a :T ; :zone <{EX}Neo#ecozone> . :b a :T ; :zone <{EX}Neo#ecozones> . :c a :T ; :zone <{EX}Afro#ecozones> .
        <{EX}Neo#ecozone> rdfs:label "Neotropical" .""")
    assert form(index)["Zone"] == {"Neotropical": 2, "Afro": 1}
    assert clue(index, "Zone", EX + "Neo#ecozones") == clue(index, "Zone", EX + "Neo#ecozone")


def test_homonyms_and_neighbours_in_one_namespace_stay_apart():
    index = index_of(f"""
        :a a :T ; :town :perth1 ; :eats <{EX}t#fish> . :b a :T ; :town :perth2 ; :eats <{EX}t#insects> .
        :perth1 rdfs:label "Perth" . :perth2 rdfs:label "Perth" .""")
    assert clue(index, "Town", EX + "perth1") != clue(index, "Town", EX + "perth2")
    assert form(index)["Eats"] == {"Fish": 1, "Insects": 1}


def test_letter_case_does_not_split_a_value_unless_it_is_all_there_is():
    index = index_of(':a a :T ; :v "green", "CO" . :b a :T ; :v "Green", "Co" . :c a :T ; :v "red" .')
    assert form(index)["V"] == {"Green": 2, "CO": 1, "Co": 1, "Red": 1}


def test_predicates_that_state_the_same_facts_are_one_facet_under_the_better_attested_name():
    statements = "".join(
        f":s{n} a :T ; :livesIn <{EX}H{n % 6}#habitat> ; :growsIn <{EX}H{n % 6}#habitats> ."
        f'<{EX}H{n % 6}#habitat> rdfs:label "H{n % 6}" .'
        for n in range(12)
    )
    index = index_of(statements)
    assert form(index) == {"Lives in": {f"H{n}": 2 for n in range(6)}}
    assert index.features.facets[0].predicates == [EX + "livesIn", EX + "growsIn"]


def test_yes_no_predicates_that_agree_stay_apart():
    statements = "".join(f":s{n} a :T ; :fur {str(n < 6).lower()} ; :milk {str(n < 6).lower()} ." for n in range(12))
    assert set(form(index_of(statements))) == {"Fur", "Milk"}


def test_intermediate_nodes_lists_and_inverse_links_are_followed():
    index = index_of("""
        :a a :Work ; :P108i_was_produced_by :a-making ; :medium [ rdf:value "oil" ] ; :keywords ("sea" "ship") .
        :b a :Work ; :P108i_was_produced_by :b-making ; :medium [ rdfs:label "ink" ] ; :keywords ("sea") .
        :c a :Work ; :P108i_was_produced_by :c-making ; :medium [ rdf:value "oil" ] ; :keywords ("farm") .
        :a-making :by :p1 ; :span [ :start "1890-05-01"^^xsd:date ] . :b-making :by :p2 .
        :c-making :by :p1 ; :span [ :start "ca. 1925"^^xsd:date ] .
        :p1 rdfs:label "First painter" . :p2 rdfs:label "Second painter" .
        :show rdfs:label "Spring show" ; :exhibit :b, :c .""")
    offered = form(index)
    assert offered["Production by"] == {"First painter": 2, "Second painter": 1}
    assert offered["Keywords"] == {"Sea": 2, "Ship": 1, "Farm": 1}
    assert offered["Medium"] == {"Oil": 2, "Ink": 1}
    assert offered["Exhibit of"] == {"Spring show": 2}
    assert ranked(index, clue(index, "Production start", "1920"))[0] == "C"


def test_identifiers_and_what_is_true_of_all_are_not_asked_about():
    statements = "".join(
        f':s{n} a :T ; :record "R{n}" ; :id {n} ; :owner :us ; :side "{"LR"[n % 2]}" .' for n in range(30)
    )
    index = index_of(statements)
    assert set(form(index)) == {"Side"}
    assert ranked(index, text="R17") == ["S17"]


def test_a_flag_that_is_stated_only_when_true_is_offered():
    statements = "".join(f":s{n} a :T {'; :venomous true' * (n < 3)} ." for n in range(30))
    assert form(index_of(statements)) == {"Venomous": {"Yes": 3}}


@pytest.mark.parametrize(
    ("values", "label", "numbers"),
    [
        (['"7 kg"', '"500 g"', '"2kg"'], "V (kg)", [7, 0.5, 2]),
        (['"10 °C"', '"212 °F"', '"0°C"'], "V (°C)", [10, 100, 0]),
        (['"200 calories"', "90", '"40 calories"'], "V (cal)", [200, 90, 40]),
        (
            [f'[ schema:value {n} ; schema:unitCode "{u}" ]' for n, u in [(7, "KGM"), (500, "GRM"), (1, "KGM")]],
            "V (kg)",
            [7, 0.5, 1],
        ),
        (
            [f"[ :numericValue {n} ; :unit :{u} ]" for n, u in [(2, "M"), (50, "CentiM"), (1, "M")]],
            "V (m)",
            [2, 0.5, 1],
        ),
        (
            [f'[ rdf:value {n} ; :currency "{u}" ]' for n, u in [(5, "EUR"), (900, "JPY"), (8, "EUR")]],
            "V (EUR)",
            [5, 8],
        ),
    ],
)
def test_numbers_are_brought_into_one_unit(values, label, numbers):
    index = index_of("".join(f":s{n} a :T ; :v {value} ." for n, value in enumerate(values)))
    assert form(index) == {label: {}}
    assert index.features.numbers.values_of(0).tolist() == pytest.approx(numbers)


def test_a_number_before_a_word_is_no_amount():
    assert form(index_of(':a a :T ; :v "3 Musketeers" . :b a :T ; :v "101 Dalmatians" .'))["V"] == {
        "3 Musketeers": 1,
        "101 Dalmatians": 1,
    }


def test_a_bare_code_is_offered_by_example():
    index = index_of("""@prefix wdt: <http://www.wikidata.org/prop/direct/> .
        :a a :T ; rdfs:label "Sencha" ; wdt:P31 :Q6097 ; wdt:P99999 :Q1 .
        :c a :T ; rdfs:label "Bleach" ; wdt:P31 :Q11173 .
        :b a :T ; rdfs:label "Matcha" ; wdt:P31 :Q6097 ; wdt:P99999 :Q2 .""")
    assert form(index) == {"Kind": {"Like Sencha and Matcha": 2}}


def test_a_cycle_of_broader_terms_does_no_harm():
    index = index_of(":a a :T ; :in :x . :b a :T ; :in :z . :x skos:broader :y . :y skos:broader :x .")
    assert form(index)["In"] == {"X": 1, "Y": 1, "Z": 1}


@pytest.mark.parametrize(
    ("literal", "number"),
    [
        (f'"007"^^<{XSD}integer>', 7),
        ('"1.5e3"', 1500),
        (f'"-0050"^^<{XSD}gYear>', -50),
        (f'"1931-00-00"^^<{XSD}date>', 1931),
        ('"007"', None),
        ('"12 cm"', None),
        (f'"INF"^^<{XSD}double>', None),
        ('"1e999"', None),
    ],
)
def test_numbers_are_read_from_literals(literal, number):
    found = number_in(literal)[0]
    assert (None if math.isnan(found) else found) == number


def test_a_list_of_any_length_gives_all_its_members_and_a_ring_ends():
    members = " ".join(f'"author{number}"' for number in range(90))
    index = index_of(f"""
        :a a :Work ; :by ({members}) . :b a :Work ; :by _:ring .
        _:ring rdf:first "one" ; rdf:rest [ rdf:first "two" ; rdf:rest _:ring ] .""")
    assert set(form(index)["By"]) == {"One", "Two", *(f"Author{number}" for number in range(90))}


def test_character_references_are_shown_as_characters():
    index = index_of("""
        :a a :Work ; rdfs:label "Caf&eacute;" ; :rights "&#169; R&D &nosuch;" .
        :b a :Work ; :rights "&#xA9; R&D &nosuch;" . :c a :Work ; :rights "free" .""")
    assert form(index)["Rights"] == {"© R&D &nosuch;": 2, "Free": 1}
    assert "Café" in map(index.entity_name, range(3))

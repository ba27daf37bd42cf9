import math

import numpy as np
import pyoxigraph
import pytest

from rdfsearch.engine.features.clues import either
from rdfsearch.engine.query.lookup import amount_in
from rdfsearch.engine.ranking.explain import MatchStatus, exact_count
from rdfsearch.engine.ranking.questions import next_question
from rdfsearch.engine.ranking.related import similar
from rdfsearch.engine.ranking.search import answer
from rdfsearch.engine.ranking.sparql import exact_query
from rdfsearch.engine.ranking.why_not import recorded_instead
from tests.rdfsearch.graphs import EX, clue, facet, index_of, ntriples, ranked


def test_a_wrong_feature_lowers_an_entity_without_removing_it(birds):
    true_clues = [clue(birds, "Colour", "blue"), clue(birds, "Habitat", EX + "river"), clue(birds, "Mass", 42.0)]
    sure = answer(birds, true_clues, "", 10)
    mistaken = answer(birds, [*true_clues, clue(birds, "Eats", EX + "insects")], "", 10)
    kingfisher = sure.entities[0]
    assert birds.entity_name(kingfisher) == birds.entity_name(mistaken.entities[0]) == "Kingfisher"
    assert mistaken.probabilities[kingfisher] < sure.probabilities[kingfisher]
    assert mistaken.statuses[0].tolist() == [MatchStatus.MATCHING] * 3 + [MatchStatus.CONFLICTING]
    assert mistaken.probabilities.sum() + mistaken.none_of_these == pytest.approx(1)


@pytest.mark.parametrize("absent", [False, True])
def test_no_value_ranks_between_agreeing_and_conflicting(birds, absent):
    found = answer(birds, [clue(birds, "Colour", "brown", absent)], "", 10)
    agreeing = 2 if absent else 3
    assert birds.entity_name(found.entities[agreeing]) == "Dodo"
    expected = [MatchStatus.MATCHING] * agreeing + [MatchStatus.UNKNOWN] + [MatchStatus.CONFLICTING] * (5 - agreeing)
    assert found.statuses[:, 0].tolist() == expected


@pytest.mark.parametrize(
    ("amount", "first"),
    [
        ("10", "Wren"),
        ("1,700", "Grey heron"),
        ("100 to 600", "Tawny owl"),
        ("under 20", "Wren"),
        ("> 1000", "Grey heron"),
    ],
)
def test_a_number_need_only_be_roughly_right(birds, amount, first):
    assert ranked(birds, clue(birds, "Mass", amount))[0] == first


@pytest.mark.parametrize("amount", ["0", "-5", "1e99"])
def test_a_number_far_from_all_leaves_probabilities_finite(birds, amount):
    assert np.isfinite(answer(birds, [clue(birds, "Mass", amount)], "", 10).probabilities).all()


def test_years_are_not_matched_within_a_share_of_their_size():
    index = index_of("".join(f":y{year} a :T ; :made {year} ." for year in range(1800, 2000, 25)))
    found = answer(index, [clue(index, "Made", 1902.0)], "", 10)
    assert index.entity_name(found.entities[0]) == "Y1900"
    assert (found.statuses == MatchStatus.MATCHING).sum() <= 2


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("12,5", (12.5, 12.5)),
        ("0,125", (0.125, 0.125)),
        ("12,500", (12500, 12500)),
        ("-5 to -10", (-10, -5)),
        ("10-20", (10, 20)),
        ("At least 3", (3, math.inf)),
        ("big", None),
        ("1e400", None),
    ],
)
def test_amounts_are_read_as_people_type_them(text, bounds):
    assert amount_in(text) == bounds


def test_words_find_names_in_any_language_descriptions_and_features(birds):
    assert ranked(birds, text="HERON cendre") == ranked(birds, text="the shallow") == ["Grey heron"]
    assert set(ranked(birds, text="wetlands")[:3]) == {"Grey heron", "Kingfisher", "Bittern"}
    assert ranked(birds, text="the xqzjv") == ranked(birds, text="?!") == ranked(birds) == []


def test_words_and_features_make_one_ranking(birds):
    assert ranked(birds, clue(birds, "Colour", "brown"), text="fish")[0] == "Bittern"


def test_an_exact_name_comes_first():
    index = index_of(""":a a :T ; rdfs:label "Fox" ; skos:altLabel "Reynard, the tod of old tales" .
        :b a :T ; rdfs:label "Fox moth" ; rdfs:comment "Fox red, fox furred." . :c a :T ; rdfs:label "Hare" .""")
    assert ranked(index, text="fox") == ["Fox", "Fox moth"]


def test_similar_entities_share_features(birds):
    names = [birds.entity_name(entity) for entity in range(6)]
    assert names[similar(birds, names.index("Wren"), 3)[0]] == "Tawny owl"


def test_the_next_question_divides_the_candidates_and_respects_skips(birds):
    clues = [clue(birds, "Habitat", EX + "wood")]
    probabilities = answer(birds, clues, "", 1).probabilities
    assert birds.feature_name(next_question(birds.features, probabilities, clues).feature) in ("Insects", "Mice")
    skipped = [facet(birds, label) for label in ("Eats", "Habitat", "Mass")]
    assert next_question(birds.features, probabilities, clues, skipped).facet == facet(birds, "Colour")
    assert next_question(birds.features, probabilities, clues, range(len(birds.features.facets))) is None


def test_typing_completes_to_values_and_facets(birds):
    def complete(typed):
        return [birds.feature_name(at) for at in birds.completions.complete(birds.features, typed, 5)]

    assert complete("b") == ["Brown", "Blue"]
    assert complete("eats m") == ["Mice"]
    assert complete("zz") == []


def test_a_near_empty_record_does_not_lead_on_its_one_feature():
    full = "".join(
        f":f{n} a :T ; :kind :k{n % 2} ; " + " ; ".join(f":p{p} :v{(n + p) % 3}" for p in range(9)) + " ."
        for n in range(8)
    )
    index = index_of(full + ":stub a :T ; :kind :k0 .")
    assert ranked(index, clue(index, "Kind", EX + "k0")).index("Stub") == 4


def test_a_stub_that_repeats_a_record_is_no_result_but_a_homonym_is():
    index = index_of("""<Fox#species> a :T ; rdfs:label "Fox" ; :colour "red" .
        <Fox#class> a :T ; rdfs:label "Fox" .
        <all#1> a :T ; rdfs:label "Hare" ; :colour "brown" . <all#2> a :T ; rdfs:label "Hare" .
        <all#3> a :T ; rdfs:label "Mole" .""")
    assert ranked(index, text="fox") == ["Fox"]
    assert ranked(index, text="hare") == ["Hare", "Hare"]


@pytest.mark.parametrize(
    ("amount", "matches"), [("30", 1), ("20 to 25", 1), ("under 9", 1), ("over 51", 1), ("500", 0)]
)
def test_any_number_within_a_recorded_range_matches(amount, matches):
    index = index_of(":wide a :T ; :length 10, 50 . :low a :T ; :length 2, 3 . :high a :T ; :length 55 .")
    said = [clue(index, "Length", amount)]
    store = pyoxigraph.Store()
    store.load(ntriples(index.graph), pyoxigraph.RdfFormat.N_TRIPLES)
    assert (answer(index, said, "", 3).statuses == MatchStatus.MATCHING).sum() == matches
    assert len(list(store.query(exact_query(index, said)))) == exact_count(index.features, said) == matches
    assert ranked(index, clue(index, "Length", "30"))[0] == "Wide"


def test_a_denial_of_several_values_is_refuted_by_the_one_that_the_entity_has(birds):
    denial = either([clue(birds, "Colour", colour, absent=True) for colour in ("brown", "grey")])
    assert recorded_instead(birds, birds.texts.called("Grey heron")[0], denial) == "Colour: Grey"

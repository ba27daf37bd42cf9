import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.truthful_player import walk
from rdfsearch.engine.classifiers.visitors import ErrorRates
from rdfsearch.engine.features.clues import Measure, Trait
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from rdfsearch.engine.ranking.photo_prior import PhotoPrior
from rdfsearch.engine.ranking.questions import next_choice, next_question
from rdfsearch.engine.ranking.search import answer, rank_of
from rdfsearch.engine.ranking.why_not import explain_rank
from rdfsearch.services.maintenance import DEMO, DEMO_QUESTIONS
from tests.rdfsearch.graphs import EX, clue, facet, index_of, upload_of


def entity_called(index, name):
    return int(index.texts.called(name)[0])


@pytest.fixture(scope="module")
def animals():
    return DatasetIndex.of(Graph.of([read(DEMO.name, DEMO.read_bytes(), DEFAULT_BASE)]))


def is_true_of(index, entity, question):
    if isinstance(question, Trait):
        return question.feature in index.features.traits[entity]
    return index.features.numbers_of(entity)[question.facet][0] <= question.high


def play(index, entity, questions, wrong_at=None):
    replies = []
    for number in range(questions):
        found = answer(index, replies, "", 1)
        question = next_question(index.features, found.probabilities, replies)
        replies.append(replace(question, absent=is_true_of(index, entity, question) == (number == wrong_at)))
    return answer(index, replies, "", 5)


def first_question(index, *clues, **options):
    return next_question(index.features, answer(index, clues, "", 1).probabilities, clues, **options)


@given(entity=st.integers(0, 99), wrong_at=st.integers(0, 5))
def test_the_key_recovers_from_any_early_wrong_reply(animals, entity, wrong_at):
    found = play(animals, entity, 20, wrong_at)
    assert found.entities[0] == entity
    assert found.probabilities.sum() + found.none_of_these == pytest.approx(1, abs=1e-5)


def test_the_wrong_reply_is_named_and_a_true_run_has_none(animals):
    jaguar = entity_called(animals, "jaguar")
    assert play(animals, jaguar, 16, wrong_at=0).outlier.position == 0
    assert play(animals, jaguar, 16).outlier is None


def test_a_number_that_is_a_little_out_is_no_mistake(birds):
    true_clues = [clue(birds, "Colour", "blue"), clue(birds, "Habitat", EX + "river")]
    assert answer(birds, [*true_clues, clue(birds, "Mass", 54.0)], "", 1).outlier is None
    assert answer(birds, [*true_clues, clue(birds, "Mass", 4.0)], "", 1).outlier.position == 2


def test_a_yes_to_a_rare_feature_says_less_than_volunteering_it(animals):
    rare = int(np.flatnonzero(animals.features.listed & (animals.features.postings.sizes == 1))[0])
    trait, (holder,) = Trait(int(animals.features.facet[rare]), rare), animals.features.postings[rare]
    careful = replace(animals, error_rates=ErrorRates(careless=0, careful_guessing=0.14))
    asked = answer(careful, [replace(trait, asked=True)], "", 1)
    # One animal says yes rightly 93 times in 100, and each of the other 99 wrongly 7 times.
    assert asked.probabilities[holder] / (1 - asked.none_of_these) == pytest.approx(93 / (93 + 99 * 7), rel=0.01)
    assert answer(animals, [trait], "", 1).probabilities[holder] > 2 * asked.probabilities[holder]


def test_an_entity_left_out_of_the_data_makes_no_other_near_certain(animals):
    text = DEMO.read_text()
    for name in ("Jaguar", "Giraffe", "Emperor penguin"):
        entity = entity_called(animals, name)
        records = text.split("\n\n")
        rest = [record for record in records if f'"{name}"' not in record]
        assert len(rest) == len(records) - 1
        without = DatasetIndex.of(Graph.of([read("rest.ttl", "\n\n".join(rest).encode(), DEFAULT_BASE)]))
        said = [
            (animals.features.facets[animals.features.facet[at]].label, animals.feature_name(at))
            for at in animals.features.traits[entity][animals.features.traits.values_of(entity)]
            if animals.features.listed[at] and len(animals.features.postings[at]) > 1
        ] + [("Body mass (kg)", *next(iter(animals.features.numbers_of(entity).values())))]
        present, absent = (answer(c, [clue(c, *pair) for pair in said], "", 1) for c in (animals, without))
        assert present.none_of_these < 0.05
        assert absent.probabilities.max() < 0.9 and absent.none_of_these > 0.1


def test_a_number_is_asked_as_a_round_bound_that_halves_the_candidates():
    index = index_of("".join(f":n{mass} a :T ; :mass {mass} ." for mass in (3, 7, 13, 37, 170, 410, 890, 2300)))
    assert first_question(index) == Measure(0, -math.inf, 80)
    heavy = Measure(0, 80, math.inf, asked=True)
    assert 170 < first_question(index, heavy).high < 890
    assert first_question(index, clue(index, "Mass", 400.0)) is None


def test_what_can_be_seen_is_asked_before_a_rank_that_divides_better():
    index = index_of(
        "".join(f':e{n} a :T ; :sippe :s{n % 12} ; :stamm :t{n % 2} ; :colour "c{n // 40}" .' for n in range(42))
    )
    assert first_question(index, skipped=[facet(index, "Stamm")]).facet == facet(index, "Colour")
    assert [about.label for about in index.features.facets if about.is_rank] == ["Sippe"]


def test_a_facet_is_no_rank_for_its_name_or_its_many_values():
    index = index_of("".join(f':e{n} a :T ; :fontFamily :f{n % 12} ; :weight "w{n % 5}" .' for n in range(60)))
    assert not any(about.is_rank for about in index.features.facets)


def test_a_yes_or_no_facet_is_asked_about_once():
    index = index_of("".join(f":e{n} a :T ; :flies {str(n < 3).lower()} ." for n in range(6)))
    assert first_question(index, first_question(index)) is None


def test_a_choice_is_of_the_facet_whose_pick_says_most():
    index = index_of("".join(f':e{n} a :T ; :side "s{n % 2}" ; :colour "c{min(n // 2, 5)}" .' for n in range(14)))
    flat = np.full(14, 1 / 14)
    assert next_question(index.features, flat, []).facet == facet(index, "Side")
    choice = next_choice(index.features, flat, [])
    assert [index.feature_name(option.feature) for option in choice.options] == ["c5", "c0", "c1", "c2", "c3", "c4"]
    assert next_choice(index.features, flat, choice.options[:1]).facet == facet(index, "Side")


def test_a_question_that_the_visitor_is_unsure_of_is_not_asked_again(animals):
    unsure = []
    while len(unsure) < 10:
        question = first_question(animals, skipped=[facet(animals, "Body mass (kg)")], unsure=unsure)
        assert question not in unsure
        unsure.append(question)


def test_any_entity_has_the_rank_that_a_longer_list_gives_it(birds):
    clues = [clue(birds, "Colour", "brown")]
    short, whole = answer(birds, clues, "", 1), answer(birds, clues, "", 6)
    assert [rank_of(short, entity) for entity in whole.entities] == [1, 2, 3, 4, 5, 6]


def test_a_photo_is_a_prior_that_clues_overrule(birds):
    wren, owl = entity_called(birds, "Wren"), entity_called(birds, "Tawny owl")
    cosines = np.full(6, 0.05, np.float32)
    cosines[[wren, owl]] = 0.13, 0.12
    photo_prior = PhotoPrior.read(birds, PhotoPrior.of(cosines).token(birds))
    assert answer(birds, [], "", 2, photo_prior=photo_prior).entities.tolist() == [wren, owl]
    assert answer(birds, [clue(birds, "Eats", EX + "mice")], "", 1, photo_prior=photo_prior).entities.tolist() == [owl]
    assert answer(birds, [], "", 1, photo_prior=PhotoPrior.of(cosines / 4)).none_of_these > 0.9


def test_a_photo_that_is_like_nothing_ranks_nothing(birds):
    invoice = PhotoPrior.read(birds, PhotoPrior.of(np.linspace(-0.05, -0.02, 6)).token(birds))
    alone = answer(birds, [], "", 6, photo_prior=invoice)
    assert (len(alone.entities), alone.none_of_these) == (0, 0.99)
    brown = [clue(birds, "Colour", "brown")]
    with_photo, without = answer(birds, brown, "", 6, photo_prior=invoice), answer(birds, brown, "", 6)
    assert with_photo.probabilities == pytest.approx(without.probabilities)


@given(token=st.text(max_size=40) | st.from_regex(r"[A-Za-z0-9_-]{0,40}", fullmatch=True))
def test_a_made_up_photo_token_is_refused(birds, token):
    assert PhotoPrior.read(birds, token) is None


def test_with_true_answers_the_sample_animals_are_found_in_at_most_six_questions():
    animals = upload_of({path.name: path.read_bytes() for path in (DEMO, DEMO_QUESTIONS)})[0]
    walks = [walk(animals, entity) for entity in range(0, animals.features.entity_count, 3)]
    assert all(is_found for is_found, _ in walks)
    assert np.median([len(asked) for _, asked in walks]) <= 6


def test_a_typed_number_fits_anywhere_within_a_range():
    index = index_of(":wide a :T ; :size 10, 400 . :low a :T ; :size 5, 12 . :high a :T ; :size 300, 500 .")
    found = answer(index, [Measure(facet(index, "Size"), 90, 90, asked=True)], "", 3)
    assert index.entity_name(found.entities[0]) == "Wide" and found.probabilities.max() > 0.6


def test_why_not_takes_the_likeliest_of_that_name_and_no_word_of_a_description(animals):
    def meant(name, text):
        explained = explain_rank(animals, answer(animals, [], text, 5), name)
        return explained and animals.entity_name(explained.entity)

    assert (meant("fox", "white, tundra"), meant("foxes", "towns and gardens, orange")) == ("Arctic fox", "Red fox")
    assert meant("leopard", "mountains, grey, rosettes") == "Leopard"
    assert meant("caiman", "night") is None and meant("hippo", "night") == "Hippopotamus"

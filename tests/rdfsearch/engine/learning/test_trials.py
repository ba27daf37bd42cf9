import math

import numpy as np
import pytest
from scipy.special import softmax

from kxsite.engine import builds
from rdfsearch.engine.learning.confirmations import FOLDS, Confirmation, Folds
from rdfsearch.engine.learning.descriptions import Description
from rdfsearch.engine.learning.held_back import HeldBack
from rdfsearch.engine.learning.lessons import Lessons
from rdfsearch.engine.learning.term_counts import TermCounts
from rdfsearch.engine.learning.trials import Trials
from rdfsearch.engine.query.sentence import Sentence
from tests.rdfsearch.graphs import clue, index_of

THINGS, CONFIRMED = 30, 6
NICKNAMES = ["plump", "sleek", "shaggy", "stubby", "glossy", "spiky"]


@pytest.fixture(scope="module")
def things():
    return index_of(
        "".join(
            f':t{at:02} a :T ; rdfs:label "Lot {at}" ; :kind "k{at % 6}" ; :size "s{at // 6}" .' for at in range(THINGS)
        )
    )


def quietly(*_):
    pass


def said(text, *clues):
    return Description(list(clues), Sentence(text, wanted=text))


def nicknamed(answers):
    """The nth description has the nth nickname in turn, whatever its answer."""
    texts = [f"{NICKNAMES[at % CONFIRMED]} thing {at}" for at in range(len(answers))]
    return [Confirmation(text, said(text), [int(answer)]) for text, answer in zip(texts, answers, strict=True)]


def first_stage(sharpness=1.0):
    """It favours the entity that a description's number stands for, among much noise."""

    def probabilities(description):
        number = int(description.sentence.text.split()[-1])
        scores = np.random.default_rng(number).normal(size=THINGS) + (np.arange(THINGS) == number % CONFIRMED)
        return np.exp(sharpness * scores) / np.exp(sharpness * scores).sum()

    return probabilities


def counted(index, answers, sharpness=1.0):
    trials = Trials.of(index, nicknamed(answers), first_stage(sharpness))
    trials.try_counts(quietly)
    return trials


def test_the_counts_on_a_worked_example():
    counts = TermCounts.of([Confirmation("", said(text), [entity]) for text, entity in [("red", 4), ("blue", 7)]])
    # Each word is half of the background, and so has ten of the prior's twenty: (1 + 10) / 21 and 10 / 21, over ½.
    assert counts.entities.tolist() == [4, 7]
    assert counts.log_ratios(said("the reds")) == pytest.approx([math.log(22 / 21), math.log(20 / 21)])
    assert counts.log_ratios(said("green")) is None


def test_a_word_that_the_data_lacks_is_learnt_and_an_exact_name_is_left_alone(things, tmp_path):
    trials = counted(things, np.arange(120) % CONFIRMED)
    (trial,) = trials.results
    assert trial.passes and trial.after > trial.before + 0.25
    assert trial.others > -0.03
    lessons = builds.read(tmp_path / builds.write(tmp_path, 1, Lessons("witness", trials.lessons)), Lessons)
    assert lessons.log_odds(things, said("rather shaggy")).argmax() == 2
    assert lessons.log_odds(things, said("number 7")) is not None
    assert lessons.log_odds(things, said("Lot 7")) is None


def test_the_weight_follows_the_scale_of_the_first_stage(things):
    mild, sharp = (counted(things, np.arange(120) % CONFIRMED, sharpness).lessons[0] for sharpness in (1, 4))
    assert sharp.weighting.weight == pytest.approx(4 * mild.weighting.weight, rel=0.15)


@pytest.mark.parametrize("seed", range(8))
def test_shuffled_answers_never_pass(things, seed):
    trials = counted(things, np.random.default_rng(seed).permutation(120) % CONFIRMED)
    assert ([trial.passes for trial in trials.results], trials.lessons) == ([False], [])


@pytest.mark.parametrize("finds_anything", [True, False])
def test_confirming_one_entity_for_everything_teaches_nothing(things, finds_anything):
    trials = Trials.of(things, nicknamed([3] * 40), first_stage() if finds_anything else lambda _: np.zeros(THINGS))
    trials.try_counts(quietly)
    assert ([trial.passes for trial in trials.results], trials.lessons) == ([False], [])


def test_lifting_the_popular_entities_gains_and_still_does_not_pass(things):
    held = Trials.of(things, nicknamed(np.random.default_rng(0).permutation(120) % CONFIRMED), first_stage()).held
    trial = held.trial("popularity", held.scores + 10 * (held.candidates < CONFIRMED))
    assert trial.after > trial.before + 0.2
    assert not trial.passes


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_a_network_learns_which_feature_people_see_in_place_of_the_recorded_one(things, is_shuffled):
    answers, size = np.arange(90) % CONFIRMED, clue(things, "Size", "s0")
    mistaken = [said("", size, clue(things, "Kind", f"k{(answer + 1) % 6}")) for answer in answers]
    answers = np.random.default_rng(0).permutation(answers) if is_shuffled else answers
    confirmed = [Confirmation("", found, [int(answer)]) for found, answer in zip(mistaken, answers, strict=True)]
    trials = Trials.of(things, confirmed, lambda found: softmax(things.model.log_odds(things.features, found.given)))
    trials.try_network("perlc", quietly)
    assert [trial.passes for trial in trials.results] == [not is_shuffled]


def test_no_fold_trains_on_what_it_holds_back_nor_on_an_unseen_entity():
    answers = np.arange(120) % 10
    confirmed = nicknamed(answers)
    for found in confirmed[:30]:
        found.entities.append((found.entities[0] + 1) % 10)
    folds = Folds.of(confirmed)
    for fold in range(FOLDS):
        training, seen = folds.training_set(confirmed, fold), np.flatnonzero(folds.seen == fold)
        trained = {entity for found in training for entity in found.entities}
        assert {found.query for found in training}.isdisjoint(confirmed[at].query for at in seen)
        assert set(answers[seen]) <= trained
        assert len(trained) == 8 and trained.isdisjoint(answers[folds.unseen == fold])


def test_ndcg_counts_right_answers_that_were_not_found():
    first = np.array([[-1.0, -2.0, -np.inf]])
    held = HeldBack(np.array([[3, 7, 9]]), np.array([[False, True, True]]), np.array([2]), np.zeros(1), first, first)
    assert held.ndcg(first) == pytest.approx([0.6309 / 1.6309], abs=1e-4)
    assert held.ndcg(first + np.array([0, 5, 9])) == pytest.approx([1 / 1.6309], abs=1e-4)

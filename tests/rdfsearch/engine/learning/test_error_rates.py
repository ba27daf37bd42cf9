from dataclasses import replace

import numpy as np
import pytest

from rdfsearch.engine.learning.confirmations import Confirmation
from rdfsearch.engine.learning.descriptions import Description
from rdfsearch.engine.learning.lessons import Lessons
from rdfsearch.engine.learning.trials import Trials
from rdfsearch.engine.query.sentence import Sentence
from rdfsearch.engine.ranking.search import answer
from tests.rdfsearch.graphs import clue, index_of

BITS = "abcd"


@pytest.fixture(scope="module")
def things():
    """Sixteen things, which four replies tell apart."""
    facts = ("".join(f'; :{name} "v{at >> bit & 1}" ' for bit, name in enumerate(BITS)) for at in range(16))
    return index_of("".join(f":t{at:02} a :T {said}." for at, said in enumerate(facts)))


@pytest.fixture(autouse=True)
def quick_fitting(monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.learning.error_rates.MAX_REPLIES", 40)
    monkeypatch.setattr("rdfsearch.engine.learning.error_rates.ITERATIONS", 2)


def true_replies(index, entity):
    return [
        replace(clue(index, name.upper(), "v1", not entity >> bit & 1), asked=True) for bit, name in enumerate(BITS)
    ]


def tried(index, answers):
    confirmed = [
        Confirmation("", Description(true_replies(index, at % 16), Sentence()), [int(entity)])
        for at, entity in enumerate(answers)
    ]
    trials = Trials.of(index, confirmed, lambda found: answer(index, found.given, "", 1).probabilities)
    trials.try_error_rates(lambda *_: None)
    return trials


def test_people_who_never_err_are_believed_more(things):
    refitted = Lessons("witness", [], tried(things, np.arange(32) % 16).error_rates).refitted(things)
    before, after = (answer(index, true_replies(things, 5), "", 1).probabilities[5] for index in (things, refitted))
    assert refitted.error_rates.careful_guessing < things.error_rates.careful_guessing
    assert after > before + 0.05


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_answers_leave_the_rates_alone(things, seed):
    trials = tried(things, np.random.default_rng(seed).permutation(32) % 16)
    assert ([trial.passes for trial in trials.results], trials.error_rates) == ([False], None)

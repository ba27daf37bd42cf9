from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

from kxsite.engine import builds
from rdfsearch.engine.classifiers import trainer as training
from rdfsearch.engine.classifiers.networks.registry import NETWORKS
from rdfsearch.engine.classifiers.neural import TrainedNetwork
from rdfsearch.engine.classifiers.selection import DEFAULT_NETWORK, choose, default_model_set
from rdfsearch.engine.classifiers.trainer import DoesNotFitError, Trainer, feasibility, train
from rdfsearch.engine.classifiers.validation import ValidationSet
from rdfsearch.engine.features.clues import Measure
from rdfsearch.services.maintenance import DEMO
from tests.rdfsearch.graphs import EX, clue, facet, index_of


@pytest.fixture(scope="module")
def animals():
    return index_of(DEMO.read_text(encoding="utf-8"))


def quietly(*_):
    pass


def trainer_of(index):
    return Trainer(index.features, index.model, seed=0)


def leader(index, model, *clues):
    return index.entity_name(int(model.log_odds(index.features, clues).argmax()))


@pytest.mark.parametrize("name", NETWORKS)
def test_every_network_finds_a_bird_after_being_stored(birds, name, tmp_path):
    network = builds.read(
        tmp_path / builds.write(tmp_path, 1, trainer_of(birds).network(name, quietly)), TrainedNetwork
    )
    said = [clue(birds, "Colour", "brown"), clue(birds, "Eats", EX + "mice"), clue(birds, "Mass", 450.0)]
    assert np.isfinite(network.log_odds(birds.features, said)).all()
    assert leader(birds, network, *said) == "Tawny owl"


def test_a_clue_that_the_network_has_no_input_for_still_counts(birds):
    network, brown = trainer_of(birds).network("bpxnc", quietly), clue(birds, "Colour", "brown")
    mass, wood = facet(birds, "Mass"), clue(birds, "Habitat", EX + "wood")
    assert leader(birds, network, brown, wood, Measure(mass, 1, 20)) == "Wren"
    assert leader(birds, network, brown, wood, Measure(mass, 200, 900)) == "Tawny owl"


def test_a_facet_that_adds_nothing_is_left_to_the_noisy_channel():
    things = "".join(f':t{n} a :T ; :kind "k{n // 2}" ; :size "s{n % 2}" . ' for n in range(12))
    index = index_of(things + ':t0 :mark "x" . :t1 :mark "y" .')
    trainer = trainer_of(index)
    trainer.for_tuning = trainer.for_tuning.only(lambda said: said.facet == facet(index, "Kind"))
    network = trainer.network("bpxnc", quietly)
    kind, mark = clue(index, "Kind", "k0"), clue(index, "Mark", "y")
    assert network.layout.covers(kind) and not network.layout.covers(mark)
    assert leader(index, network, kind, mark) == "T1"


def test_the_default_network_is_calibrated_and_near_the_noisy_channel(animals, monkeypatch):
    monkeypatch.undo()  # the full training
    network = trainer_of(animals).network("bpxnc", quietly)
    unseen = ValidationSet.of(animals.features, np.random.default_rng(7))
    ranks = unseen.ranks(network)
    assert np.mean(1 / ranks) > np.mean(1 / unseen.ranks(animals.model)) - 0.06
    assert softmax(unseen.scores(network), axis=1).max(axis=1).mean() == pytest.approx(np.mean(ranks == 1), abs=0.07)


def test_the_default_network_starts_at_chance_and_earns_its_score_by_training(animals, monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.classifiers.validation.MAX_QUERIES", 200)
    trainer, preset = trainer_of(animals), training._estimator
    trained = trainer.network(DEFAULT_NETWORK, quietly)
    monkeypatch.setattr(training, "_estimator", lambda *given: preset(*given).set_params(rate=0))
    start, unseen = trainer.network(DEFAULT_NETWORK, quietly), trainer.for_comparing.only(trained.layout.covers)
    assert np.mean(1 / unseen.ranks(start)) < 0.1  # chance is 0.05
    assert np.mean(1 / unseen.ranks(trained)) > 0.6


@pytest.mark.parametrize("name", NETWORKS)
def test_every_network_learns_from_confirmed_descriptions_beside_the_simulated(birds, name):
    """Nothing in the data makes the wren blue or a bird of marshes."""
    said, owl = [clue(birds, "Colour", "blue"), clue(birds, "Habitat", EX + "marsh")], clue(birds, "Eats", EX + "mice")
    network = trainer_of(birds).network(name, quietly, [(birds.texts.called("Wren")[0], said)] * 10)
    assert leader(birds, network, *said) == "Wren"
    assert leader(birds, network, clue(birds, "Colour", "brown"), owl) == "Tawny owl"


def test_calibration_undoes_a_wrong_temperature(animals, monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.classifiers.validation.MAX_QUERIES", 200)
    validation = ValidationSet.of(animals.features, np.random.default_rng(0))
    (usual,), (hasty,) = (
        validation.shares(replace(animals.model, inverse_temperature=inverse_temperature))
        for inverse_temperature in (1, 4)
    )
    assert hasty == pytest.approx(usual / 4, rel=0.05)


@pytest.mark.parametrize(("wins", "losses", "chosen"), [(30, 20, "witness"), (60, 20, "blend"), (0, 0, "witness")])
def test_auto_leaves_the_noisy_channel_only_for_a_clear_gain(wins, losses, chosen):
    noisy_channel = np.repeat([2.0, 1, 1], [wins, losses, 900])
    blend = np.repeat([1.0, 2, 1], [wins, losses, 900])
    assert choose({"witness": noisy_channel, "blend": blend}) == chosen


@pytest.mark.parametrize(("limit", "cause"), [("MAX_BYTES", "memory"), ("MAX_ENTITIES", "There are 6,")])
def test_a_network_past_a_limit_is_refused_with_the_cause(birds, monkeypatch, limit, cause):
    monkeypatch.setattr(training, limit, 5)
    with pytest.raises(DoesNotFitError, match=cause):
        train("bpxnc", birds.features, 0)
    assert feasibility("witness", birds.features).fits


def test_auto_keeps_the_noisy_channel_where_there_is_nothing_to_tell_apart():
    model_set = default_model_set(trainer_of(index_of(':a a :T ; :colour "red" .')), quietly)
    assert (model_set.chosen, model_set.networks) == ("witness", [])
    assert "at least two entities" in model_set.refusal


def test_a_network_learns_the_middle_of_a_span():
    index = index_of(":wide a :T ; :tall 10, 200 . :short a :T ; :tall 5, 20 . :narrow a :T ; :tall 55, 60 .")
    network, tall = trainer_of(index).network("bpxnc", quietly), facet(index, "Tall")
    assert network.layout.covers(Measure(tall, 30, 30))
    found = [leader(index, network, Measure(tall, number, number)) for number in (6, 30, 57, 110)]
    assert found == ["Short", "Wide", "Narrow", "Wide"]

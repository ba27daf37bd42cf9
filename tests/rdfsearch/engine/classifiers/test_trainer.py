from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

from kxsite.engine import builds
from rdfsearch.engine.classifiers import trainer as training
from rdfsearch.engine.classifiers.networks.registry import NETWORKS
from rdfsearch.engine.classifiers.neural import Network
from rdfsearch.engine.classifiers.selection import choose, default_repertoire, trial
from rdfsearch.engine.classifiers.trainer import DoesNotFit, Trainer, feasibility, train
from rdfsearch.engine.classifiers.validation import HeldBack
from rdfsearch.engine.features.clues import Measure
from rdfsearch.services.maintenance import DEMO
from tests.rdfsearch.graphs import EX, catalogue_of, clue, facet


@pytest.fixture(scope="module")
def animals():
    return catalogue_of(DEMO.read_text(encoding="utf-8"))


def quietly(*_):
    pass


def trainer_of(catalogue):
    return Trainer(catalogue.features, catalogue.model, seed=0)


def leader(catalogue, model, *clues):
    return catalogue.entity_name(int(model.log_odds(catalogue.features, clues).argmax()))


@pytest.mark.parametrize("name", NETWORKS)
def test_every_network_finds_a_bird_after_being_stored(birds, name, tmp_path):
    network = builds.read(tmp_path / builds.write(tmp_path, 1, trainer_of(birds).network(name, quietly)), Network)
    said = [clue(birds, "Colour", "brown"), clue(birds, "Eats", EX + "mice"), clue(birds, "Mass", 450.0)]
    assert np.isfinite(network.log_odds(birds.features, said)).all()
    assert leader(birds, network, *said) == "Tawny owl"


def test_a_clue_that_the_network_has_no_input_for_still_counts(birds):
    network, brown = trainer_of(birds).network("bpxnc", quietly), clue(birds, "Colour", "brown")
    mass, wood = facet(birds, "Mass"), clue(birds, "Habitat", EX + "wood")
    assert leader(birds, network, brown, wood, Measure(mass, 1, 20)) == "Wren"
    assert leader(birds, network, brown, wood, Measure(mass, 200, 900)) == "Tawny owl"


def test_a_facet_that_adds_nothing_is_left_to_the_witness():
    things = "".join(f':t{n} a :T ; :kind "k{n // 2}" ; :size "s{n % 2}" . ' for n in range(12))
    catalogue = catalogue_of(things + ':t0 :mark "x" . :t1 :mark "y" .')
    trainer = trainer_of(catalogue)
    trainer.for_tuning = trainer.for_tuning.only(lambda said: said.facet == facet(catalogue, "Kind"))
    network = trainer.network("bpxnc", quietly)
    kind, mark = clue(catalogue, "Kind", "k0"), clue(catalogue, "Mark", "y")
    assert network.encoding.covers(kind) and not network.encoding.covers(mark)
    assert leader(catalogue, network, kind, mark) == "T1"


def test_the_default_network_is_calibrated_and_near_the_witness(animals, monkeypatch):
    monkeypatch.undo()  # the full training
    network = trainer_of(animals).network("bpxnc", quietly)
    unseen = HeldBack.of(animals.features, np.random.default_rng(7))
    ranks = unseen.ranks(network)
    assert np.mean(1 / ranks) > np.mean(1 / unseen.ranks(animals.model)) - 0.06
    assert softmax(unseen.scores(network), axis=1).max(axis=1).mean() == pytest.approx(np.mean(ranks == 1), abs=0.07)


def test_calibration_undoes_a_wrong_temperature(animals, monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.classifiers.validation.MOST", 200)
    held_back = HeldBack.of(animals.features, np.random.default_rng(0))
    (usual,), (hasty,) = (held_back.shares(replace(animals.model, sharpness=sharpness)) for sharpness in (1, 4))
    assert hasty == pytest.approx(usual / 4, rel=0.05)


@pytest.mark.parametrize(("wins", "losses", "chosen"), [(30, 20, "witness"), (60, 20, "blend"), (0, 0, "witness")])
def test_auto_leaves_the_witness_only_for_a_clear_gain(wins, losses, chosen):
    witness = np.repeat([2.0, 1, 1], [wins, losses, 900])
    blend = np.repeat([1.0, 2, 1], [wins, losses, 900])
    assert choose([trial("witness", witness, witness), trial("blend", blend, witness)]) == chosen


@pytest.mark.parametrize(("limit", "cause"), [("MOST_BYTES", "memory"), ("MOST_ENTITIES", "There are 6,")])
def test_a_network_past_a_limit_is_refused_with_the_cause(birds, monkeypatch, limit, cause):
    monkeypatch.setattr(training, limit, 5)
    with pytest.raises(DoesNotFit, match=cause):
        train("bpxnc", birds.features, 0)
    assert feasibility("witness", birds.features).fits


def test_auto_keeps_the_witness_where_there_is_nothing_to_tell_apart():
    repertoire = default_repertoire(trainer_of(catalogue_of(':a a :T ; :colour "red" .')), quietly)
    assert (repertoire.chosen, repertoire.networks) == ("witness", [])
    assert "at least two entities" in repertoire.refusal

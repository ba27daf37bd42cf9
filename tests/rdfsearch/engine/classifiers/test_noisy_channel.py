import numpy as np
import pytest
from scipy.special import softmax

from rdfsearch.engine.classifiers.noisy_channel import NoisyChannel
from rdfsearch.engine.classifiers.simulation import SimulatedQuery, simulate_queries
from rdfsearch.engine.features.clues import Trait
from rdfsearch.services.maintenance import DEMO
from tests.rdfsearch.graphs import clue, index_of, ranked


@pytest.fixture(scope="module")
def animals():
    return index_of(DEMO.read_text(encoding="utf-8"))


def test_the_leaders_probability_is_about_how_often_it_is_right(animals):
    model = NoisyChannel.fit(animals.features, simulate_queries(animals.features, 400, seed=1))
    claims, hits = [], []
    for sample in simulate_queries(animals.features, 600, seed=2):
        probabilities = softmax(model.log_odds(animals.features, sample.clues))
        claims.append(probabilities.max())
        hits.append(probabilities.argmax() == sample.entity)
    assert np.mean(hits) > 0.4
    assert np.mean(claims) == pytest.approx(np.mean(hits), abs=0.06)


def test_a_conflict_costs_less_after_training_on_careless_visitors(animals):
    features, random = animals.features, np.random.default_rng(0)

    def described(mistakes):
        for entity in list(range(100)) * 2:
            said = [*random.choice(features.traits[entity], 4), *random.choice(len(features.facet), mistakes)]
            yield SimulatedQuery(entity, [Trait(int(features.facet[at]), int(at)) for at in said], None)

    careful, careless = (NoisyChannel.fit(features, list(described(mistakes))) for mistakes in (0, 3))
    mammal = [clue(animals, "Class", "mammal")]
    assert np.ptp(careless.log_odds(features, mammal)) < np.ptp(careful.log_odds(features, mammal)) / 2


def test_the_demo_finds_the_jaguar_despite_a_wrong_trait(animals):
    said = {"Class": "mammal", "Habitat": "rainforest", "Region": "Americas", "Markings": "spots", "Colour": "blue"}
    clues = [clue(animals, label, value) for label, value in said.items()]
    assert ranked(animals, *clues, clue(animals, "Body mass (kg)", "90"))[0] == "Jaguar"

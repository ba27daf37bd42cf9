import itertools

import pytest

from rdfsearch.engine.transfer.pretraining import Settings, pretrain
from tests.rdfsearch.graphs import index_of

COLOURS = ["red", "green", "yellow", "purple"]
GOODS = ["car", "sofa", "lamp", "kettle", "carpet"]
TOWNS = ["Oslo", "Lima", "Cairo", "Quito"]


@pytest.fixture(scope="session")
def shop():
    """Eighty things, one for each colour, kind and town. Every other one is in stock."""
    things = enumerate(itertools.product(TOWNS, GOODS, COLOURS))
    return index_of(
        "".join(
            f':t{at:02} a :Thing ; rdfs:label "Lot {at}" ; :colour "{colour}" ; :kind "{kind}" ; :town "{town}" ;'
            f' :state "{"stocked" if (at + at // 4) % 2 else "withdrawn"}" .\n'
            for at, (town, kind, colour) in things
        )
    )


@pytest.fixture(scope="session")
def pretrained(shop):
    return pretrain(shop, Settings(pairs=800, epochs=8))


@pytest.fixture(autouse=True)
def quick_fine_tuning(monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.transfer.finetuning.STEPS", 60)
    monkeypatch.setattr("rdfsearch.engine.transfer.finetuning.SAMPLED_PAIRS", 400)

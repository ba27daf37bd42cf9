import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kxsite.engine.histogram import MAX_BINS, bins_for
from rdfsearch.engine.browsing.intent import asks_for_list
from rdfsearch.engine.browsing.order import Order, in_order
from rdfsearch.engine.browsing.selection import Selection
from rdfsearch.engine.features.clues import either, exactly_between
from rdfsearch.engine.query.sentence import understand
from tests.rdfsearch.graphs import about, clue, facet, index_of

VALUES = {"Colour": ["Red", "Green", "Blue"], "Habitat": ["Wood", "Marsh", "Heath", "Dune"]}
MOST = {"Colour": 1, "Habitat": 3, "Eggs": 3, "Length": 2}  # two lengths are the ends of a span


def records():
    chance = random.Random(0)
    pools = VALUES | {"Eggs": range(1, 30), "Length": [half / 2 for half in range(1, 80)]}
    return {
        f"Bird {n}": {name: chance.sample(pools[name], chance.randint(0, most)) for name, most in MOST.items()}
        for n in range(70)
    }


RECORDS = records()


@pytest.fixture(scope="module")
def index():
    def said(record):
        return "".join(f'; :{name.lower()} "{value}"' for name, values in record.items() for value in values)

    return index_of("".join(f':b{n[5:]} a :Bird ; rdfs:label "{n}" {said(record)} .' for n, record in RECORDS.items()))


def passes(record, name, wanted):
    if name == "not":
        return bool(record["Habitat"]) and wanted not in record["Habitat"]
    if name in VALUES:
        return any(value in wanted for value in record[name])
    if name == "Length" and record[name]:
        return min(record[name]) <= wanted[1] and max(record[name]) >= wanted[0]
    return any(wanted[0] <= number <= wanted[1] for number in record[name])


def brute_force(filters):
    return [name for name, record in RECORDS.items() if all(passes(record, *each) for each in filters.items())]


def as_clue(index, name, wanted):
    if name == "not":
        return clue(index, "Habitat", wanted, absent=True)
    if name in VALUES:
        return either([clue(index, name, value) for value in wanted])
    return exactly_between(facet(index, name), *wanted)


RANGES = st.lists(st.integers(0, 40), min_size=2, max_size=2).map(sorted)
TICKS = {name: st.lists(st.sampled_from(values), min_size=1, unique=True) for name, values in VALUES.items()}


@given(st.fixed_dictionaries({}, optional=TICKS | {"Eggs": RANGES, "Length": RANGES, "not": st.just("Dune")}))
def test_the_list_and_every_count_equal_a_brute_force_filter(index, filters):
    selection = Selection(index, [as_clue(index, *each) for each in filters.items()])
    assert list(map(index.entity_name, in_order(selection, Order()))) == brute_force(filters)
    for name, values in VALUES.items():
        counts = {index.feature_name(at): n for at, n in selection.values(facet(index, name), 9)[0].items()}
        expected = {value: len(brute_force(filters | {name: [value]})) for value in values}
        assert counts == {value: n for value, n in expected.items() if n or value in filters.get(name, [])}
    for name in ("Eggs", "Length"):
        bins = selection.histogram(facet(index, name))
        found = [brute_force(filters | {name: (each.low, each.high)}) for each in bins]
        assert [each.entities for each in bins] == list(map(len, found))
        assert set().union(*found) == set(brute_force(filters | {name: (-math.inf, math.inf)}))


@given(st.lists(st.floats(-1e100, 1e100) | st.integers(0, 3000).map(float), min_size=1, max_size=30), st.booleans())
def test_a_few_bins_in_order_hold_any_numbers(numbers, with_a_crowd):
    numbers = np.array(numbers + [1900.0, 1950.0] * 200 * with_a_crowd)
    lows, highs = bins_for(numbers)
    assert len(lows) <= MAX_BINS and (lows <= highs).all() and (highs[:-1] <= lows[1:]).all()
    assert ((numbers[:, None] >= lows) & (numbers[:, None] <= highs)).any(axis=1).all()


def test_bins_are_round_and_a_slip_of_the_pen_does_not_stretch_them():
    def bins(numbers):
        return list(zip(*bins_for(np.array(numbers, float)), strict=True))

    assert bins([*range(1903, 1989)] * 3 + [19250])[::8] == [(1900, 1909), (1980, math.inf)]
    assert bins([2, 4, 4]) == [(2, 2), (3, 3), (4, 4)]
    assert bins([1.5, 40, 700]) == [(1, 3), (3, 10), (10, 30), (30, 100), (100, 300), (300, 1000)]


def listed(index, text, sort=None):
    sentence = understand(index, text)
    selection = Selection(index, sentence.clues, sentence)
    return list(map(index.entity_name, in_order(selection, sort or Order.implied(selection))))


def test_what_has_no_value_comes_last_in_either_direction(birds):
    mass, colour = about(birds, "Mass").key, about(birds, "Colour").key
    assert listed(birds, "", Order(mass)) == ["Wren", "Kingfisher", "Tawny owl", "Grey heron", "Bittern", "Dodo"]
    assert listed(birds, "", Order(mass, True)) == ["Grey heron", "Tawny owl", "Kingfisher", "Wren", "Bittern", "Dodo"]
    assert listed(birds, "", Order(colour, True)) == [
        "Grey heron",
        "Bittern",
        "Tawny owl",
        "Wren",
        "Kingfisher",
        "Dodo",
    ]
    assert listed(birds, "lightest brown bird") == ["Wren", "Tawny owl", "Bittern"]


def test_other_words_must_all_be_there_unless_nothing_has_them(birds):
    assert listed(birds, "motionless shallows") == listed(birds, "motionless unicorn") == ["Grey heron"]
    assert Selection(birds, [], understand(birds, "motionless unicorn")).unused_words == ["unicorn"]
    assert listed(birds, "motionless tawny") == listed(birds, "unicorn") == []
    assert listed(birds, "eats fish, not motionless") == ["Bittern", "Kingfisher"]


def test_a_superlative_or_a_plural_kind_asks_for_a_list(birds):
    lists = ["heaviest bird", "owls", "brown birds that eat fish", "show me herons", "all fish", "geese", "lithographs"]
    descriptions = ["an owl", "Wren", "brown", "long legs", "spots, wood", "eats insects", "with owls", "marshes", ""]
    assert [text for text in lists + descriptions if asks_for_list(birds, understand(birds, text))] == lists

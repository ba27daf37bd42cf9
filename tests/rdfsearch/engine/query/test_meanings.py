"""Sentences as people say them, about subjects that the engine knows nothing of."""

from functools import cache

import pytest

from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from rdfsearch.engine.query.sentence import understand
from rdfsearch.engine.ranking.explain import clue_name
from rdfsearch.engine.ranking.search import answer
from tests.rdfsearch.graphs import index_of as graph_index
from tests.rdfsearch.graphs import ranked, turtle

BEASTS = """Name,Group,Colour,Food,Mass (kg),Can swim,Poisonous,Legs
Viper,reptile,grey,mammals,0.2,no,yes,0
Turtle,reptile,green,plants,90,yes,no,4
Toad,amphibian,brown,insects,0.05,yes,yes,4
Newt,amphibian,green,insects,0.01,yes,no,4
Shrew,mammal,brown,insects,0.008,no,yes,4
Hare,mammal,brown,plants,3,no,no,4
Fox,mammal,red,mammals,7,no,no,4
Seal,mammal,grey,fish,200,yes,no,0
Moose,mammal,brown,plants,500,yes,no,4
Carp,fish,brown,plants,4,yes,no,0
Wood pigeon,bird,grey,plants,0.5,no,no,2
Sparrowhawk,bird,grey,birds,0.25,no,no,2
"""
PLANTS = """Name,Petal colour,Leaf colour,Stem colour,Leaf shape,Height (cm),Leaf length (cm)
Bugle,blue,purple,green,oval,15,6
Campion,red,green,purple,oval,80,9
Daisy,white,green,green,spoon-shaped,8,4
Orpine,purple,green,red,toothed,50,7
Poppy,red,green,green,lobed,60,15
"""
FILMS = """Title,Director,Genre,Release date,Award year,Running time (min)
Harbour,Ines Victor,drama,1948-03-01,1950,95
Signal,Omar Lind,thriller,1950-06-01,1951,130
Thaw,Ines Victor,comedy,1987-02-01,1988,88
Orbit,Omar Lind,drama,2004-09-01,2005,170
"""
LINES = """
:north a :Line ; rdfs:label "North" ; :length 40 ; :serves :ash, :elm .
:east a :Line ; rdfs:label "East" ; :length 25 ; :serves :ash, :oak .
:ring a :Line ; rdfs:label "Ring" ; :length 60 ; :serves :elm, :oak .
:ash a :Town ; rdfs:label "Ashby" ; :population 900 ; :adjoins :elm .
:elm a :Town ; rdfs:label "Elmham" ; :population 5000 ; :adjoins :ash, :oak .
:oak a :Town ; rdfs:label "Oakley" ; :population 2000 ; :adjoins :elm .
"""


@cache
def index_of(text):
    document = (
        read("t.ttl", turtle(text), DEFAULT_BASE) if text is LINES else read("t.csv", text.encode(), DEFAULT_BASE)
    )
    return DatasetIndex.of(Graph.of([document]), "*")


def chips(data, text):
    return [clue_name(index_of(data), clue) for clue in understand(index_of(data), text).clues]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("it wasn't poisonous", ["Poisonous: no"]),
        ("I don't think it was poisonous", ["Poisonous: no"]),
        ("never poisonous, but green", ["Poisonous: no", "Green"]),
        ("couldn't swim", ["Can swim: no"]),
        ("it didn't eat plants or insects", ["Not plants", "Not insects"]),
        ("neither grey nor red", ["Not grey", "Not red"]),
        ("not only brown", ["Brown"]),
        ("not sure if it was poisonous, but brown", ["Brown"]),
        ("no bigger than 5 kg", ["Mass (kg) up to 5"]),
        ("not under 300 gr", ["Mass (kg) at least 0.3"]),
        ("two hundred and fifty grams", ["Mass (kg) about 0.25"]),
        ("half a kilo or so, four legs", ["Mass (kg) about 0.5", "Legs 4"]),
        ("over 1 kg and under 5 kg", ["Mass (kg) at least 1", "Mass (kg) up to 5"]),
        ("heavier than a fox", ["Mass (kg) at least 90"]),
        ("the size of a hare", ["Mass (kg) 1.5 to 6"]),
        ("red or green", ["Red or green"]),
        ("a mammal that eats fish", ["Group: mammal", "Food: fish"]),
        ("a plant-eating fish", ["Plants", "Group: fish"]),
        ("about 5 kg. about 500 kg", ["Mass (kg) about 500"]),
        ("poisonous and brown. not poisonous", ["Brown", "Poisonous: no"]),
        ("about 5 kg. no, about 500 kg", ["Mass (kg) about 500"]),
        ("grey. green", ["Green"]),
    ],
)
def test_what_is_read(text, expected):
    assert chips(BEASTS, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("red petals and a purple stem", ["Petal colour: red", "Stem colour: purple"]),
        ("its leaves are purple and its stalk is green", ["Leaf colour: purple", "Stem colour: green"]),
        ("green leaves and stem", ["Leaf colour: green", "Stem colour: green"]),
        ("purple on the stem", ["Stem colour: purple"]),
        ("red-stemmed, petals purple", ["Stem colour: red", "Petal colour: purple"]),
        ("crimson or white petals", ["Petal colour: red or white"]),
        ("half a metre tall with leaves 7 cm long", ["Height (cm) about 50", "Leaf length (cm) about 7"]),
    ],
)
def test_each_modifier_goes_to_its_own_part(text, expected):
    assert chips(PLANTS, text) == expected


@pytest.mark.parametrize(
    ("data", "text", "first"),
    [
        (BEASTS, "smallest mammal", ["Shrew", "Hare", "Fox"]),
        (BEASTS, "the heaviest mammal that can't swim", ["Fox"]),
        (BEASTS, "a huge reptile", ["Turtle"]),
        (BEASTS, "a tiny amphibian", ["Newt"]),
        (BEASTS, "woodpigeon", ["Wood pigeon"]),
        (BEASTS, "sparrow hawk", ["Sparrowhawk"]),
        (PLANTS, "which has the longest leaves", ["Poppy"]),
        (PLANTS, "tallest", ["Campion"]),
        (FILMS, "oldest drama", ["Harbour"]),
        (FILMS, "most recent film by Victor", ["Thaw"]),
        (FILMS, "drama 1950", ["Harbour"]),
        (FILMS, "released 1950", ["Signal"]),
        (FILMS, "from the eighties", ["Thaw"]),
        (FILMS, "a 21st century drama", ["Orbit"]),
        (FILMS, "a drama of more than two hours", ["Orbit"]),
        (LINES, "what is the longest line that serves Ashby", ["North", "East"]),
        (LINES, "the largest town next to Elmham", ["Oakley", "Ashby"]),
        (LINES, "which line does not serve Ashby", ["Ring"]),
    ],
)
def test_what_comes_first(data, text, first):
    assert ranked(index_of(data), text=text)[: len(first)] == first


def test_what_is_not_used_is_told_in_whole_phrases_with_the_reason():
    unused = understand(index_of(FILMS), "a very heavy comedy that can't be streamed, about 3 kg").unused
    assert [(each.words, each.reason) for each in unused] == [
        ("heavy", "this data has no weights"),
        ("can't be streamed", ""),
        ("about 3 kg", "no measurement in this data fits it"),
    ]
    assert understand(index_of(PLANTS), "white roots").unused[0].reason == "this data says nothing of “roots”"


def test_a_synonym_selects_no_proper_name_and_another_language_nothing():
    assert chips(FILMS, "the winner") == []
    assert ranked(index_of(BEASTS), text="une bête grise qui nage") == []


def test_an_ambiguous_word_offers_its_other_reading():
    (mention,) = understand(index_of(FILMS), "1950").mentions
    assert mention.runner_up is not None and mention.runner_up.facet != mention.clue.facet


def test_words_that_the_leader_lacks_raise_the_chance_of_none_of_these():
    index = index_of(BEASTS)
    chances = [answer(index, [], text, 1).none_of_these for text in ("red mammal", "red diesel lorry with a trailer")]
    assert 0 < 1.5 * chances[0] < chances[1]


def test_a_sparse_facet_does_not_outvote_the_descriptions():
    others = "".join(f':t{at} rdfs:label "Thing {at}" ; rdfs:comment "A stone." .' for at in range(12))
    index = graph_index(
        f"""{others} :a rdfs:label "Aire" ; rdfs:comment "A long river that rises in Yorkshire." .
        :b a :River ; rdfs:label "Brede" ; rdfs:comment "It flows through Sussex." .""",
        "*",
    )
    assert understand(index, "river in Yorkshire").clues == []
    assert ranked(index, text="river in Yorkshire")[0] == "Aire"

import random

import pytest

from mediaretrieval.engine.clustering import Items, Previous, cluster, join
from mediaretrieval.engine.ranking import Document

SUBJECTS = {
    "heron": "marsh reed nest feather beak wing egg chick flock estuary",
    "bread": "flour oven yeast dough crust loaf butter salt knead baker",
    "violin": "bow string concert melody sonata rosin tune orchestra chord fiddler",
    "tractor": "plough furrow harvest barn diesel wheat hay acre trailer farmer",
    "comet": "orbit telescope planet tail nucleus eclipse crater star galaxy astronomer",
    "chess": "pawn bishop rook gambit checkmate castling board opening endgame knight",
}
EVERYDAY = "people said year time good new week work place thing".split()


def page(number, text, title=""):
    return Document(number, is_page=True, title=title, blocks=[text])


def library(subjects, each):
    """Page n is on subject n // 100, and has half of that subject's words."""
    chance = random.Random(0)
    return [
        page(100 * at + n, ", ".join([name, *chance.sample(words.split(), 5), *chance.sample(EVERYDAY, 5)]))
        for at, (name, words) in enumerate(list(SUBJECTS.items())[:subjects])
        for n in range(each)
    ]


def members(groups):
    return sorted(group.members for group in groups)


@pytest.fixture
def clustered(wordnet):
    return lambda documents, method="default", **previous: cluster(
        Items.of(wordnet, documents), method, 0.5, Previous(**previous)
    )


@pytest.mark.parametrize(("subjects", "each"), [(2, 4), (3, 4), (3, 30), (6, 3), (6, 20)])
def test_the_topics_are_found_and_named_however_many_there_are(clustered, subjects, each):
    groups = clustered(library(subjects, each))
    assert members(groups) == [list(range(100 * at, 100 * at + each)) for at in range(subjects)]
    assert all(list(SUBJECTS)[group.cover // 100] in group.name.lower() for group in groups)


def test_pages_like_no_other_and_pages_without_content_are_in_no_cluster(clustered):
    strays = [page(901, "Glaciers calve into fjords"), page(902, "Income tax forms"), Document(903, is_page=True)]
    assert members(clustered(library(3, 4) + strays)) == members(clustered(library(3, 4)))


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["A heron"], []),
        (["the", "of"], []),
        (["A heron", "A heron"], [[0, 1]]),
        (["A heron"] * 7, [list(range(7))]),
        (["A heron in the reeds", "Bread from the oven"], []),
    ],
)
def test_the_smallest_libraries(clustered, texts, expected):
    assert members(clustered([page(*each) for each in enumerate(texts)])) == expected


def test_as_published_the_first_free_page_takes_those_above_the_threshold(clustered):
    pages = [page(1, "egret"), page(2, "unfairness"), page(3, "stork"), page(4, "fairness")]
    assert members(clustered(pages, "published")) == [[1, 3], [2, 4]]


@pytest.mark.parametrize("method", ["default", "published"])
def test_pages_change_nothing_in_the_clusters_of_images(clustered, method):
    images = [Document(900 + n, f"A {name}", [name]) for n, name in enumerate(["heron", "heron", "violin", "violin"])]
    together = clustered(images[:2] + library(3, 4) + images[2:], method)
    assert [group for group in together if group.cover >= 900] == clustered(images, method)


def test_new_pages_join_their_topics_and_a_pinned_image_stays_among_pages(wordnet):
    documents = [Document(900, "A kettle"), *library(3, 4)]
    homes = {document.id: 1 + document.id // 100 for document in documents if document.id % 100 < 3} | {900: 2}
    groups = join(Items.of(wordnet, documents), "default", 0.5, Previous(homes, pinned={900}), new=[3, 103, 203])
    expected = {1: [0, 1, 2, 3], 2: [900, 100, 101, 102, 103], 3: [200, 201, 202, 203]}
    assert {group.id: group.members for group in groups} == expected
    assert "bread" in groups[0].name.lower()

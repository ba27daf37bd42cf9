import pytest

from mediaretrieval.engine.ranking.subjects import Subject


@pytest.mark.parametrize(
    ("name", "description", "is_about"),
    [
        ("Lion", "Two lions in the shade", True),
        ("Lion", "A lion cub", True),
        ("Lion", "A LION sleeps", True),
        ("Grey wolf", "A pack of grey wolves", True),
        ("Otters", "A wet otter", True),
        ("Fly", "A fly on a leaf", True),
        ("Héron", "A heron", True),
        ("Lion", "A sea lion on a rock", False),
        ("Lion", "Sea-lions", False),
        ("Lion", "A lion statue", False),
        ("Lion", "A poster of The Lion King", False),
        ("Lion", "A plain without lions", False),
        ("Lion", "A dandelion", False),
        ("Tiger", "Tiger sharks", False),
        ("Fly", "Geese fly over the lake", False),
        ("Large white", "A large white cruiseship", False),
        ("Grey wolf", "The sky is grey. Wolf tracks", False),
        ("The", "The dog", False),
    ],
)
def test_a_description_is_about_a_thing_only_where_the_name_stands_for_it(wordnet, name, description, is_about):
    assert Subject.of(wordnet, [name]).is_in_description(description) == is_about


def test_a_homonym_that_the_dictionary_lacks_is_told_apart_when_it_is_given(wordnet):
    assert Subject.of(wordnet, ["Leopard"]).is_tag("clouded leopard")
    assert not Subject.of(wordnet, ["Leopard"], ["Clouded leopard"]).is_tag("clouded leopards")


def test_a_text_must_name_a_thing_often_for_its_length(wordnet):
    otter, thrice = Subject.of(wordnet, ["Otter"]), "We saw an otter. " * 3
    assert otter.is_prominent_in(thrice)
    assert not otter.is_prominent_in("We saw an otter. " * 2)
    assert not otter.is_prominent_in(thrice + "It rained all day. " * 200)


def test_a_common_noun_that_a_text_writes_as_a_proper_name_means_something_else(wordnet):
    subject = Subject.of(wordnet, ["Wolf", "Norway"])
    assert subject.as_meant_in("A late goal for Wolves, who fly to Norway.").names == ["norway"]
    assert subject.as_meant_in("Wolves are back: the wolves of Norway.").names == ["wolf", "norway"]

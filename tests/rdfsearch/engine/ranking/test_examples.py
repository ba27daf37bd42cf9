from rdfsearch.engine.ranking.examples import examples
from tests.rdfsearch.graphs import upload_of


def examples_from(sheet):
    return list(examples(upload_of({"things.csv": sheet})[0]))


def test_the_kind_is_the_noun_with_a_colour_before_it_and_a_place_after():
    found = examples_from(
        "Name,Kind,Colour,Habitat,Mass (g)\n"
        "Chough,bird,black,mountains,300\nRaven,bird,black,mountains,1200\n"
        "Perch,fish,green,river,500\nPike,fish,green,river,4000\n"
    )
    assert {"A black bird from the mountains", "A green fish from the river"} < set(found)
    assert found[1] in ("The heaviest bird", "The heaviest fish")


def test_an_adjective_stays_with_the_part_that_it_describes():
    found = examples_from(
        "Name,Cap shape,Stem colour\nCep,convex,white\nBlusher,convex,white\nWaxcap,conical,red\nBonnet,conical,red\n"
    )
    assert len(found) == 2 and all(text.startswith("Something with a ") for text in found)
    assert any("a convex cap" in text and "a white stem" in text for text in found)


def test_names_are_offered_where_nothing_can_be_described():
    assert sorted(examples_from("Name,Code\nAlder,x\nBirch,y\n")) == ["Alder", "Birch"]

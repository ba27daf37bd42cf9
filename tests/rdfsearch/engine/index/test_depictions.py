from tests.mediaretrieval.albums import png
from tests.rdfsearch.graphs import clue, pictures_of, upload_of

TABLE = """Name,Scientific name,Leaf shape,Picture,Photo credit
Oak,Quercus robur,lobed,trees\\OAK1.png; oak2,The warden
Red oak,Quercus rubra,lobed,lost.jpg,
Ash,Fraxinus excelsior,pinnate,,
Lime,Tilia cordata,cordate,1.png,
"""


def test_pictures_are_matched_by_a_column_or_by_their_names():
    names = ["trees/oak1.png", "trees/oak2.png", "Red_oak_leaf 10.png", "RedOak2.png", "Fraxinus excelsior/1.png"]
    names += ["other/1.png", "leaf shape/pinnate.png", "cordate.png", "IMG_0042.png", "Oakapple.png"]
    index, notes = upload_of({"trees.csv": TABLE, "broken.jpg": b"not one"} | {name: png(name) for name in names})

    def files(owner):
        return [name for name, _, _ in pictures_of(index, owner)]

    assert sorted(pictures_of(index, "Oak")) == [
        ("trees/oak1.png", "The warden", ""),
        ("trees/oak2.png", "The warden", ""),
    ]
    assert files("Red oak") == ["Red_oak_leaf 10.png", "RedOak2.png"]
    assert (files("Ash"), files("Lime")) == (["Fraxinus excelsior/1.png"], [])  # two files are called 1.png
    values = [index.owners.of_feature(clue(index, "Leaf shape", name).feature) for name in ("pinnate", "cordate")]
    assert list(map(files, values)) == [["leaf shape/pinnate.png"], ["cordate.png"]]
    assert index.depictions.unmatched == ["IMG_0042.png", "Oakapple.png", "other/1.png"]
    assert index.depictions.absent == ["1.png", "lost.jpg"]
    assert [each.label for each in index.features.facets] == ["Leaf shape"]
    assert len(notes) == 1 and notes[0].startswith("skipped: broken.jpg: the file is not a JPEG")


def test_a_name_that_two_records_share_matches_neither_unless_one_is_a_stub():
    data = """@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        <Leopard#species> a :T ; rdfs:label "Leopard" ; :colour "yellow" . <Leopard#class> a :T ; rdfs:label "Leopard" .
        :north a :T ; rdfs:label "Leopard seal" ; :colour "grey" .
        :south a :T ; rdfs:label "Leopard seal" ; :colour "black" ."""
    index, _ = upload_of({"cats.ttl": data} | {name: png(name) for name in ("Leopard.png", "Leopard_seal.png")})
    assert index.depictions.unmatched == ["Leopard_seal.png"]
    assert [index.graph.terms[owner].endswith("#species>") for owner in index.depictions.owners] == [True]

import pyoxigraph

from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from rdfsearch.engine.ranking.sparql import exact_query
from tests.rdfsearch.admin.pages import Pages
from tests.rdfsearch.graphs import BIRDS, EX, add_file, clue, facet, form, new_dataset, ntriples, ranked

# With no class, any subject is an entity, as the statements that curate it must never be.
POTS = """
:a rdfs:label "Amphora" ; :colour "gray" ; :lid "n" ; :rim "n" ; :height "30 cm" ; :mass 900 .
:b rdfs:label "Bowl" ; :colour "grey" ; :lid "y" ; :rim "n" ; :height "0.1 m" ; :mass 200 .
:c rdfs:label "Cup" ; :hue "red" ; :lid "n" ; :rim "w" ; :height "8 cm" ; :weight 90 .
:d rdfs:label "Dish" ; :hue "grey" ; :lid "y" ; :rim "w" ; :height "3 cm" ; :weight 300 .
"""


def pots(curator, run_jobs):
    pages = Pages(curator, new_dataset(POTS), run_jobs)
    pages.built()
    return pages


def test_merged_values_and_facets_answer_to_their_old_names(curator, run_jobs):
    pages = pots(curator, run_jobs)
    before = pages.built()
    old_id = before.feature_id(clue(before, "Colour", "gray").feature)
    assert "gray now grey pending Define or illustrate 1" in pages.act("Colour", "Merge", ["gray", "grey"], "grey").rows
    pages.act("", "Merge", ["Colour", "Hue"], "Hue")
    index = pages.built()
    assert form(index)["Hue"] == {"Grey": 3, "Red": 1}
    assert "Colour" not in form(index)
    grey = ["Amphora", "Bowl", "Dish"]
    assert pages.exact(id=old_id) == pages.exact(predicate=f"{EX}colour", value="gray") == grey
    store = pyoxigraph.Store()
    store.load(ntriples(index.graph), pyoxigraph.RdfFormat.N_TRIPLES)
    found = store.query(exact_query(index, [clue(index, "Hue", "grey")]))
    assert sorted(row["entity"].value for row in found) == [f"{EX}a", f"{EX}b", f"{EX}d"]

    pages.act("", "Restore", ["Colour"])
    assert form(pages.built())["Colour"] == {"Grey": 2}


def test_a_text_is_renamed_in_one_facet_only_and_can_be_renamed_back(curator, run_jobs):
    pages = pots(curator, run_jobs)
    for old, new in [("n", "Narrow"), ("Narrow", "NARROW"), ("NARROW", "n")]:
        pages.act("Rim", "Rename", [old], new)
        offered = form(pages.built())
        assert (offered["Rim"], offered["Lid"]) == ({new: 2, "w": 2}, {"n": 2, "y": 2})
        assert pages.exact(predicate=f"{EX}rim", value="n") == ["Amphora", "Bowl"]


def test_a_unit_labels_bare_numbers_and_converts_the_others(curator, run_jobs):
    pages = pots(curator, run_jobs)
    pages.act("", "Set unit", ["Mass"], "g")
    assert "cannot be put in kg" in pages.act("", "Set unit", ["Height (cm)"], "kg").message
    assert "numbers in the same unit" in pages.act("", "Merge", ["Mass", "Weight"], "Mass").message
    pages.act("", "Set unit", ["Height (cm)"], "mm")
    pages.act("", "Rename", ["Height (cm)"], "Tallness (cm)")
    index = pages.built()
    heights = index.features.numbers.values_of(facet(index, "Tallness (mm)"))
    assert heights.round(6).tolist() == [300, 100, 80, 30]
    assert ranked(index, text="mass 0.9 kg")[0] == "Amphora"


def test_a_group_finds_its_members_and_stands_in_for_hidden_ones(pages):
    assert (
        "Insects pending Define or illustrate 1 Land prey"
        in pages.act("Eats", "Group", ["Insects", "Mice"], "Land prey").rows
    )
    pages.act("Eats", "Hide", ["Mice"])
    index = pages.built()
    assert form(index)["Eats"] == {"Fish": 3, "Land prey": 2, "Insects": 1}
    assert ranked(index, text="mice") == []
    owl = pages.client.get(pages.entity("Tawny owl").soup.find("a", string="See it as visitors do")["href"]).text
    assert "Land prey" in owl
    assert "Mice" not in owl
    pages.act("Eats", "Rename", ["Land prey"], "Small game")
    assert pages.built() and pages.exact(predicate=f"{EX}eats", value="Small game") == ["Tawny owl", "Wren"]


def test_a_hidden_facet_is_neither_shown_nor_searched_until_it_is_restored(pages):
    pages.act("", "Hide", ["Colour", "Comment"])
    index = pages.built()
    assert "Colour" not in form(index)
    assert ranked(index, text="blue") == ranked(index, text="motionless") == []
    assert index.description(index.graph.terms.find(f"<{EX}heron>")) == ""
    assert "Colour hidden – –" in pages.features().rows
    pages.act("", "Restore", ["Colour"])
    assert form(pages.built())["Colour"] == {"Brown": 3, "Blue": 1, "Grey": 1}


def test_an_export_imports_as_the_same_key_which_can_be_edited_further(pages, curator, run_jobs):
    pages.act("Habitat", "Rename", ["Wood"], "Forest")
    pages.act("Habitat", "Merge", ["Marsh", "River"], "River")
    pages.act("Colour", "Group", ["brown", "grey"], "Drab")
    pages.act("", "Rename", ["Habitat"], "Lives in")
    pages.act("", "Group", ["Colour", "Mass"], "Looks")
    pages.act("", "Hide", ["Eats"])
    add_file(pages.dataset, BIRDS + "# written anew", replace=True)
    export = ntriples(pages.built().graph)
    assert f'<{EX}wood> <http://www.w3.org/2004/02/skos/core#prefLabel> "Forest" .' in export
    copy = Pages(curator, new_dataset(export, "copy"), run_jobs)
    for index in (pages.built(), copy.built()):
        assert form(index) == {
            "Colour": {"Drab": 4, "Brown": 3, "Blue": 1, "Grey": 1},
            "Lives in": {"River": 3, "Wetland": 3, "Forest": 2},
            "Mass": {},
        }
        assert sorted(found.label for found in index.features.facets if found.group == "Looks") == [
            "Colour",
            "Mass",
        ]
    copy.act("", "Restore", ["Eats"])
    copy.act("Lives in", "Rename", ["Forest"], "Trees")
    assert {"Eats", "Trees"} <= {*form(copy.built()), *form(copy.built())["Lives in"]}


def test_curating_statements_are_never_entities(curator, run_jobs):
    pages = pots(curator, run_jobs)
    pages.act("", "Rename", ["Lid"], "Cover")
    pages.act("Colour", "Group", ["gray", "grey"], "Drab")
    export = ntriples(pages.built().graph).encode()
    assert DatasetIndex.of(Graph.of([read("pots.nt", export, DEFAULT_BASE)])).features.entity_count == 4


def test_a_stale_rename_is_refused_until_it_is_confirmed(pages, colleague):
    mine = pages.features().press("Rename", ["Colour"])
    colleague.act("", "Rename", ["Colour"], "Plumage")
    refused = mine.press("Rename", answer="Feathers")
    assert "colleague changed the same thing. Renamed “Colour” to “Plumage”." in refused.message
    assert refused.press("Rename").message.startswith("Renamed “Plumage” to “Feathers”.")


def test_edits_of_one_feature_are_undone_in_any_order(pages):
    before = ntriples(pages.built().graph)
    pages.act("Colour", "Group", ["blue"], "Bright")
    pages.act("Colour", "Hide", ["blue"])
    pages.undo("Grouped")
    assert form(pages.built())["Colour"] == {"Brown": 3, "Grey": 1}
    pages.undo("Hid")
    assert ntriples(pages.built().graph) == before
    pages.undo("Undid: Hid")
    assert form(pages.built())["Colour"] == {"Brown": 3, "Grey": 1}


def test_every_feature_can_be_hidden(pages):
    pages.act("", "Hide", [label.text.strip() for label in pages.features().soup.select("td label")])
    assert ranked(pages.built(), text="wren") == ["Wren"]
    assert pages.client.get(pages.dataset.get_absolute_url()).status_code == 200

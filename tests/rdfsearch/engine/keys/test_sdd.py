from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rdfsearch.engine.export.key import key_of
from rdfsearch.engine.keys import model
from rdfsearch.engine.keys.annotations import about_in
from rdfsearch.engine.keys.model import About
from rdfsearch.engine.keys.sdd import read_sdd
from rdfsearch.engine.keys.sdd_writer import sdd_chunks
from rdfsearch.engine.parsers.notes import Notes
from tests.mediaretrieval.albums import png
from tests.rdfsearch.engine.keys.samples import SDD
from tests.rdfsearch.graphs import BIRDS, about, clue, conditions_of, facet, pictures_of, sheet_of, turtle, upload_of

PHOTO = {"newt 1.png": png("newt")}


def written(key):
    return "".join(sdd_chunks(key, "1", datetime(2020, 1, 1)))


@pytest.fixture(scope="module", params=["as uploaded", "exported and uploaded again"])
def index(request):
    first, _ = upload_of({"pond.xml": SDD} | PHOTO)
    if request.param == "as uploaded":
        return first
    again, notes = upload_of({"pond.xml": written(key_of(first, about_in(first.curation)))} | PHOTO)
    assert notes == []
    return again


def test_taxa_have_their_states_modifiers_and_ranges(index):
    assert sheet_of(index) == {
        "Frog": {"Tail": "absent", "Toes": "5", "Length (mm)": "50 to 70"},
        "Newt": {"Tail": "present", "Tail colour": "brown; green (rarely)", "Toes": "4", "Length (mm)": "70 to 110"},
        "Salamander": {"Tail": "present", "Tail colour": "green", "Notes": "Tail colour: green (when young)"},
    }
    assert about(index, "Toes").scale is None


def test_characters_have_their_order_group_hint_ease_and_dependency(index):
    facets, tail = index.features.facets, about(index, "Tail")
    assert [facets[at].label for at in index.features.in_order if facets[at].group] == ["Tail", "Tail colour"]
    assert (tail.group, tail.hint, tail.rating) == ("Body", "Look from above.", 5)
    assert conditions_of(index, "Tail colour") == ["Present"]
    assert index.definition(clue(index, "Tail", "present").feature) == "Longer than the head"


def test_pictures_languages_authors_and_licence_come_along(index):
    present = clue(index, "Tail", "present").feature
    assert pictures_of(index, "Newt") == [("newt 1.png", "The pond group", "")]
    assert pictures_of(index, index.owners.of_feature(present)) == [("https://example.org/tail.png", "", "")]
    french = index.in_language("fr-CA")
    assert (french.feature_name(present), french.features.facets[facet(index, "Tail")].label) == ("Présente", "Queue")
    assert french.entity_name(index.texts.called("Newt")[0]) == "Triton" and about(index, "Tail")
    english = french.in_english()
    assert (english.feature_name(present), about(english, "Tail")) == ("Present", about(index, "Tail"))
    assert about_in(index.curation) == About("Pond life", "Three small animals", "The pond group", "CC BY 4.0")


def test_a_state_that_no_taxon_has_goes_back_too(index):
    (colour,) = (each for each in key_of(index, About()).characters if each.name == {"": "Tail colour"})
    assert [state.name[""] for state in colour.states] == ["green", "brown", "pink"]


@pytest.mark.parametrize("reference", ["<file:///C:/photos/wren.png>", "<photos/wren.png>"])
def test_a_picture_that_is_named_by_a_local_iri_goes_out_under_its_file_name(reference):
    index, _ = upload_of({"birds.ttl": turtle(f"{BIRDS} :wren schema:image {reference} ."), "wren.png": png("wren")})
    (wren,) = (taxon for taxon in key_of(index, About()).taxa if taxon.name == {"": "Wren"})
    assert [picture.reference for picture in wren.pictures] == ["wren.png"]


def test_internal_notes_stay_out_and_the_report_says_so():
    index, notes = upload_of(
        {"pond.xml": SDD.encode("utf-16").replace("UTF-8".encode("utf-16-le"), "UTF16".encode("utf-16-le"))}
    )
    assert not any("warden" in term for term in index.graph.terms.unpacked)
    assert notes == [
        "skipped: pond.xml, line 19: the internal notes",
        "skipped: pond.xml, line 46: the state “nowhere”, which its character does not have",
    ]


@pytest.mark.parametrize(("text", "cause"), [(SDD[:900], "the XML cannot be read"), ("<Datasets/> ", "no taxa")])
def test_a_broken_key_gives_its_cause(text, cause):
    index, (note,) = upload_of({"pond.xml": text.replace("/>", "></Datasets>") if "no" in cause else text})
    assert index is None and cause in note


names = st.text(st.characters(exclude_categories=["C", "Z"], exclude_characters="<&"), min_size=1, max_size=12)


@settings(max_examples=25)
@given(st.dictionaries(names, st.dictionaries(st.integers(0, 3), st.sampled_from([1, 0.62, 1 / 3])), min_size=1))
def test_any_matrix_is_read_as_it_was_written(matrix):
    states = [model.State({"": f"<state> & {number}"}) for number in range(4)]
    character = model.Character({"": "Any"}, states=states)
    taxa = [
        model.Taxon(
            {"": name}, attributes={character: model.Attribute({states[at]: share for at, share in cell.items()})}
        )
        for name, cell in matrix.items()
    ]
    (key,) = read_sdd(written(model.Key(About(), [character], taxa)).encode(), Notes(""))
    cells = {taxon.name[""]: taxon.attributes[key.characters[0]].states for taxon in key.taxa}
    found = {name: {int(state.name[""][-1]): share for state, share in cell.items()} for name, cell in cells.items()}
    assert found == {name: pytest.approx(cell) for name, cell in matrix.items()}

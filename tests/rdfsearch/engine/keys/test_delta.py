import pytest

from tests.mediaretrieval.albums import png
from tests.rdfsearch.engine.keys.samples import DELTA, ITEMS
from tests.rdfsearch.graphs import about, clue, conditions_of, pictures_of, sheet_of, upload_of


@pytest.fixture(scope="module")
def key():
    return upload_of(DELTA | {"images/Alpha One.PNG": png("alpha")})


def test_items_have_their_states_numbers_frequencies_and_notes(key):
    alpha = {
        "Mature stems, height (cm)": "2 to 12.5",
        "Wings, presence": "present",
        "Etymology": "from the Greek, «first»",
    }
    alpha |= {"Spots, whether 1/2 or more": "few; many; none"}  # ordered, so 1-3 takes in the second
    assert sheet_of(key[0]) == {
        "Alpha": alpha | {"Other names": "Alpha L.", "Wings, colour": "black; white"},
        "Alpha dark form": alpha | {"Wings, colour": "black"},
        "Béta": {
            "Mature stems, height (cm)": "-4 to -2",
            "Wings, presence": "present",
            "Wings, colour": "grey (usually); black (rarely)",
            "Notes": "Wings, presence: in summer",
        },
        "Gamma": {
            "Mature stems, height (cm)": "40",
            "Wings, presence": "absent",  # implicit, as its colour is not, having no wings
            "Spots, whether 1/2 or more": "few",
            "Notes": "Spots, whether 1/2 or more: few (tiny)",
        },
    }


def test_characters_have_their_dependencies_notes_groups_and_ease(key):
    index = key[0]
    colour = about(index, "Wings, colour")
    assert conditions_of(index, "Wings, colour") == ["Present"]
    assert (colour.hint, colour.group) == ("Look at the upper side.", "Wings")
    assert [about(index, name).rating for name in ("Mature stems, height (cm)", "Spots, whether 1/2 or more")] == [5, 1]
    assert not about(index, "Etymology").askable and not about(index, "Notes").askable
    assert index.definition(clue(index, "Wings, presence", "absent").feature) == "Absent (even as stubs)"
    assert pictures_of(index, "Alpha") == [("images/Alpha One.PNG", "", "")]


def test_the_report_names_what_was_left_out_and_where(key):
    assert key[1] == [
        "skipped: items, line 6: “9,1” in this item, which is not an attribute of a listed character",
        "skipped: items, line 8: the state 7 of “Spots, whether 1/2 or more” in this item, which is not listed",
        "skipped: specs, line 14: the directive *KEY STATES",
    ]


def test_a_key_without_its_character_list_says_which_file_is_missing():
    index, (note,) = upload_of({"items": ITEMS})
    assert index is None and "no *CHARACTER LIST" in note and "“chars” has it" in note


def test_a_long_state_is_a_short_value_with_the_whole_as_its_definition():
    long = "mandible linear, " * 20
    index, _ = upload_of(
        {"all.dlt": f"*CHARACTER LIST\n#1. jaw/ 1. {long}a/ 2. {long}b/\n*ITEM DESCRIPTIONS\n#A/ 1,1\n#B/ 1,2"}
    )
    assert sorted(index.definition(feature)[-9:] for feature in index.features.offered) == ["linear, a", "linear, b"]

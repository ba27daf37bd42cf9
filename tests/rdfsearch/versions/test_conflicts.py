"""Where a new version and an edit disagree, there is one value, and the curator is told."""

import pytest

from rdfsearch.engine.index.dataset_index import DatasetIndex
from tests.rdfsearch.versions.curator import TRAITS, attached


@pytest.fixture
def at_odds(me):
    me.correct("Osprey", "Weight", "30")
    me.replace(TRAITS.replace("300", "28"))
    return me


def test_the_file_wins_and_the_correction_is_one_click_away(at_odds):
    assert at_odds.row("Osprey")["Weight"] == "28"
    assert at_odds.conflicts().rows == ["Osprey Weight 30 28 Use my correction Keep the file's"]
    assert "1 of your edits needs a decision" in at_odds.get("").soup.text
    assert at_odds.conflicts().press("Use my correction").rows == []
    assert at_odds.row("Osprey")["Weight"] == "30"
    at_odds.undo("Kept the correction")
    assert at_odds.row("Osprey")["Weight"] == "28" and len(at_odds.conflicts().rows) == 1


def test_a_correction_that_was_kept_is_asked_about_when_the_file_changes_again(at_odds):
    at_odds.settle("Use my correction")
    at_odds.replace(TRAITS.replace("300", "28").replace("heather", "moor"))
    assert at_odds.row("Osprey")["Weight"] == "30"
    at_odds.replace(TRAITS.replace("300", "25"))
    assert at_odds.row("Osprey")["Weight"] == "25" and len(at_odds.conflicts().rows) == 1


def test_keeping_the_file_s_value_settles_it_for_good(at_odds):
    at_odds.settle("Keep the file's")
    at_odds.replace(TRAITS.replace("300", "30"))
    assert at_odds.row("Osprey")["Weight"] == "30" and at_odds.conflicts().rows == []


def test_a_click_settles_only_the_conflict_that_was_shown(at_odds):
    page = at_odds.conflicts()
    at_odds.replace(TRAITS.replace("300", "1490"))
    assert "Not saved" in page.press("Use my correction").message
    assert at_odds.row("Osprey")["Weight"] == "1490"


def test_a_file_that_takes_the_correction_over_is_no_conflict(me):
    me.correct("Osprey", "Colour", "buff")
    me.replace(TRAITS.replace("300,brown", "300,Buff"))
    assert me.row("Osprey")["Colour"] == "Buff" and me.conflicts().rows == []


def test_an_edit_is_merged_with_a_version_that_arrives_before_its_build(me):
    me.entity("Osprey").follow("Correct Weight").press("Save", value="30")
    me.replace(TRAITS.replace("300", "28"))
    assert me.row("Osprey")["Weight"] == "28" and len(me.conflicts().rows) == 1


def test_additions_to_a_list_merge_with_the_file_s(me):
    me.add("Osprey", "Colour", "white")
    me.replace(TRAITS.replace("300,brown", '300,"brown; black"').replace("190,red", '190,"red; grey"'))
    assert me.row("Osprey")["Colour"] == "black; brown; white"


def test_a_gap_that_both_fill_is_a_conflict(empty):
    empty.upload("traits.csv", TRAITS.replace("300", ""))
    empty.add("Osprey", "Weight", "30")
    empty.replace(TRAITS)
    assert empty.row("Osprey")["Weight"] == "300"
    empty.settle("Use my correction")
    assert empty.row("Osprey")["Weight"] == "30"


def test_an_edit_waits_for_its_row_to_return(me):
    me.correct("Osprey", "Weight", "30")
    me.replace(TRAITS.replace(TRAITS.splitlines(keepends=True)[1], ""))
    assert me.conflicts().rows == ["Osprey Weight 30 Discard"] and "osprey" not in me.public()
    me.replace(TRAITS + "Goshawk,60,900,grey,larch,\n")
    assert me.row("Osprey")["Weight"] == "30" and me.conflicts().rows == []


def test_all_of_a_kind_are_settled_at_once(me):
    me.correct("Osprey", "Weight", "30")
    me.correct("Hobby", "Weight", "21")
    me.replace(TRAITS.replace("300", "28").replace("210", "22"))
    page = me.conflicts()
    listed = [field["value"] for field in page.soup.select("[name=listed]")]
    me.client.post(page.url, {"action": "mine", "listed": listed, "seen": me.dataset.revision})
    assert (me.row("Osprey")["Weight"], me.row("Hobby")["Weight"]) == ("30", "21")


def test_a_build_that_a_change_overtakes_leaves_the_matching_to_the_next(me, monkeypatch):
    index_of, page = DatasetIndex.of, me.entity("Osprey")

    def retract_meanwhile(*arguments):
        monkeypatch.setattr(DatasetIndex, "of", index_of)
        page.press("Retract Nest site")
        return index_of(*arguments)

    monkeypatch.setattr(DatasetIndex, "of", retract_meanwhile)
    unlike = TRAITS.replace("Osprey,55,300,brown", "Fish hawk,60,1500,white").replace("ann@", "zed@")
    me.client.post("/api/datasets/raptors/files", {"upload": attached("feb.csv", unlike), "replace": True})
    assert "Fish hawk" in me.public() and "Garten" not in me.public()


def test_correcting_the_file_s_value_ends_the_earlier_correction(at_odds):
    at_odds.correct("Osprey", "Weight", "1500")
    assert at_odds.row("Osprey")["Weight"] == "1500" and at_odds.conflicts().rows == []

"""Rows and columns are themselves in every version, and keep their IRIs, edits and settings."""

import pytest

from rdfsearch.models import Mistake
from rdfsearch.services import judgments, sources
from tests.rdfsearch.versions.curator import TRAITS, attached, workbook

FEBRUARY = TRAITS.replace("Osprey,55", "Osprey,65") + "Goshawk,60,900,grey,larch,fay@example.org\n"


def test_a_file_of_another_name_replaces_its_source(me):
    me.replace(FEBRUARY, "traits-feb.csv")
    assert me.row("Osprey")["Length"] == "65"
    assert "example.org" not in me.public()
    assert list(me.dataset.files.values_list("name", "state")) == [
        ("traits-feb.csv", "in use"),
        ("traits.csv", "replaced"),
    ]


@pytest.mark.parametrize("withdraw", [sources.unpublish_file, sources.delete_file])
def test_choices_outlive_the_old_file(me, withdraw):
    me.choose(kinds={"Recorder": "ignored"}, units={"Length": "cm"})
    withdraw(me.file)
    me.run_jobs()
    me.replace(FEBRUARY.replace("Recorder", "Seen by"))
    assert me.row("Osprey")["Length (cm)"] == "65" and "example.org" not in me.public()


def test_choices_outlive_a_new_worksheet(empty):
    empty.upload("traits.xlsx", workbook(Sheet1=TRAITS))
    empty.choose(kinds={"Recorder": "ignored"}, units={"Length": "cm"})
    empty.replace(workbook(Notes="Note,By\nChecked in May,Ann\n", Raptors=FEBRUARY), "feb.xlsx")
    assert empty.row("Osprey")["Length (cm)"] == "65" and "example.org" not in empty.public()


def test_worksheets_of_one_layout_keep_their_own_choices_when_they_swap_places(empty):
    owls = TRAITS.splitlines()[0] + "\nBarn owl,34,330,white,barn,gil\nTawny owl,38,480,rufous,hole,hal\n"
    empty.upload("birds.xlsx", workbook(Sheet1=TRAITS, Sheet2=owls))
    empty.choose(0, kinds={"Recorder": "ignored"})
    empty.replace(workbook(Sheet1=owls, Sheet2=FEBRUARY), "birds.xlsx")
    assert empty.row("Barn owl")["Recorder"] == "gil" and "example.org" not in empty.public()


@pytest.mark.parametrize("heading", ["Nest sites", "NEST_SITE", "Where it breeds"])
def test_a_respelt_heading_keeps_its_edits_and_stays_hidden(me, heading):
    me.correct("Hobby", "Nest site", "old nest")
    me.act(None, "Hide", ["Nest site"])
    me.replace(FEBRUARY.replace("Nest site", heading))
    assert "Garten" not in me.public() and "larch" not in me.public()
    me.undo("Hid")
    assert "old nest" in me.row("Hobby").values() and "crow" not in me.public()


@pytest.mark.parametrize(
    "row",
    [
        "Western osprey,55,300,brown,Loch Garten,ann@example.org",
        "Western osprey,56,300,brown,Loch Garten,ann@example.org",
        "Osprey,58,1400,white,pylon,gil@example.org\nWestern osprey,55,300,brown,Loch Garten,ann@example.org",
        "Osprey,58,1400,white,pylon,gil@example.org\nOsprey,55,300,brown,Loch Garten,ann@example.org",
        "Osprey,58,1400,white,pylon,gil@example.org\nOsprey,57,300,brown,Loch Garten,ann@example.org",
    ],
)
def test_a_renamed_row_or_a_namesake_leaves_its_address_and_edits(me, row):
    iri = me.row("Osprey")["IRI"]
    me.correct("Osprey", "Weight", "1500")
    me.retract("Osprey", "Nest site")
    me.replace(TRAITS.replace(TRAITS.splitlines()[1], row))
    (osprey,) = [each for rows in me.table().values() for each in rows if each["IRI"] == iri]
    assert osprey["Weight"] == "1500" and "Garten" not in me.public()
    assert me.conflicts().rows == []


def test_a_row_with_another_identifier_is_another_thing(empty):
    header = "Specimen ID,Name,Colour,Site\n"
    empty.upload("moths.csv", header + "NHM-001,Elephant hawk,pink,Kew\nNHM-002,Lime hawk,green,Bath\n")
    before = empty.row("Elephant hawk")["IRI"]
    empty.propose(header + "NHM-003,Small elephant hawk,pink,Kew\nNHM-002,Mimas tiliae,olive,Wells\n")
    assert empty.review()["rows_renamed"] == ["Lime hawk Mimas tiliae"]
    empty.decide("use")
    assert empty.row("Small elephant hawk")["IRI"] != before


def test_a_mended_name_joins_its_row_to_another_table(me):
    me.upload("calls.csv", "Name,Call\nCommon kestrel,kee-kee\n")
    me.correct("Kestrel", "Weight", "200")
    me.replace(TRAITS.replace("Kestrel", "Common kestrel"))
    assert [me.row("Common kestrel")[column] for column in ("Call", "Weight")] == ["kee-kee", "200"]


def test_a_later_table_finds_a_renamed_row(me):
    me.replace(TRAITS.replace("Osprey", "Western osprey"))
    me.upload("calls.csv", "Name,Call\nWestern osprey,whistle\n")
    assert me.row("Western osprey").keys() >= {"Call", "Length"}


def test_setting_a_unit_keeps_the_column_and_its_edits(me):
    me.correct("Osprey", "Weight", "1500")
    me.choose(units={"Weight": "g"})
    assert {name: value for name, value in me.row("Osprey").items() if "eight" in name} == {"Weight (g)": "1500"}
    me.choose(units={"Weight": "oz"})  # the unit was wrong, not the numbers
    assert me.row("Osprey")["Weight (oz)"] == "1500"


def test_edits_are_converted_with_their_column(empty):
    empty.upload("traits.csv", "Name,Weight (g),Colour\nOsprey,300,brown\nKestrel,190,red\nHobby,210,grey\n")
    empty.correct("Osprey", "Weight", "1500")
    empty.retract("Hobby", "Weight")
    empty.replace("Name,Weight (kg),Colour\nOsprey,0.3,brown\nKestrel,0.19,red\nHobby,0.21,grey\n")
    assert [empty.row(name).get("Weight (kg)") for name in ("Osprey", "Kestrel", "Hobby")] == ["1.5", "0.19", None]
    empty.undo("Corrected")
    assert empty.row("Osprey")["Weight (kg)"] == "0.3"


def test_two_tables_never_share_a_column_in_two_units(me):
    me.upload("owls.csv", "Name,Weight\nBarn owl,0.33\nTawny owl,0.48\n")
    me.correct("Osprey", "Weight", "1500")
    me.choose(units={"Weight": "g"})
    assert (me.row("Osprey")["Weight (g)"], me.row("Barn owl")["Weight"]) == ("1500", "0.33")


def test_another_key_takes_edits_judgments_and_reports_along(me):
    me.correct("Osprey", "Weight", "1500")
    index, before = me.built(), me.row("Osprey")["IRI"]
    judgments.judgment_of(me.dataset, "eats fish", before[1:-1], "Osprey", True).save()
    Mistake.objects.create(dataset=me.dataset, about=index.graph.key(index.graph.terms.find(before)), name="Osprey")
    me.choose(key="Recorder")
    osprey, index = me.row("Osprey"), me.built()
    assert osprey["Weight"] == "1500" and osprey["IRI"] != before and "example.org" not in me.public()
    assert f"<{me.dataset.judgments.get().iri}>" == osprey["IRI"]
    assert index.graph.terms[index.graph.with_key(me.dataset.mistakes.get().about)] == osprey["IRI"]
    me.undo("Corrected")
    assert me.row("Osprey")["Weight"] == "300"


def test_any_version_can_be_put_back_alone(me):
    me.correct("Osprey", "Weight", "1500")
    before = me.table()
    me.replace(FEBRUARY.replace("Recorder", "Seen by"), "feb.csv")
    me.replace(FEBRUARY.replace("Osprey", "Western osprey"), "march.csv")
    sources.restore_file(me.dataset.files.get(name="traits.csv"))
    assert me.table() == before
    assert [file.name for file in me.dataset.files.filter(state="in use")] == ["traits.csv"]


def test_rows_keep_the_iris_that_format_1_gave_them(empty):
    otters = "Name,Habitat,Mass\nOtter,river,8\nOtter,coast,9\n"
    moths = workbook(
        hidden_columns="A", Sheet1="Record ID,Name,Colour\nREC-001,Lime hawk,green\nREC-002,Emerald,green\n"
    )
    sources.take_files(empty.dataset, [attached("otters.csv", otters), attached("moths.xlsx", moths)], "", "ask")
    empty.dataset.files.update(is_format_1=True)
    iris = {row["IRI"].partition("row/")[2] for rows in empty.table().values() for row in rows}
    assert iris == {"otter/river>", "otter/coast>", "rec-001>", "rec-002>"} and "REC-" not in empty.public()

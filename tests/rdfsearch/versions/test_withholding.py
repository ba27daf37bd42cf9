"""What a curator withheld never comes back unasked."""

import re

import pytest
from django.test import Client

from kxsite.jobs.models import Job
from rdfsearch.services import sources
from tests.rdfsearch.graphs import turtle
from tests.rdfsearch.versions.curator import TRAITS, attached, workbook

NESTS = """
:osprey a :Bird ; rdfs:label "Osprey" ;
    :nest [ :site "Loch Garten" ; :eggs 3 ; :year 2020 ], [ :site "pylon" ; :eggs 3 ] .
:hobby a :Bird ; rdfs:label "Hobby" ; :nest [ :site "pine" ; :eggs 2 ] .
"""
RECIPES = """
[] a :Recipe ; rdfs:label "Soup" ; :with "leek", "salt", "Ann's secret" ; :serves 4 ;
    :oven [ :heat 180 ; :shelf "top" ] .
[] a :Recipe ; rdfs:label "Stew" ; :with "bean", "salt" ; :serves 6 .
"""


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda me: me.entity("Osprey").press("Retract Nest site"),
        lambda me: me.act(None, "Hide", ["Nest site"]),
        lambda me: me.act("Nest site", "Hide", ["Loch Garten"]),
        lambda me: sources.unpublish_file(me.file),
    ],
)
def test_a_withdrawal_reaches_visitors_before_any_job_and_waits_for_no_long_one(me, withdraw):
    index = me.built()
    address = f"/datasets/raptors/entities/{index.graph.key(index.graph.terms.find(me.row('Osprey')['IRI']))}"
    assert "Garten" in Client().get(address).text
    withdraw(me)
    assert "Garten" not in Client().get(address).text
    assert [job.queue for job in Job.objects.active()] == ["short"]


def test_a_correction_leaves_the_dataset_open(me):
    me.entity("Osprey").follow("Correct Weight").press("Save", value="30")
    assert Client().get("/datasets/raptors/").status_code == 200


def test_ignoring_a_column_withdraws_its_corrections(me):
    me.correct("Osprey", "Nest site", "Loch Insh")
    me.upload("owls.csv", "Name,Nest site\nBarn owl,barn\n")
    me.choose(kinds={"Recorder": "ignored", "Nest site": "ignored"})
    assert "Loch" not in me.public() and me.conflicts().rows == ["Osprey Nest site Loch Insh Discard"]


def test_unpublishing_a_file_withdraws_its_corrections(me):
    me.upload("calls.csv", "Name,Call\nOsprey,whistle\n")
    me.correct("Osprey", "Nest site", "Loch Insh")
    sources.unpublish_file(me.file)
    assert "Loch" not in me.public()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Loch Garten", "loch garten."),
        ("Loch Garten", '"Loch Garten, north shore"'),
        ("Osprey,55,300,brown,Loch Garten,ann@", "Fish hawk,60,1500,white,Loch Garten,zed@"),
        ("church tower", "Loch Garten"),
        ("Kestrel,", "Osprey,58,1400,white,Loch Garten,\nKestrel,"),
    ],
)
def test_a_retracted_value_in_a_new_guise_is_kept_out_and_asked_about(me, old, new):
    me.retract("Osprey", "Nest site")
    me.replace(changed := TRAITS.replace(old, new))
    me.replace(changed + "Goshawk,60,900,grey,larch,\n")
    assert "garten" not in me.public().lower()
    assert ["garten" in row.lower() for row in me.conflicts().rows] == [True]
    me.settle("Publish it")
    assert "garten" in me.public().lower() and me.conflicts().rows == []


def test_a_common_value_that_was_retracted_once_is_free_for_new_rows(me):
    me.retract("Osprey", "Colour")
    me.replace(TRAITS + "Marsh harrier,52,600,brown,reeds,\n")
    assert me.row("Marsh harrier")["Colour"] == "brown" and "Colour" not in me.row("Osprey")


def test_a_retraction_holds_when_its_column_is_read_in_another_way(me):
    me.retract("Osprey", "Nest site")
    me.retract("Osprey", "Weight")
    me.choose(kinds={"Recorder": "ignored", "Nest site": "description", "Weight": "one-value"})
    assert "Garten" not in me.public() and "300" not in me.public()


def test_a_hidden_column_does_not_become_the_description_as_its_cells_grow(me):
    me.act(None, "Hide", ["Nest site"])
    prose = " which lies a long way up the glen and over the hill on the left"
    me.replace(re.sub(r",(?=\w+@)", f"{prose},", TRAITS))
    assert "glen" not in me.public()


@pytest.mark.parametrize(
    "changed",
    [
        TRAITS.replace("Recorder", "Contact").replace("@example.org", "@example.net"),
        TRAITS.replace("Nest site,Recorder", "Recorder,Nest site"),
    ],
)
def test_a_column_that_may_be_an_ignored_one_is_left_out(me, changed):
    me.replace(changed)
    assert "@example" not in me.public()
    assert any("may hold what you withheld as “Recorder”" in note.message for note in me.file.report)


def test_a_column_that_was_left_out_can_be_published(me):
    me.replace(
        "Name,Length,Weight,Colour,Call\nOsprey,55,300,brown,whistle\nKestrel,34,190,red,kee\nHobby,32,210,grey,kew\n"
    )
    assert "whistle" not in me.public()
    me.choose(kinds={"Recorder": "ignored"})
    assert me.row("Osprey")["Call"] == "whistle" and me.file.report == []


def test_a_separate_file_inherits_what_is_ignored(me):
    sources.take_files(
        me.dataset, [attached("copy.csv", TRAITS.replace("Recorder", "By"))], "", sources.Intent.SEPARATE
    )
    assert "example.org" not in me.public()


def test_a_table_that_was_left_out_stays_out_under_any_name(empty):
    people = "Name,Phone\nAnn,01632 960001\nBob,01632 960002\n"
    empty.upload("traits.xlsx", workbook(Birds=TRAITS, People=people))
    empty.choose(1, wanted=False)
    empty.replace(workbook(Birds=TRAITS, Team="Name,Mobile\nCat,07700 900003\nDan,07700 900004\n"), "traits.xlsx")
    assert "7700" not in empty.public()


def test_hidden_rows_and_columns_of_a_workbook_are_left_out(empty):
    empty.upload("traits.xlsx", workbook(hidden_rows=[2, 40], hidden_columns="FZ", Sheet1=TRAITS))
    assert "Osprey" not in empty.public() and "example.org" not in empty.public() and "heather" in empty.public()
    assert [note.message.partition(" in the")[0] for note in empty.file.report] == [
        "row 2 is hidden",
        "column F is hidden",
    ]


def retract_inside(me, entity, node, line):
    me.entity(entity).follow(node).press(f"Retract {line}")
    me.built()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (":year 2020", ":year 2021"),
        (":eggs 3", ":eggs 4"),
        (":eggs 3 ; :year 2020", ":chicks 1"),
        (":osprey", ":pandion"),
    ],
)
def test_a_retraction_inside_a_blank_node_outlives_changes_to_the_node(empty, old, new):
    empty.upload("nests.ttl", turtle(NESTS))
    retract_inside(empty, "Osprey", "Eggs: 3; Site: Loch", "Site")
    empty.replace(turtle(NESTS.replace(old, new)), "nests.ttl")
    assert "Garten" not in empty.public() and "pylon" in empty.public()


def test_edits_follow_a_blank_entity_and_spare_its_neighbours(empty):
    empty.upload("recipes.ttl", turtle(RECIPES))
    empty.retract("Soup", "With: Ann")
    empty.retract("Soup", "With: salt")
    empty.retract("Soup", "Oven")
    empty.add("Soup", "With", "cream")
    empty.replace(
        turtle(RECIPES.replace("serves 4", "serves 5").replace("180", "200").replace("6", "8")), "recipes.ttl"
    )
    assert (empty.row("Soup")["With"], empty.row("Stew")["With"]) == ("cream; leek", "bean; salt")
    assert "shelf" not in empty.public() and empty.conflicts().rows == []
    empty.undo("Retracted “salt")
    assert empty.row("Soup")["With"] == "cream; leek; salt"

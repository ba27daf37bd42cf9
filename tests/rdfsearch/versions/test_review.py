"""An upload that looks like a new version waits until a curator has seen what it changes."""

import pytest
from django.core.management import CommandError, call_command

from rdfsearch.models import Dataset
from tests.rdfsearch.graphs import BIRDS, turtle
from tests.rdfsearch.versions.curator import TRAITS, attached

MARCH = """Name,Length,Weight,Colour,Nest sites,Recorder,Phone
Western osprey,55,28,brown,Loch Garten,ann@example.org,01632 960001
Kestrel,35,190,red,church tower,bob@example.org,01632 960002
Hobby,32,210,grey,crow's nest,cat@example.org,01632 960003
Buzzard,54,780,brown,pine,eve@example.org,01632 960004
Goshawk < 1 kg,60,900,white,larch,fay@example.org,01632 960005
"""


def states(me):
    return dict(me.dataset.files.values_list("name", "state"))


def test_the_review_lists_what_changes_and_nothing_is_live_before_it(me):
    me.correct("Osprey", "Weight", "30")
    me.correct("Merlin", "Colour", "blue")
    me.retract("Buzzard", "Nest site")
    before, build = me.table(), me.dataset.build
    me.upload("march.csv", MARCH)
    assert (me.table(), me.dataset.build) == (before, build)
    assert "march.csv looks like a new version of traits.csv" in me.get("").soup.text
    assert me.review() == {
        "conflicts": ["Western osprey Weight 30 28"],
        "detached": ["Merlin Colour blue"],
        "unneeded": ["Buzzard Nest sites tall oak"],
        "rows_added": ["Goshawk < 1 kg"],
        "rows_removed": ["Merlin"],
        "rows_renamed": ["Osprey Western osprey"],
        "columns_added": ["Phone"],
        "columns_renamed": ["Nest site Nest sites"],
        "cells": ["Buzzard Nest sites empty pine", "Kestrel Length 34 35", "Western osprey Weight 30 28"],
    }
    me.decide("use", ignore=["Phone"])
    assert me.row("Western osprey")["Weight"] == "28" and "01632" not in me.public()
    assert states(me) == {"march.csv": "in use", "traits.csv": "replaced"}


@pytest.mark.parametrize(
    ("action", "expected"),
    [("separate", {"march.csv": "in use", "traits.csv": "in use"}), ("discard", {"traits.csv": "in use"})],
)
def test_the_curator_may_say_no(me, action, expected):
    me.upload("march.csv", MARCH)
    me.decide(action)
    assert states(me) == expected and "example.org" not in me.public()


def test_a_review_that_an_edit_has_overtaken_puts_nothing_live(me):
    me.upload("march.csv", MARCH)
    seen = me.get("review").soup.select_one("[name=seen]")["value"]
    me.correct("Osprey", "Weight", "30")
    reply = me.client.post(f"{me.dataset.manage_url}review", {"action": "use", "seen": seen}, follow=True)
    assert "Look at the changes again" in reply.text and states(me)["march.csv"] == "pending"
    assert "conflicts" in me.review()


def test_an_unreadable_version_cannot_go_live(me):
    me.propose(b"\0\1\2", "broken.csv")
    assert "Nothing could be read from broken.csv" in me.get("review").soup.text
    me.decide("use")
    assert states(me) == {"broken.csv": "pending", "traits.csv": "in use"}


def test_an_earlier_version_that_is_uploaded_again_is_reviewed_and_kept(me):
    me.replace(MARCH, "march.csv")
    me.upload("again.csv", TRAITS)
    assert me.review()["rows_renamed"] == ["Western osprey Osprey"]
    me.decide("discard")
    assert states(me) == {"march.csv": "in use", "traits.csv": "replaced"}


@pytest.mark.parametrize(
    "other",
    ["Name,Length,Weight,Colour\nBarn owl,34,330,white\n", "Name,Call\nOsprey,whistle\nKestrel,kee\nHobby,kew\n"],
)
def test_other_things_or_other_columns_are_added_without_a_question(me, other):
    me.upload("other.csv", other)
    assert set(states(me).values()) == {"in use"}


def test_rdf_about_a_neighbour_replaces_nothing(empty):
    shared = ':river rdfs:label "River" . :marsh rdfs:label "Marsh" . :fish rdfs:label "Fish" .'
    for name in ("heron", "bittern"):
        facts = f':{name} a :Bird ; rdfs:label "{name}" ; :habitat :river, :marsh ; :eats :fish . {shared}'
        empty.replace(turtle(facts), f"{name}.ttl")
    assert set(states(empty).values()) == {"in use"}


def test_rdf_is_reviewed_too(empty):
    empty.upload("birds.ttl", turtle(BIRDS))
    empty.upload("birds-2.ttl", turtle(BIRDS.replace("1500", "1600").replace('"Wren"', '"Winter wren"')))
    assert empty.review() == {"rows_renamed": ["Wren Winter wren"], "cells": ["Grey heron Mass 1500 1600"]}


@pytest.mark.parametrize(("option", "in_use"), [("--replace", 1), ("--separate", 2)])
def test_the_command_asks(db, tmp_path, option, in_use):
    for name, text in (("traits.csv", TRAITS), ("march.csv", MARCH)):
        (tmp_path / name).write_text(text)
    call_command("import_rdf", "raptors", tmp_path / "traits.csv")
    with pytest.raises(CommandError, match=r"march\.csv looks like a new version of traits\.csv.*--replace"):
        call_command("import_rdf", "raptors", tmp_path / "march.csv")
    assert Dataset.objects.get().files.filter(state="in use").count() == 1
    call_command("import_rdf", "raptors", tmp_path / "march.csv", option, "--column", "Phone=ignored")
    dataset = Dataset.objects.get()
    assert dataset.files.filter(state="in use").count() == in_use
    assert "ignored" in {column["kind"] for column in dataset.files.get(name="march.csv").previews[0]["columns"]}


def test_the_api_asks(me):
    def send(**options):
        return me.client.post("/api/datasets/raptors/files", {"upload": attached("march.csv", MARCH), **options})

    send()
    assert "Goshawk" not in me.public() and states(me)["march.csv"] == "pending"
    assert send(replace=True, separate=True).status_code == 422
    send(replace=True)
    assert "Goshawk" in me.public() and states(me)["traits.csv"] == "replaced"

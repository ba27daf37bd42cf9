import signal

import pytest
from django.core.management import call_command

from rdfsearch.engine.export.table import entities_csv
from rdfsearch.models import Dataset
from tests.rdfsearch.graphs import BIRDS, EX, add_file, form, ntriples
from tests.rdfsearch.matrix.writer import Writer
from tests.rdfsearch.versions.curator import TRAITS

TREES = """Tree|Leaves|Leaf length (mm)|Evergreen
Oak|lobed|70-120|no
Holly|spiny; oval (rarely)|8 cm|yes
Beech|oval||no"""
SHOWN = {
    "Oak": {"Leaves": "lobed", "Leaf length (mm)": "70–120", "Evergreen": "no"},
    "Holly": {"Leaves": "spiny; oval (rarely)", "Leaf length (mm)": "80", "Evergreen": "yes"},
    "Beech": {"Leaves": "oval", "Evergreen": "no"},
}


def test_only_staff_start_an_empty_dataset_whose_pages_say_what_to_do(curator, outsider):
    outsider.post("/datasets/~start/", {"title": "Theirs"})
    assert b"/datasets/~start/" in curator.get("/admin/rdfsearch/dataset/").content
    response = curator.post("/datasets/~start/", {"title": "Ferns"})
    dataset = Dataset.objects.get()
    assert (response.url, dataset.slug, dataset.is_public) == (dataset.matrix_url, "ferns", False)
    for url in (dataset.get_absolute_url(), dataset.manage_url, f"/admin/rdfsearch/dataset/{dataset.pk}/features/"):
        assert b"in its matrix" in curator.get(url).content


def test_facets_may_come_before_entities_and_cells_take_what_a_sheet_takes(key):
    key.change("add-facet", name="Petal length", kind="number", unit="millimetres")
    key.change("add-facet", name="Colour")
    key.change("add-facet", name="Hairy", kind="yes-no")
    assert "already" in key.change("add-facet", name="colour")["refusal"]
    assert key.built() is None
    key.type("", "Name", "Pansy")
    assert key.stays() == {"Pansy": {}}
    assert [column["name"] for column in key.contents()["columns"]] == ["Petal length (mm)", "Colour", "Hairy"]
    for heading, typed, shown in [
        ("Petal length (mm)", "3 cm", "30"),
        ("Petal length (mm)", "25-30", "25–30"),
        ("Petal length (mm)", "2,5", "2.5"),
        ("Colour", "red; orange", "orange; red"),
        ("Colour", "violet or yellow", "violet; yellow"),
        ("Colour", "rarely grey; white", "white; grey (rarely)"),
        ("Colour", "Grey", "Grey"),
        ("Colour", "?", None),
        ("Hairy", "Y", "yes"),
        ("Hairy", "no; yes (10%)", "no; yes (10%)"),
    ]:
        assert key.type("Pansy", heading, typed) == ""
        assert key.matrix()["Pansy"].get(heading) == shown
    key.paste("Name|Flowering\nPansy|Mar-May")
    for qualified in ("<5", "up to 5 mm", "5+", "(2-)3-5(-8)", "12 (male)"):
        assert "says more than its number" in key.type("Pansy", "Petal length (mm)", qualified)
    assert "not a number in mm" in key.type("Pansy", "Petal length (mm)", "3 kg")
    assert "neither yes nor no" in key.type("Pansy", "Hairy", "a bit")
    assert key.stays() == {
        "Pansy": {"Petal length (mm)": "2.5", "Hairy": "no; yes (10%)", "Flowering": "March; April; May"}
    }


def test_a_pasted_table_is_one_edit_that_can_be_searched_sent_again_and_undone(key):
    assert key.paste(TREES)["summary"] == "Added 3 entities and 3 facets, and filled 8 cells"
    assert "edit" not in key.paste(TREES)
    assert list(key.stays().items()) == list(SHOWN.items())
    assert key.exact(predicate="https://kx.invalid/data/column-leaves", value="lobed") == ["Oak"]
    assert [key.client.get(column["url"]).status_code for column in key.contents()["columns"]] == [200] * 3
    assert "edit" not in key.paste(TREES)
    key.undo_last()
    assert key.stays() == {}
    assert not key.dataset.build and not key.dataset.conflicts
    key.undo_last()
    assert key.stays() == SHOWN


def test_a_paste_saves_what_it_can_and_returns_the_rest(key):
    key.paste(TREES)
    answer = key.paste("Name|Evergreen|Leaf length|Bark\nYew|yes|flat|red\nyew|no||\n|no||\nOak|no|9 cm|")
    refused = [sorted(cell["text"] for cell in row["refused"].values()) for row in answer["rows"]]
    assert refused == [["flat"], ["no", "yew"], ["no"], []]
    oak = SHOWN["Oak"] | {"Leaf length (mm)": "90"}
    assert key.stays() == SHOWN | {"Oak": oak, "Yew": {"Evergreen": "yes", "Bark": "red"}}
    assert "50,000 cells" in key.change("table", lines=[["a"] * 100] * 502)["refusal"]
    assert "refusal" in key.change("cells", rows="all")


def test_a_collision_is_refused_for_that_cell_alone(key):
    key.paste(TREES)
    assert key.type("Oak", "Leaves", "wavy", was="lobed") == ""
    assert key.type("Oak", "Leaves", "wavy", was="lobed") == ""
    assert key.type("Oak", "Leaves", "toothed", was="lobed") == "Someone else has changed this to “wavy” meanwhile."
    assert key.type("Oak", "Evergreen", "yes", was="no") == ""
    assert "Another entity" in key.type("Oak", "Name", "holly")


def test_an_entity_is_not_undone_from_under_its_cells(key):
    key.paste(TREES)
    key.type("", "Name", "Elm")
    adding = key.dataset.edits.first()
    key.type("Elm", "Leaves", "oval")
    assert "Undo that first: Added “oval”" in key.change("undo", edit=adding.pk)["refusal"]


def test_lookalikes_are_named_until_a_cell_tells_them_apart(key):
    key.paste(f"{TREES}\nHornbeam|oval||no")
    key.built()
    assert [row["alike"] for row in key.contents()["rows"]] == ["", "", "“Hornbeam”", "“Beech”"]
    key.type("Hornbeam", "Leaves", "toothed")
    key.built()
    assert not any(row["alike"] for row in key.contents()["rows"])


def test_its_own_exported_sheet_doubles_nothing_even_after_renaming(key):
    key.paste(TREES)
    key.type("Oak", "Name", "English oak")
    key.change("rename-facet", key=key.key_of("Leaf length (mm)"), name="Blade")
    before = key.stays()
    assert before["English oak"]["Blade (mm)"] == "70–120"
    key.upload("trees.csv", "".join(entities_csv(key.built(), range(3))))
    assert key.matrix() == before
    assert not key.dataset.conflicts
    key.type("Holly", "Leaves", "spiny; oval")
    key.change("remove", keys=[key.key_of("Beech")])
    leaves = {name: row["Leaves"] for name, row in key.stays().items()}
    assert leaves == {
        "English oak": "lobed",
        "Holly": "oval; spiny",
    }


def test_a_written_key_moves_whole_and_as_rdf(transactional_db, key, tmp_path, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)
    key.paste(TREES)
    key.change("add-facet", name="Thorny", kind="yes-no")
    statements = ntriples(key.built().graph)
    call_command("export_collection", "dataset", "trees", tmp_path / "trees.zip")
    call_command("import_collection", tmp_path / "trees.zip", "moved")
    moved = Writer(key.client, Dataset.objects.get(slug="moved"), key.run_jobs)
    copied = Writer(key.client, Dataset.objects.create(slug="copied", title="Copied"), key.run_jobs)
    copied.upload("trees.nt", statements)
    for each in (moved, copied):
        assert each.stays() == SHOWN
        assert "neither yes nor no" in each.type("Oak", "Thorny", "very")


def test_an_uploaded_table_is_edited_and_what_is_withdrawn_stays_out(key):
    key.upload("traits.csv", TRAITS)
    assert key.type("Hobby", "Length", "30-36") == key.type("", "Name", "Kite") == ""
    assert key.type("Kite", "Colour", "RED") == key.type("Osprey", "Name", "Fish hawk") == ""
    assert not key.is_withheld()
    key.paste("Name|Colour|Nest site\nBuzzard|dark|")
    assert key.is_withheld()
    key.change("remove", keys=[key.key_of("Merlin")])
    key.change("hide-facet", key=key.key_of("Recorder"))
    shown = key.stays()
    assert list(shown) == ["Buzzard", "Fish hawk", "Hobby", "Kestrel", "Kite"]
    assert shown["Kite"] == {"Colour": "red"}
    assert shown["Buzzard"] == {"Length": "54", "Weight": "780", "Colour": "dark"}
    key.replace(TRAITS.replace("Merlin,28", "Merlin,29"))
    assert key.matrix() == shown
    assert "merlin" not in key.public().lower()


def test_rdf_keeps_its_own_terms_and_its_longer_paths_are_only_read(key):
    add_file(key.dataset, BIRDS + ':wren :nest [ :site "hole" ] . :owl :nest [ :site "tree" ] .')
    key.built()
    assert key.matrix()["Grey heron"]["Habitat"] == "Marsh; River"
    assert "comes through a link" in key.type("Wren", "Nest site", "box")
    key.paste("Name|Habitat|Mass\nJay|wood; garden|170")
    key.type("Grey heron", "Name", "Heron")
    key.change("remove", keys=[key.key_of("Dodo")])
    assert key.stays()["Jay"] == {"Habitat": "garden; Wood", "Mass": "170"}
    assert key.exact(predicate=f"{EX}habitat", value=f"{EX}wood") == ["Jay", "Tawny owl", "Wren"]
    assert '"Héron cendré"@fr' in key.public() and "dodo" not in key.public()
    key.undo_last()
    assert key.stays()["Dodo"] == {}
    offers = key.client.get(f"{key.dataset.matrix_url}offers/", {"column": key.key_of("Eats")}).json()
    assert offers["values"] == ["Fish", "Insects", "Mice"]


def test_the_datas_own_values_stay_whole(key):
    add_file(key.dataset, ':ash rdfs:label "Ash" ; :bud "black or brown", "flat; not raised" . :elm :bud "red" .')
    key.built()
    key.type("Elm", "Bud", "flat; not raised (rarely); black or brown")
    assert key.stays()["Elm"] == {"Bud": "black or brown; flat; not raised (rarely)"}
    assert key.exact(predicate=f"{EX}bud", value="black or brown") == ["Ash", "Elm"]


@pytest.mark.parametrize("is_built", [False, True])
def test_a_column_keeps_its_place_when_it_is_cleared(key, is_built):
    key.upload("two.csv", "Name,Colour,Height (m)\nOak,green,30\nElm,red,\n")
    key.type("Oak", "Height (m)", "")
    if is_built:
        key.built()
    assert key.type("Elm", "Height (m)", "250 cm") == ""
    assert key.stays()["Elm"]["Height (m)"] == "2.5"


def test_the_entity_editor_takes_the_same(key):
    key.paste(TREES)
    key.built()
    page = key.entity("Beech").press("Add", name="Leaf length (mm)", value="4-9 cm")
    page = page.press("Add", name="Leaves", value="wavy; lobed (rarely)")
    page.follow("Correct Evergreen").press("Save", value="yes")
    assert key.stays()["Beech"] == {
        "Leaves": "oval; wavy; lobed (rarely)",
        "Leaf length (mm)": "40–90",
        "Evergreen": "yes",
    }
    assert form(key.built())["Leaves"]["Wavy"] == 1

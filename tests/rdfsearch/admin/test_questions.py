import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.jobs import IMPORT
from mediaretrieval.models import Library
from mediaretrieval.services import uploads
from rdfsearch.models import Dataset
from tests.mediaretrieval.albums import png
from tests.rdfsearch.admin.pages import Page, Pages
from tests.rdfsearch.engine.keys.samples import DELTA, ITEMS, SDD
from tests.rdfsearch.graphs import about, add_files, clue, conditions_of, facet, pictures_of, sheet_of


@pytest.fixture
def pond(curator, run_jobs):
    dataset = Dataset.objects.create(slug="pond", title="Pond", is_public=True)
    add_files(dataset, {"pond.xml": SDD, "newt 1.png": png("newt"), "frog.png": png("frog"), "stray.png": png("stray")})
    return Pages(curator, dataset, run_jobs)


def question(pages, index, label):
    return pages.open(f"dataset/{pages.dataset.pk}/features/{about(index, label).key}/question/")


def saved(page, **fields):
    seen = page.soup.select_one("[name=seen]")["value"]
    return Page.of(page.client, page.client.post(page.url, {"seen": seen, **fields}, follow=True))


def test_a_key_names_and_credits_its_dataset_but_keeps_a_curators_words(pond):
    pond.dataset.row.update(licence="All rights reserved")
    pond.built()
    dataset = pond.dataset
    assert (dataset.title, dataset.authors, dataset.licence) == ("Pond life", "The pond group", "All rights reserved")
    assert "1 uploaded picture matches nothing: stray.png" in pond.client.get(dataset.manage_url).text


def test_a_question_is_reworded_and_outlives_a_new_version_of_the_key(pond):
    index = pond.built()
    present = index.feature_id(clue(index, "Tail", "present").feature)
    saved(question(pond, index, "Toes"), wording="How many toes?", hint="Count them", ease=4, only_if=[present])
    page = saved(question(pond, index, "Tail"), hint="Mine", ease=5, heading="Body")
    four = index.feature_id(clue(index, "Toes", "4").feature)
    assert "itself depends on “Tail”" in saved(page, hint="Mine", only_if=[four]).message
    saved(pond.values("Toes").follow("Define"), definition="Without the thumb")
    pond.act(None, "Move", ["Length (mm)"], 1)
    renamed = SDD.replace("Look from above.", "A new hint").replace(">Frog<", ">Common frog<")
    add_files(pond.dataset, {"pond 2.xml": renamed}, replace=True)
    newer = pond.built()
    toes = about(newer, "Toes")
    assert (toes.wording, toes.hint, toes.rating, conditions_of(newer, "Toes")) == (
        "How many toes?",
        "Count them",
        4,
        ["Present"],
    )
    assert about(newer, "Tail").hint == "Mine"
    assert newer.definition(clue(newer, "Toes", "4").feature) == "Without the thumb"
    assert newer.features.in_order[0] == facet(newer, "Length (mm)")
    assert newer.entity_iri(newer.texts.called("Common frog")[0]) == index.entity_iri(index.texts.called("Frog")[0])
    pond.undo("Changed how “Tail”")
    assert about(pond.built(), "Tail").hint == "A new hint"


def test_hiding_a_character_hides_the_notes_on_it(pond):
    pond.built()
    pond.act(None, "Hide", ["Tail colour"])
    assert "when young" not in str(sheet_of(pond.built()))


def test_pictures_are_added_credited_ordered_and_removed(pond, client):
    def names(entity):
        return [name for name, _, _ in pictures_of(pond.built(), entity)]

    index = pond.built()
    stray = index.graph.key(
        index.graph.terms.find(next(n for n in index.curation.said if "stray" in str(index.curation.said[n])))
    )
    assert client.get(f"/datasets/pond/pictures/{stray}").status_code == 404
    refused = pond.entity("Frog").press("Add pictures", pictures=SimpleUploadedFile("notes.png", b"words"))
    assert "“notes.png” cannot be used" in refused.message and pond.dataset.files.count() == 4
    pond.entity("Frog").press("Add pictures", pictures=SimpleUploadedFile("Newt.png", png("two")), credit="The warden")
    assert pictures_of(pond.built(), "Frog") == [
        ("Added in the editor/Newt.png", "The warden", ""),
        ("frog.png", "", ""),
    ]
    pond.entity("Frog").press("Show first")
    pond.entity("Newt").press("Save the credit", credit="", licence="CC0")
    assert (names("Frog")[0], pictures_of(pond.built(), "Newt")) == ("frog.png", [("newt 1.png", "", "CC0")])
    address = pond.entity("Frog").soup.select_one(".album img")["src"]
    assert b"".join(client.get(address).streaming_content)[8:12] == b"WEBP"
    pond.entity("Frog").press("Remove picture 1")
    pond.entity("Newt").press("Remove picture 1")
    assert client.get(address).status_code == 503
    assert (names("Frog"), names("Newt"), client.get(address).status_code) == (
        ["Added in the editor/Newt.png"],
        [],
        404,
    )
    pond.undo("Added “Newt.png”")
    assert (names("Frog"), names("Newt")) == ([], [])


def test_a_library_photo_that_is_tagged_with_an_entity_can_be_its_picture(pond, run_jobs):
    library = Library.objects.create(slug="album", title="Album")
    photo = uploads.IncomingFile("dsc1.png", io.BytesIO(png("salamander")))
    IMPORT.enqueue(uploads.receive(library, [photo], Annotation("", ["salamander"], "The warden", "CC0")))
    pond.built()
    assert "Use dsc1.png" not in str(pond.entity("Frog").soup)
    pond.entity("Salamander").press("Use dsc1.png")
    assert pictures_of(pond.built(), "Salamander") == [("Added in the editor/dsc1.png", "The warden", "CC0")]


def test_the_loose_files_of_a_key_are_one_source_with_one_history(curator, run_jobs):
    pages = Pages(curator, Dataset.objects.create(slug="delta", title="Delta"), run_jobs)
    add_files(pages.dataset, DELTA)
    assert pages.built().searchable_count == 4
    assert add_files(pages.dataset, dict(reversed(DELTA.items()))).added == []
    add_files(pages.dataset, DELTA | {"items": ITEMS + "# Delta/ 2,1"}, replace=True)
    assert pages.built().searchable_count == 5
    assert list(pages.dataset.files.values_list("name", "state")) == [
        ("DELTA key.zip", "in use"),
        ("DELTA key.zip", "replaced"),
    ]
    assert (
        "<Label>Béta</Label>" in b"".join(curator.get("/datasets/delta/manage/export.sdd").streaming_content).decode()
    )

"""Sidecars, dates, cameras and resized copies, from the upload to the visitor."""

import json

import pytest

from mediaretrieval import jobs
from mediaretrieval.models import Cluster, Copy, Edit, Fingerprint, Item
from mediaretrieval.services import copy_finder, deletion, maintenance
from mediaretrieval.services.edits.history import undo
from mediaretrieval.services.edits.items import edit_item, set_published
from mediaretrieval.services.exports import export_library
from mediaretrieval.tasks import import_images
from tests.mediaretrieval.albums import found, photo, png, scene, send, zipped
from tests.mediaretrieval.engine.images.test_metadata import bag, xmp
from tests.mediaretrieval.tasks.test_withheld import article
from tests.mediaretrieval.websites import found_pages, send_pages

HERON = photo(scene(1), taken="2012:06:03 10:15:00", Make="NIKON", Model="D90", ImageDescription="A heron")
SMALL, TINY = (photo(scene(1).resize((width, width * 3 // 4))) for width in (240, 160))


def load(files, **options):
    upload = send(files, **options)
    assert jobs.IMPORT.run_here(upload).state == "done"
    upload.refresh_from_db()
    return upload


def shown():
    return list(Item.objects.shown().values_list("name", flat=True))


def takeout(**fields):
    return json.dumps({"photoTakenTime": {"timestamp": "1000000000"}, **fields}).encode()


def test_sidecars_come_in_any_order_and_yield_to_sheets_and_curators(db):
    first = {"t/a.xmp": xmp(bag("dc:subject", "marsh", "geo:lat=59.91"), 'dc:description="Fishing"'), "t/a.jpg": HERON}
    others = {"t/b.png": png(1), "t/lost.xmp": first["t/a.xmp"], "t/metadata.json": b'{"title": "Marsh"}'}
    upload = load({"1.zip": zipped(first | others)})
    assert [note.file for note in upload.report] == ["1.zip/t/lost.xmp", "a.jpg"]
    load({"2.zip": zipped({"t/b.png.suppl.json": takeout(description="Reeds")})})
    assert list(Item.objects.values_list("description", "tags", "date", "camera")) == [
        ("Fishing", ["marsh"], "2012-06-03", "Nikon D90"),
        ("Reeds", [], "2001-09-09", ""),
    ]
    load({"s.csv": b"file,description\na.jpg,From a sheet"})
    Item.objects.filter(name="b.png").update(description="Edited")
    load(first | {"b.png.json": takeout(description="Rushes")})
    assert [item.description for item in Item.objects.all()] == ["From a sheet", "Edited"]


def test_what_was_out_of_sight_in_google_photos_is_unpublished(db):
    files = {f"{flag}.png": png(flag) for flag in ("trashed", "archived", "inLockedFolder", "favorited")}
    load(files | {"Takeout/Google Photos/Bin/a.png": png(1), "trashed.png.json": takeout(trashed=True)})
    load({f"{name}.json": takeout(**{name.removesuffix(".png"): True}) for name in files})
    assert shown() == ["favorited.png"]


def test_an_erased_date_stays_erased_through_the_export_but_an_older_export_loses_none(db):
    library = load({"a.jpg": HERON}).library
    assert '"2012-06-03"' in (rdf := "".join(export_library(library, "nt", "http://kx"))) and '"Nikon D90"' in rdf
    library.items.update(date="")
    sheet = "".join(export_library(library, "csv", ""))
    older = "\n".join(line.rsplit(",", 3)[0] for line in sheet.splitlines())
    load({"a.jpg": HERON, "s.csv": sheet.encode()}, slug="new")
    load({"a.jpg": HERON, "s.csv": older.encode()}, slug="old")
    assert list(Item.objects.values_list("date", "camera"))[1:] == [("", "Nikon D90"), ("2012-06-03", "Nikon D90")]


def test_dates_cameras_and_authors_are_searched_but_name_no_cluster(run_jobs, client):
    def taken(seed, day, words, **tags):
        return photo(scene(seed, (64, 48)), taken=f"{day} 10:00:00", ImageDescription=words, **tags)

    phone = {"Make": "Apple", "Model": "iPhone 7"}
    files = {"a.jpg": HERON, "b.jpg": taken(2, "2012:05:01", "A heron", **phone)}
    load(files | {"c.jpg": taken(3, "2015:06:09", "A tractor", Make="NIKON", Artist="Tate")})
    head = '<meta name="author" content="Parish Recorder"><meta property="article:published_time" content="2019-04-02">'
    send_pages({"p.html": article(head)})
    run_jobs()
    assert [sorted(found(client, words)) for words in ("2012", "Nikon", "apple")] == [
        ["a.jpg", "b.jpg"],
        ["a.jpg", "c.jpg"],
        [],
    ]
    queries = "June 2012", "nikon 2012 heron", "May 2012", "iphone", "2015-06-09", "heron -nikon", "tate"
    assert [found(client, words)[0][0] for words in queries] == list("aabbcbc")
    assert [found_pages(client, words) for words in ("April 2019", "parish recorder", "2012")] == [
        ["Herons"],
        ["Herons"],
        [],
    ]
    assert [cluster.name.lower() for cluster in Cluster.objects.all()] == ["heron"]


def test_the_largest_copy_is_shown_with_the_words_of_all_until_a_curator_parts_them(run_jobs, client, curator):
    load({"small.jpg": SMALL}, tags=["wader"])
    load({"heron.jpg": HERON})
    run_jobs()
    assert [found(client, words) for words in ("wader", "heron")] == [["heron.jpg"]] * 2
    small, heron = Item.objects.all()
    assert f"?like={heron.pk}" in client.get(small.get_absolute_url()).text
    assert "3 June 2012" in client.get(heron.get_absolute_url()).text
    page = curator.post(f"{small.get_absolute_url()}/copies", {"larger": heron.pk, "verdict": "different"}, follow=True)
    assert "They are the same" in page.text
    load({"small.jpg": SMALL, "heron.jpg": HERON})
    run_jobs()
    assert (shown(), found(client, "wader")[0]) == (["small.jpg", "heron.jpg"], "small.jpg")


@pytest.mark.parametrize("is_copy_of_a_copy", [False, True])
def test_the_words_of_an_unpublished_copy_stop_finding_the_photo_at_once(run_jobs, client, curator, is_copy_of_a_copy):
    files = {"heron.jpg": HERON, "small.jpg": SMALL, "tiny.jpg": TINY, "s.csv": b"file,tags\ntiny.jpg,eyrie"}
    library = load(files).library
    if is_copy_of_a_copy:
        Copy.objects.get(item__name="tiny.jpg", larger__name="heron.jpg").delete()
    run_jobs()
    assert found(client, "eyrie") == ["heron.jpg"]
    set_published(library, curator.user, library.items.filter(name="tiny.jpg"), False)
    assert found(client, "eyrie") == []


@pytest.mark.parametrize("way", ["action", "form", "sheet", "deletion"])
def test_no_copy_takes_the_place_of_a_photo_that_is_withdrawn(db, curator, way):
    library = load({"tiny.jpg": TINY, "heron.jpg": HERON, "small.jpg": SMALL}).library
    assert shown() == ["heron.jpg"]
    heron = library.items.filter(name="heron.jpg")
    {
        "action": lambda: set_published(library, curator.user, heron, False),
        "form": lambda: edit_item(heron.get(), curator.user, {"published": False}),
        "sheet": lambda: load({"s.csv": b"file,published\nheron.jpg,no"}),
        "deletion": lambda: deletion.delete_items(heron),
    }[way]()
    assert shown() == []
    if edit := Edit.objects.first():
        undo(edit, curator.user)
        assert library.items.filter(published=True).count() == 3


def test_a_copy_of_an_unpublished_photo_is_held_back_whichever_comes_first(db, monkeypatch):
    monkeypatch.setattr(import_images, "ITEMS_PER_TRANSACTION", 1)
    load({"small.jpg": SMALL, "heron.jpg": HERON, "s.csv": b"file,published\nheron.jpg,no"})
    [note] = load({"tiny.jpg": TINY}).report
    assert (shown(), "so it was held back" in note.message) == ([], True)


def test_a_held_back_original_does_not_hide_its_published_copy(db):
    load({"small.jpg": SMALL})
    load({"heron.jpg": HERON}, publish=False)
    assert shown() == ["small.jpg"]


def test_a_fixed_camera_s_frames_are_not_all_compared(db, monkeypatch):
    compared = []
    monkeypatch.setattr(copy_finder, "is_same_picture", lambda *pair: compared.append(pair))
    load({f"{quality}.jpg": photo(scene(1, (64, 48)), quality) for quality in range(60, 95)})
    assert 35 < len(compared) <= 35 * copy_finder.MAX_COMPARED


def test_photos_of_an_earlier_release_catch_up_and_keep_their_edits(run_jobs):
    library = load({"heron.jpg": HERON, "small.jpg": SMALL, "secret.jpg": photo(scene(2))}).library
    Fingerprint.objects.all().delete()
    Copy.objects.all().delete()
    library.items.update(date="", camera="", imported={})
    library.items.filter(name="heron.jpg").update(date="1999")
    library.items.filter(name="secret.jpg").update(published=False)
    load({"leak.jpg": photo(scene(2).resize((200, 150)))})
    maintenance.catch_up(library)
    assert {job.state for job in run_jobs()} == {"done"}
    assert list(library.items.shown().values_list("name", "date", "camera")) == [("heron.jpg", "1999", "Nikon D90")]
    assert not library.items.unexamined().exists()

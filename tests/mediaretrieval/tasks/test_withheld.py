"""What a curator withheld stays so, however it comes again."""

import io
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from PIL import ExifTags, Image

from mediaretrieval.engine.addresses import page_key
from mediaretrieval.models import Fingerprint, Item
from mediaretrieval.services import deletion, storage
from mediaretrieval.services.blocks import blocks_of, kept_texts
from mediaretrieval.services.edits.items import set_kept
from tests.mediaretrieval.albums import png, send, with_keywords, zipped
from tests.mediaretrieval.websites import ok, send_pages


def article(head="", words="Herons stand still in shallow water and wait for a fish to pass."):
    return f"<!doctype html><title>Herons</title>{head}<main><p>{words * 5}</p><p>Call Ann on 555.</p></main>".encode()


def canonical(address):
    return f'<link rel="canonical" href="{address}">'


def jpeg(**tags):
    exif, file = Image.Exif(), io.BytesIO()
    exif.update({ExifTags.Base[name]: value for name, value in tags.items()})
    Image.open(io.BytesIO(png(1))).save(file, "JPEG", exif=exif)
    return file.getvalue()


def shown():
    return list(Item.objects.shown().values_list("name", flat=True))


@pytest.fixture
def load(run_jobs):
    def load(upload):
        assert {job.state for job in run_jobs()} == {"done"}
        upload.refresh_from_db()
        return upload

    return load


@pytest.fixture(params=["this release", "an earlier release"])
def stored_by(request):
    """Call it once the first items are in."""
    return Fingerprint.objects.all().delete if request.param == "an earlier release" else lambda: None


def test_an_unpublished_page_stays_out_by_whatever_way_it_comes_again(server, load, stored_by):
    server.answers |= {
        "/herons": ok(article(canonical("https://birds.example/heron"))),
        "/old": (301, {"Location": "/herons"}, b""),
        "/Herons/?utm_source=mail": ok(article(words="Egrets are white herons of the marshes and the shore.")),
        "/print": ok(article(canonical("/herons"), "Bitterns are herons that hide in the reeds all day.")),
        "/other": ok(article(canonical("/"), "Owls hunt by night and sleep in a hollow tree by day.")),
    }
    load(send_pages(addresses=f"{server.url}/herons"))
    Item.objects.update(published=False)
    stored_by()
    saved = {
        "same-text.html": article("<!-- saved -->"),
        "same-canonical.html": article(canonical("http://www.birds.example/heron/"), "Herons nest in tall trees."),
    }
    upload = load(send_pages(saved, "\n".join(server.url + path for path in server.answers)))
    assert shown() == [f"{server.url.removeprefix('http://')}/other"]
    assert [(note.file, "so it was held back" in note.message) for note in upload.report] == [
        (name, True) for name in saved
    ]


def test_a_copy_that_is_put_in_a_page_s_place_is_held_back_too(server, load, curator):
    load(send_pages({"herons.html": article()}, f"{server.url}/gone"))
    Item.objects.filter(name="herons.html").update(published=False)
    url = Item.objects.get(status="failed").get_absolute_url()
    page = curator.post(f"{url}/copy", {"copy": SimpleUploadedFile("a.html", article("<!-- -->"))}, follow=True)
    assert (shown(), "same page as the unpublished herons.html" in page.text) == ([], True)


def test_a_dropped_block_stays_dropped_in_another_copy(load, curator, stored_by):
    load(send_pages({"herons.html": article()}))
    first = Item.objects.get()
    set_kept(first, curator.user, blocks_of(first)[-1].key, False)
    stored_by()
    load(send_pages({"again.html": article("<!-- -->")}))
    assert [len(texts) for texts in kept_texts(Item.objects.shown()).values()] == [1, 1]


def test_spellings_of_an_address_share_a_key_and_other_pages_do_not():
    same = ["https://a.example/b?x=1&y=2", "http://www.A.example:80/%62/index.html?y=2&fbclid=7&x=1#top"]
    others = ["https://a.example/b?x=2&y=2", "https://a.example/b", "https://b.example/b", "https://a.example:8/b"]
    assert (len(set(map(page_key, same))), len(set(map(page_key, same + others)))) == (1, 5)


@pytest.mark.parametrize("published", [True, False])
def test_an_address_is_no_longer_already_here_once_its_page_is_deleted(server, load, curator, run_jobs, published):
    server.answers |= {"/herons": ok(article()), "/old": (301, {"Location": "/herons"}, b"")}
    load(send_pages(addresses=f"{server.url}/herons\n{server.url}/old"))
    first = Item.objects.filter(status="ready")
    first.update(published=published)
    deletion.delete_items(first)
    run_jobs()
    listed = curator.get("/libraries/web/manage/without-content").text
    assert "Not fetched: it led to a page that has since been deleted" in listed and shown() == []
    curator.post("/libraries/web/manage/without-content")
    run_jobs()
    assert Item.objects.values_list("status", "published").get() == ("ready", published)


@pytest.mark.parametrize("published", [True, False])
def test_a_photo_with_other_metadata_is_the_same_photo(load, stored_by, published):
    load(send({"a.jpg": jpeg(ImageDescription="A crane")}))
    Item.objects.update(published=published)
    stored_by()
    upload = load(send({"b.jpg": jpeg(ImageDescription="A stork")}))
    assert Item.objects.values_list("name", "description", "published").get() == ("a.jpg", "A stork", published)
    assert (upload.outcome, len(list((upload.library.folder / "originals").iterdir()))) == ("1 updated", 1)


def test_an_unpublished_photo_that_comes_turned_is_kept_but_held_back(load, stored_by):
    load(send({"a.jpg": jpeg()}, publish=False))
    stored_by()
    upload = load(send({"turned.jpg": jpeg(Orientation=6), "other.png": png(2)}))
    assert (Item.objects.count(), shown()) == (3, ["other.png"])
    assert "the unpublished a.jpg" in upload.report[0].message


def test_two_files_of_one_photo_in_one_upload_are_one_image(load):
    load(send({"a.png": with_keywords(png(1), "owl"), "b.png": with_keywords(png(1), "nest")}))
    assert Item.objects.values_list("name", "tags").get() == ("a.png", ["owl", "nest"])


def test_holding_back_gives_its_text_only_to_what_is_unpublished(load):
    load(send({"public.png": png(1), "private.png": png(2)}))
    Item.objects.filter(name="private.png").update(published=False)
    files = {"public.png": with_keywords(png(1), "Ann"), "private.png": png(2)}
    upload = load(send(files, publish=False, description="Embargoed", credit="Bo"))
    texts = Item.objects.values_list("description", "tags", "credit", "published")
    assert list(texts.all()) == [("", [], "", True), ("Embargoed", [], "Bo", False)]
    assert upload.report[0].message.endswith("not given the description “Embargoed”, credit “Bo”, tags “Ann”")
    load(send(files, description="Embargoed"))
    assert texts.first() == ("Embargoed", ["Ann"], "", True)


def test_holding_back_neither_tags_a_public_page_nor_publishes_one_that_is_fetched_at_last(server, load):
    server.answers |= {"/herons": ok(article()), "/old": (301, {"Location": "/herons"}, b"")}
    saved = {"owls.html": article(words="Owls hunt by night and sleep in a hollow tree by day.")}
    load(send_pages(saved, f"{server.url}/herons\n{server.url}/late"))
    server.answers["/late"] = ok(article(words="Egrets are white herons of the marshes and the shore."))
    load(send_pages(saved, "\n".join(server.url + path for path in server.answers), publish=False, tags=["secret"]))
    assert list(Item.objects.shown().values_list("tags", flat=True)) == [[], []]


def test_the_duplicates_of_an_earlier_release_are_linked_to_their_pages_or_released(load):
    library = load(send_pages({"herons.html": article()})).library
    for name in ("herons.html", "deleted.html"):
        library.items.create(kind="page", submitted=name, status="duplicate", problem=f"it is the same page as {name}")
    migration = import_module("mediaretrieval.migrations.0007_link_duplicates")
    migration.link_duplicates(apps, SimpleNamespace(connection=connection))
    rows = library.items.values_list("status", "duplicate_of__name")
    assert list(rows) == [("ready", None), ("duplicate", "herons.html"), ("failed", None)]


def test_a_page_that_is_held_back_holds_back_its_copies_in_the_same_upload(run_jobs):
    send_pages({"first.html": article()}, publish=False)
    address = canonical("https://birds.example/herons")
    rewritten = article(address, "A heron waits in the reeds for hours, and then strikes at a frog. ")
    files = {"second.html": article(address), "third.html": rewritten, "again.html": rewritten}
    upload = send_pages({"pages.zip": zipped(files)})
    run_jobs()
    upload.refresh_from_db()
    assert upload.outcome == "2 new, 1 already there"
    assert list(Item.objects.values_list("published", "held_for"))[1:] == [
        (False, "first.html"),
        (False, "second.html"),
    ]
    assert storage.original_path(upload.library, Item.objects.last().digest).read_bytes() == rewritten

import pytest
from django.core.management import CommandError, call_command

from mediaretrieval.models import Item, Library
from tests.mediaretrieval.albums import found, png, zipped
from tests.mediaretrieval.websites import ESPRESSO, KITTEN, PURR, SHELL, found_pages, ok, send_pages


def test_a_zip_gives_its_pages_without_their_parts_and_nothing_twice(run_jobs, client):
    files = {"Cats_files/frame.html": KITTEN, "Cats_files/a.png": png(1), "Cats.html": PURR, "b.png": png(2)}
    first, second = send_pages({"saved.zip": zipped(files)}), send_pages({"Cats.html": PURR})
    run_jobs()
    first.refresh_from_db(), second.refresh_from_db()
    assert (first.outcome, second.outcome) == ("1 new, 2 skipped", "1 already there")
    assert [note.file for note in first.report] == ["saved.zip/Cats_files/", "saved.zip/b.png"]
    (page,) = client.get("/api/libraries/web/pages").json()["items"]
    assert (page["name"], page["title"]) == ("Cats.html", "Why cats purr")
    assert page["address"] == "https://whiskers.example/why-cats-purr"


def test_pages_and_images_share_a_search_but_not_an_api_list(farm, run_jobs, client):
    send_pages({"cats.html": PURR.replace(b"Lions", b"&lt;b&gt;Dogs")}, slug="farm")
    run_jobs()
    assert (found_pages(client, "dog", "farm"), len(found(client, "dog"))) == (["Why cats purr"], 3)
    assert [client.get(f"/api/libraries/farm/{kind}").json()["count"] for kind in ("images", "pages")] == [5, 1]
    for view in ("grid", "clusters"):
        html = client.get("/libraries/farm/", {"q": "dog", "view": view}).text
        assert "&lt;b&gt;<mark>Dogs</mark>" in html and "A dog sleeps" in html
    snippet = client.get("/api/libraries/farm/pages/search?q=cheetah").json()["results"][0]["snippet"]
    assert [snippet["text"][start:end] for start, end in snippet["highlights"]] == ["cheetahs"]
    assert "5 images and 1 page" in client.get("/libraries/").text


def test_the_command_takes_folders_and_addresses_and_names_what_has_no_content(db, server, tmp_path, capsys):
    (tmp_path / "purr.html").write_bytes(PURR)
    (tmp_path / "shell.html").write_bytes(SHELL)
    server.answers["/cup"] = ok(ESPRESSO)
    call_command("import_pages", "web", str(tmp_path), f"{server.url}/cup", f"{server.url}/gone")
    output = capsys.readouterr().out
    assert "web: 2 pages in" in output and "Content not captured: shell.html" in output
    assert f"Not fetched: {server.url}/gone: the site answered 404" in output
    with pytest.raises(CommandError, match="None of these pages has content"):
        call_command("import_pages", "web", f"{server.url}/gone")


def test_the_command_leaves_no_library_if_there_is_no_page(db, tmp_path):
    (tmp_path / "a.png").write_bytes(png(1))
    with pytest.raises(CommandError, match="a.png: it is not a web page"):
        call_command("import_pages", "web", str(tmp_path))
    assert not Library.objects.exists()


def test_only_curators_see_a_page_without_content(run_jobs, client, outsider, curator):
    send_pages({"shell.html": SHELL})
    run_jobs()
    page = Item.objects.get().get_absolute_url()
    assert [who.get(page).status_code for who in (client, outsider, curator)] == [404, 404, 200]
    assert "Content not captured" in curator.get("/libraries/web/manage/without-content").text


def test_an_empty_form_starts_no_library(curator):
    assert "Paste an address, or choose a file." in curator.post("/libraries/~pages/").text
    assert not Library.objects.exists()

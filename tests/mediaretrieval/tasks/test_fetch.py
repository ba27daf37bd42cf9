import socket
import ssl
from functools import partial

import trustme
from django.core.files.uploadedfile import SimpleUploadedFile

from kxsite.engine.http.fetcher import Fetcher
from mediaretrieval.models import Item
from mediaretrieval.services import deletion, storage
from tests.mediaretrieval.websites import ESPRESSO, PURR, SHELL, found_pages, ok, send_pages, serving


def fetch(server, run_jobs, *paths):
    send_pages(addresses="\n".join(server.url + path for path in paths))
    assert {job.state for job in run_jobs()} == {"done"}
    return list(Item.objects.all())


def test_each_page_has_its_status_and_both_addresses(server, run_jobs, client):
    server.answers |= {
        "/old": (301, {"Location": "/new"}, b""),
        "/new": ok(
            PURR.replace(b"cats purr", "кошки".encode("koi8-r")).replace("›".encode(), b""), "text/html; charset=koi8-r"
        ),
        "/shell": ok(SHELL),
        "/paper": ok(b"%PDF-1.7", "application/pdf"),
    }
    pages = fetch(server, run_jobs, "/old", "/new", "/shell", "/paper", "/gone")
    assert [page.status for page in pages] == ["ready", "duplicate", "uncaptured", "failed", "failed"]
    assert (pages[0].submitted, pages[0].address) == (f"{server.url}/old", f"{server.url}/new")
    assert pages[0].title == "Why кошки" and "application/pdf" in pages[3].problem
    assert client.get("/api/libraries/web/pages").json()["count"] == 1
    assert (pages[2].cluster, found_pages(client, "kennel")) == (None, [])


def test_loopback_is_not_fetched_unless_it_is_allowed(server, settings, run_jobs):
    settings.FETCH_NETWORKS = []
    (page,) = fetch(server, run_jobs, "/")
    assert (page.status, server.asked) == ("failed", []) and "not on the public internet" in page.problem


def test_a_retry_fetches_only_what_is_missing(server, run_jobs, curator):
    server.answers["/cats"] = ok(PURR)
    fetch(server, run_jobs, "/cats", "/cup")
    server.answers["/cup"] = ok(ESPRESSO)
    curator.post("/libraries/web/manage/without-content")
    run_jobs()
    assert server.asked == ["/robots.txt", "/cats", "/cup", "/robots.txt", "/cup"]
    assert found_pages(curator, "crema") == ["Pulling a good espresso"]


def test_bookmarks_are_fetched_and_tagged_with_their_folders(server, run_jobs, client):
    server.answers |= {"/cats": ok(PURR), "/cup": ok(ESPRESSO)}
    export = f"""<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p><DT><H3>Pets</H3><DL><p>
        <DT><A HREF="{server.url}/cats">Cats</A></DL><p>
        <DT><A HREF="{server.url}/cup">Cup</A><DT><A HREF="javascript:void(0)">Tool</A></DL>"""
    upload = send_pages({"bookmarks.html": export.encode()})
    run_jobs()
    upload.refresh_from_db()
    assert (upload.outcome, found_pages(client, "tag:pets")) == ("2 new, 1 skipped", ["Why cats purr"])


def test_a_saved_copy_replaces_one_of_several_pages_behind_the_same_wall(
    server, run_jobs, curator, django_capture_on_commit_callbacks
):
    server.answers |= {"/a": ok(SHELL), "/b": ok(SHELL)}
    first, second = fetch(server, run_jobs, "/a", "/b")
    wall, url = storage.original_path(first.library, first.digest), f"{first.get_absolute_url()}/copy"
    assert "was not taken" in curator.post(url, {"copy": SimpleUploadedFile("a.html", SHELL)}, follow=True).text
    with django_capture_on_commit_callbacks(execute=True):
        curator.post(url, {"copy": SimpleUploadedFile("a.html", PURR)})
    run_jobs()
    assert found_pages(curator, "cheetah") == ["Why cats purr"] and wall.exists()
    with django_capture_on_commit_callbacks(execute=True):
        deletion.delete_items(Item.objects.filter(pk=second.pk))
    assert not wall.exists()


def test_a_reading_list_with_secure_barred_unknown_and_hanging_sites(server, run_jobs, client, monkeypatch, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    look_up = socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda *asked, **how: look_up(*asked, **how, flags=socket.AI_NUMERICHOST)
    )
    monkeypatch.setattr("mediaretrieval.tasks.fetch.Fetcher", partial(Fetcher, max_seconds=2))
    server.answers |= {"/robots.txt": ok(b"User-agent: *\nDisallow: /cup", "text/plain"), "/cup": ok(ESPRESSO)}
    with serving({"/cats": ok(PURR)}, tls) as secure, socket.create_server(("127.0.0.1", 0)) as silent:
        hanging = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        addresses = [hanging, "missing.test/tides", f"{server.url}/cup", f"{secure.url}/cats"]
        rows = "".join(f"{address},{address},1700000000,pets|later,unread\n" for address in addresses)
        send_pages({"part_000000.csv": f"title,url,time_added,tags,status\n{rows}".encode()})
        run_jobs()
    assert [page.problem for page in Item.objects.all()] == [
        "the site took too long to answer",
        "no site named missing.test was found; check the address and the network",
        "the robots.txt of 127.0.0.1 asks programs not to fetch this page",
        "",
    ]
    assert (server.asked, found_pages(client, "tag:later")) == (["/robots.txt"], ["Why cats purr"])

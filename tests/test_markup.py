"""Markup in anything that users write stays text, wherever it is shown."""

import io
import logging
from types import SimpleNamespace
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

import pytest
from django.core.management import CommandError, call_command
from django.urls import resolve
from lxml import etree, html

from kxsite.middleware import CONTENT_SECURITY_POLICY
from mediaretrieval.models import Item
from rdfsearch.engine.transfer.evaluation import plots
from tests.crawling import plant, routes
from tests.mediaretrieval.albums import png, send, zipped
from tests.rdfsearch.graphs import BIRDS, turtle

MARKUP = """x"'></title></textarea><x-live> x-live=1 $^^$"""
CONTROLS = "\x1b]0;title\x07\x1b[2J\x9b"
LIVE = """//x-live | //*[@x-live or @style] | //style | //script[not(@src) and not(@type = "application/json")]
    | //*[@*[starts-with(name(), "on") or starts-with(name(), "hx-on")]] | //*[starts-with(@href, "javascript:")]"""


def live_markup(response):
    if not response["Content-Type"].startswith("text/html") or not response.content.strip():
        assert response["X-Content-Type-Options"] == "nosniff"
        return []
    assert response["Content-Security-Policy"] == CONTENT_SECURITY_POLICY
    return [html.tostring(found)[:200] for found in html.document_fromstring(response.text).xpath(LIVE)]


def crawl(client, urls):
    """These pages and those that they lead to, taking a view twice at most with one set of parameters."""
    waiting, pages, kinds = list(urls), {}, []
    while waiting:
        if (url := waiting.pop(0)) in pages:
            continue
        pages[url] = response = client.get(url)
        assert response.status_code < 500, url
        if response["Content-Type"].startswith("text/html") and response.content.strip():
            for link in html.document_fromstring(response.text).xpath("//a/@href | //@hx-get"):
                target = urlsplit(urljoin(url, link))
                if not target.scheme and not target.path.startswith(("/static/", "/admin/", "/sign-in/")):
                    kinds.append(kind := (resolve(target.path).view_name, sorted(parse_qs(target.query))))
                    waiting += [target.geturl()] if kinds.count(kind) <= 2 and len(kind[1]) <= 2 else []
    return pages


def test_markup_planted_in_everything_is_text_on_every_page(curator, run_jobs, settings):
    settings.RATE_LIMIT = None
    curator.user.username = curator.user.first_name = MARKUP
    curator.user.save()
    planted = plant("planted", MARKUP, curator.user, run_jobs, is_public=True)
    urls = [url for route in routes() for url in planted.urls(route)]
    query = "?" + urlencode(dict.fromkeys(["q", "typed", "name", "why-not", "next"], MARKUP))
    pages = crawl(curator, urls + [url + query for url in urls if "/admin/" not in url or url.count("/") == 4])

    image, dataset = planted.rows["mediaretrieval/item"], f"/admin/rdfsearch/dataset/{planted.dataset.pk}"
    file = io.BytesIO(MARKUP.encode())
    file.name = "<x-live>.csv"
    changes = {  # whose outcome is told in a message
        "/datasets/planted/manage/models/judgments": {"tables": file},
        "/datasets/planted/manage/models/change": {"model": MARKUP},
        f"/datasets/planted/entities/{planted.entity}/report": {"message": MARKUP * 100},
        "/admin/mediaretrieval/edit/": {"row_action": f"undo:{planted.rows['mediaretrieval/edit']}"},
        "/admin/mediaretrieval/tagsuggestion/": {
            "row_action": f"accept:{planted.rows['mediaretrieval/tagsuggestion']}"
        },
        "/admin/tokens/token/add/": {"name": MARKUP},
        "/sign-in/": {"username": MARKUP, "password": "x"},
        f"{dataset}/change/": {"title": MARKUP, "slug": "planted"},
        f"/libraries/planted/items/{image}/change": {"action": "delete"},
        "/datasets/planted/manage/change": {"action": "delete"},
    }
    told = {f"POST {url}": curator.post(url, form, follow=True) for url, form in changes.items()}

    assert {url: live for url, response in (pages | told).items() if (live := live_markup(response))} == {}
    assert [url for url, response in told.items() if "&lt;x-live&gt;" not in response.text] == []
    assert sum(not page.streaming and "&lt;x-live&gt;" in page.text for page in pages.values()) > 100


@pytest.mark.parametrize("name", ["a.png\n", 'a"\r\nSet-Cookie: x=1.png', "é;.png"])
def test_file_name_stays_inside_its_header(curator, run_jobs, name):
    send({"a.png": png(1)})
    run_jobs()
    Item.objects.update(name=name)
    header = curator.get(f"/libraries/farm/items/{Item.objects.get().pk}/original")["Content-Disposition"]
    assert header.startswith("attachment; filename") and header.isascii() and header.isprintable()


def test_words_in_a_plot_are_neither_mathematics_nor_markup():
    words = [SimpleNamespace(token=token, x=at, y=at) for at, token in enumerate([MARKUP, "--><x-live/><!--", "$5$"])]
    drawing = etree.fromstring(plots.embeddings(SimpleNamespace(words=words)).encode())
    assert not drawing.xpath("//*[local-name() = 'x-live']")
    assert drawing.xpath("//comment()[contains(., '$^^$')]")  # which, read as a formula, would have raised


@pytest.mark.django_db
@pytest.mark.parametrize("command", ["import_rdf", "import_images", "import_pages"])
def test_commands_print_no_control_characters(command, tmp_path, capsys):
    good = {"import_rdf": turtle(BIRDS), "import_images": png(1), "import_pages": b"<html><p>Short"}[command]
    (tmp_path / "good.zip").write_bytes(zipped({f"{CONTROLS}a": good, f"{CONTROLS}b": CONTROLS}))
    (tmp_path / f"{CONTROLS}.txt").write_text(CONTROLS)
    with pytest.raises(CommandError) as failure:
        call_command(command, "first", tmp_path / f"{CONTROLS}.txt")
    call_command(command, "second", tmp_path)
    for printed in (str(failure.value), "".join(capsys.readouterr())):
        assert "]0;title" in printed and printed.replace("\n", "").isprintable()


def test_log_prints_no_control_characters():
    (formatter,) = [handler.formatter for handler in logging.getLogger().handlers if handler.name == "stderr"]
    assert formatter.format(logging.makeLogRecord({"msg": "a\x1b[2Jb"})).endswith("a\\x1b[2Jb")

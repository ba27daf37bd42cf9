import pytest
from bs4 import BeautifulSoup

from mediaretrieval import jobs
from mediaretrieval.models import Correction, Extraction, Item
from tests.mediaretrieval.websites import send_pages

TIDES = b"""<html><head><title>Tides</title><meta name="author" content="Harbour &lt;b&gt; Desk">
<meta property="article:published_time" content="2019-11-19"><link rel="canonical" href="https://harbour.test/tides">
</head><body><nav><a href="/">Explore</a></nav><main><h1>Tides</h1><p>Written by Harbour &lt;b&gt; Desk</p>
<p>High water is at noon.</p><h2>Bring</h2><ul><li>Boots</li><li>A map</li></ul>
<table><tr><td>Monday</td><td>4.1 m</td></tr><tr><td>Tuesday</td><td>4.3 m</td></tr></table></main>"""


@pytest.fixture
def tides(db, run_jobs):
    send_pages({"tides.html": TIDES})
    run_jobs()
    return Item.objects.get()


def texts(response, selector):
    return [element.text for element in BeautifulSoup(response.text, "lxml").select(selector)]


def test_a_page_reads_as_an_article_under_its_byline(tides, client):
    shown = client.get(tides.get_absolute_url(), {"blocks": "all"})
    assert texts(shown, ".byline > *") == ["By Harbour <b> Desk", "19 November 2019", "Read it at harbour.test"]
    assert texts(shown, ".prose :is(h2, li, td)") == ["Bring", "Boots", "A map", "Monday", "4.1 m", "Tuesday", "4.3 m"]
    assert "Explore" not in shown.text


def test_a_curator_sees_the_clutter_on_request(tides, curator):
    assert "Explore" not in curator.get(tides.get_absolute_url()).text
    assert texts(curator.get(tides.get_absolute_url(), {"blocks": "all"}), ".dropped p") == ["Explore"]


def read_again(page, run_jobs):
    Extraction.objects.update(version=0)
    jobs.EXTRACT.enqueue(page.library)
    run_jobs()
    page.refresh_from_db()
    return page.credit, page.date


def test_reading_a_page_again_keeps_a_corrected_byline(tides, run_jobs):
    Item.objects.update(credit="", date="2018")
    assert read_again(tides, run_jobs) == ("", "2018")


def test_an_older_page_gains_its_byline_but_no_name_that_was_dropped(tides, run_jobs):
    Item.objects.update(credit="", date="", imported={})
    Correction.objects.create(item=tides, key="byline", excerpt="Written by Harbour <b> Desk", kept=False)
    assert read_again(tides, run_jobs) == ("", "2019-11-19")

import csv
import io

import pytest
from bs4 import BeautifulSoup

from rdfsearch.services import datasets
from tests.rdfsearch.graphs import new_dataset
from tests.rdfsearch.museum import museum, works

WORKS = works(110)
LIST = "/datasets/art/browse"


@pytest.fixture
def art(run_jobs):
    datasets.choose_class(new_dataset(museum(len(WORKS)), "art"), "http://example.org/Work")
    run_jobs()


class Visitor:
    def __init__(self, client, url):
        self.client = client
        self.open(url)

    def open(self, url, query=None):
        response = self.client.get(self.path + url if url.startswith("?") else url, query, follow=True)
        self.path, self.page = response.request["PATH_INFO"], BeautifulSoup(response.content, "html.parser")
        return self

    def link(self, text, within="main"):
        return next(link["href"] for link in self.page.select(f"{within} a") if link.text.startswith(text))

    def click(self, text, within="main"):
        return self.open(self.link(text, within))

    def submit(self, selector, **typed):
        form = self.page.select_one(selector).find_parent("form")
        fields = [(field["name"], field.get("value", "")) for field in form.select("input")]
        return self.open(form["action"], [(name, typed.get(name.split(".")[0], value)) for name, value in fields])

    def texts(self, selector):
        return [" ".join(found.text.split()) for found in self.page.select(selector)]


def test_a_list_is_narrowed_sorted_paged_and_downloaded(client, art):
    visitor = Visitor(client, LIST)
    assert visitor.texts("#total") == ["110 in all"] and "%" not in visitor.texts("main")[0]
    assert visitor.texts(".gallery.compact a")[:3] == ["Canyon 1", "Canyon 6", "Canyon 11"]
    visitor.click("Table").click("Ada Lane", "#filters").click("Ben Stone", "#filters")
    wanted = [work for work in WORKS if work.maker != "Cy Marsh"]
    paintings = sum(work.kind == "Paintings" for work in wanted)
    assert {"Cy Marsh 36", f"Paintings {paintings}"} < set(visitor.texts(".options a"))
    assert visitor.texts(".chip > span") == ["Maker Ada Lane or Ben Stone"]

    visitor.click("Earliest production date", "thead").click("Earliest production date", "thead")
    latest_first = [work.title for work in sorted(wanted, key=lambda work: -work.year)]
    headings, first_page = visitor.texts("thead th"), visitor.texts("tbody th")
    assert first_page + visitor.click("Next").texts("tbody th") == latest_first
    sheet = csv.DictReader(io.StringIO(client.get(visitor.link("CSV")).getvalue().decode("utf-8-sig")))
    assert [row["Name"] for row in sheet] == latest_first
    assert [name for name in sheet.fieldnames if name not in ("Other names", "Description", "IRI")] == headings
    assert visitor.click(latest_first[-1]).click("Back to").texts("tbody th") == latest_first[48:]

    year = str(wanted[0].year)
    visitor.submit(".range input", **{"from": year, "to": year})
    assert visitor.texts("tbody th") == visitor.click("Identify").click("Browse").texts(".gallery a") == ["Harbour 0"]
    visitor.submit(".range input", to="soon")
    assert "“soon” is not a number" in visitor.texts("main")[0] and visitor.texts("#total") == ["1 matches"]
    visitor.submit(".range input", **{"from": "", "to": ""}).submit("#typed", typed="dusk")
    assert visitor.texts("#total") == [f"{sum('dusk' in work.title for work in wanted)} match"]
    assert "see what comes closest" in visitor.submit("#typed", typed="canyon").texts(".empty")[0]

    links = Visitor(client, f"/embed{LIST}").page.select("main a[href^='/']")
    assert links and all(link["href"].startswith("/embed/") for link in links)


def test_only_the_first_words_open_a_list_and_identify_counts_the_same(client, art):
    visitor = Visitor(client, "/datasets/art/?typed=paintings")
    assert visitor.path == LIST and visitor.texts("#total") == ["27 match"]
    visitor.click("Identify")
    assert "Ada Lane 9" in visitor.texts(".options a")
    assert visitor.click("27 match every feature").texts("#total") == ["27 match"]
    chosen = visitor.link("Identify")
    assert visitor.open(f"{chosen}&typed=oldest+paintings").path == "/datasets/art/"
    assert visitor.open("/datasets/art/?typed=a+painting+of+a+harbour").path == "/datasets/art/"
    assert visitor.open("/datasets/art/?typed=unicorns").path == "/datasets/art/"

    for words, path in [("paintings", LIST), ("oldest+painting", LIST), ("a+painting", "/datasets/art/")]:
        assert visitor.open(f"/datasets/~matches?q={words}").click("Narrow it down").path == path

    oldest = min((work for work in WORKS if work.kind == "Paintings"), key=lambda work: work.year)
    address = client.get("/datasets/art/?typed=oldest+painting", headers={"HX-Request": "true"})["HX-Redirect"]
    assert visitor.open(address).texts(".gallery :is(a, small)")[:2] == [oldest.title, str(oldest.year)]

"""The pages that show datasets and libraries together."""

import pytest
from bs4 import BeautifulSoup

from mediaretrieval.models import Item, Library
from rdfsearch.models import Dataset
from tests.mediaretrieval.albums import FARM, described, send
from tests.mediaretrieval.websites import ESPRESSO, PURR, send_pages
from tests.rdfsearch.graphs import BIRDS, new_dataset

DATASETS, LIBRARIES = "/datasets/~matches", "/libraries/~matches"
CATS = """
:lion a :Cat ; rdfs:label "Lion" ; skos:altLabel "Panthera leo" ; rdfs:comment "Never eats a wren." .
:leopard a :Cat ; rdfs:label "Leopard" . :clouded a :Cat ; rdfs:label "Clouded leopard" .
:cat a :Cat ; rdfs:label "Cat" . :lynx a :Cat ; rdfs:label "Lynx" ; rdfs:comment "A brown cat." .
"""
ZOO = {
    "lion.png": ("Two lions in the shade", "africa"),
    "tagged.png": ("At dawn", "Panthera leo"),
    "seal.png": ("A sea lion on a rock", "sea lion"),
    "clouded.png": ("A clouded leopard", "forest"),
}


@pytest.fixture
def publish(run_jobs, monkeypatch):
    """Makes a dataset searchable, without the networks that a later stage trains."""
    monkeypatch.setattr("rdfsearch.engine.classifiers.simulation.FITTING_QUERIES", 40)
    monkeypatch.setattr("rdfsearch.engine.index.text_weight.QUERIES", 20)
    monkeypatch.setattr("rdfsearch.jobs.TRAIN.enqueue", lambda *_, **__: None)

    def make(text, slug):
        new_dataset(text, slug)
        run_jobs()
        return Dataset.objects.get(slug=slug)

    return make


def fragment(client, url, **query):
    reply = client.get(url, query or None, headers={"HX-Request": "true"})
    assert reply.status_code == 200
    return BeautifulSoup(reply.content, "lxml")


def found(client, url, text, **query):
    sections = fragment(client, url, q=text, **query).select(".finding")
    return [(each.h2.text.strip(), [link.text for link in each.select(".cover")]) for each in sections]


def examples(client, kind):
    return [link.text for link in fragment(client, f"/{kind}/~examples").select("a")]


def media(client, name):
    entity = fragment(client, DATASETS, q=name).select_one(".cover")["href"]
    about = fragment(client, fragment(client, entity).select_one("[hx-get*='~about']")["hx-get"])
    return [image["alt"] for image in about.select("img")] + [link.text for link in about.select(".cover")]


def test_an_exact_name_leads_and_a_dataset_that_fits_only_in_part_is_left_out(client, publish):
    publish(CATS, "animals"), publish(BIRDS, "birds")
    assert found(client, DATASETS, "wren") == [("Birds", ["Wren"]), ("Animals", ["Lion"])]
    assert found(client, DATASETS, "brown, marsh") == [("Birds", ["Bittern"])]
    assert found(client, DATASETS, "zzqx") == found(client, DATASETS, " ") == []
    page = fragment(client, DATASETS, q="kingfsher")
    assert "Searched for “kingfisher”" in page.text
    assert page.select_one("header a")["href"] == "/datasets/birds/?q=kingfsher"


def test_a_tag_leads_and_images_and_pages_are_found_together(client, run_jobs):
    send(described(FARM))
    send(described({"cup.png": ("Espresso for a dog", "cup")}), slug="cafe")
    send_pages({"espresso.html": ESPRESSO}, slug="cafe")
    run_jobs()
    assert [title for title, _ in found(client, LIBRARIES, "Dog")] == ["Farm", "Cafe"]
    [(title, results)] = found(client, LIBRARIES, "espresso")
    assert (title, sorted(results)) == ("Cafe", ["Espresso for a dog", "Pulling a good espresso"])


def test_every_example_finds_its_collection_and_nothing_private_shows(client, curator, publish):
    send(described(FARM))
    publish(BIRDS, "birds")
    for kind, url, title in (("datasets", DATASETS, "Birds"), ("libraries", LIBRARIES, "Farm")):
        offered = examples(client, kind)
        assert offered and all(found(client, url, example)[0][0] == title for example in offered)
    assert all(example.startswith(("A ", "The heaviest bird")) for example in examples(client, "datasets"))

    Dataset.objects.update(is_public=False), Library.objects.update(is_public=False)
    urls = [f"{DATASETS}?q=wren", f"{LIBRARIES}?q=dog", "/libraries/~about?name=dog"]
    for url in [*urls, "/datasets/~examples", "/libraries/~examples"]:
        assert fragment(curator, url).select("a") and not client.get(url, headers={"HX-Request": "true"}).text.strip()


def test_data_that_was_withdrawn_shows_neither_in_results_nor_in_examples(client, publish):
    dataset = publish(BIRDS, "birds")
    assert examples(client, "datasets")
    Dataset.objects.update(withdrawal_revision=dataset.build_revision + 1)
    assert examples(client, "datasets") == found(client, DATASETS, "wren") == []


def test_an_unready_or_broken_dataset_spoils_no_other_and_many_are_searched_in_turn(client, publish, monkeypatch):
    broken = publish(CATS, "animals")
    (broken.folder / "builds" / broken.build / "build.json").write_text("{")
    monkeypatch.setattr("kxsite.collections.builds._opened", {})
    publish(BIRDS, "birds")
    new_dataset(slug="bats")
    page = fragment(client, DATASETS, q="wren")
    assert [link.text for link in page.select(".cover")] == ["Wren"] and examples(client, "datasets")
    assert "not searched: Bats." in page.text and "just now: Animals." in page.text

    monkeypatch.setattr("kxsite.collections.search.SEARCHED_AT_ONCE", 2)
    page = fragment(client, DATASETS, q="wren")
    assert not page.select(".cover") and "1 more dataset" in page.text
    assert fragment(client, page.select_one(".unsearched a")["href"]).select_one(".cover").text == "Wren"


def test_without_javascript_a_link_leads_to_a_whole_page_of_results(client, publish):
    publish(BIRDS, "birds")
    home = BeautifulSoup(client.get("/", {"q": "<b>wren & co"}).content, "lxml")
    results = BeautifulSoup(client.get(home.select_one("noscript a")["href"]).content, "lxml")
    assert results.select_one("[name=q]")["value"] == "<b>wren & co" and not results.select("main b")
    assert results.select_one(".cover").text == "Wren"


def test_an_entity_gathers_only_the_photos_and_pages_about_it(client, publish):
    send(described(ZOO), slug="zoo")
    send_pages({"purr.html": PURR, "espresso.html": ESPRESSO})
    publish(CATS, "animals")
    assert sorted(media(client, "Lion")) == ["At dawn", "Two lions in the shade"]
    assert media(client, "Cat") == ["Why cats purr"]
    assert (media(client, "Clouded leopard"), media(client, "Leopard")) == (["A clouded leopard"], [])
    assert not client.get("/libraries/~about?name=Lynx").text.strip()

    Item.objects.filter(name="lion.png").update(published=False)
    assert media(client, "Lion") == ["At dawn"]

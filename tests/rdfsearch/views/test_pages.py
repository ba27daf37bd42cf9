import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from rdfsearch import jobs
from rdfsearch.models import Dataset
from rdfsearch.services import datasets
from rdfsearch.services.builds import INDEX
from tests.rdfsearch.graphs import BIRDS, EX, new_dataset, turtle


def page(client, address, **query):
    response = client.get(address, query)
    assert response.status_code == 200
    return BeautifulSoup(response.text, "lxml")


def texts(soup, selector):
    return [" ".join(found.text.split()) for found in soup.select(selector)]


def test_typed_names_of_features_become_chips_and_the_rest_words(client, dataset):
    found = page(client, "/datasets/birds/", typed="brown, Marsh, mice, booming")
    assert texts(found, ".chip > span") == ["Colour Brown", "Habitat Marsh", "Eats Mice", "Words “booming”"]
    assert "None matches every feature exactly" in found.text


def test_a_result_shows_matching_conflicting_and_unknown_features(client, dataset):
    mass = page(client, "/datasets/birds/").select_one(".amount input[id]")["name"]
    found = page(client, "/datasets/birds/", typed="brown, marsh, fish, river", **{mass: "1200"})
    bittern = next(result for result in found.select(".result") if "Bittern" in result.h3.text)
    assert texts(bittern, ".reasons li") == [
        *("Matches: Brown", "Matches: Marsh", "Matches: Fish"),
        *("Conflicts: River", "Mass about 1200: not recorded"),
    ]


def test_a_link_outlives_retraining_and_says_what_it_lost(client, dataset, run_jobs):
    link = page(client, "/datasets/birds/").find("span", string="Blue").parent["href"]
    datasets.rebuild(dataset)
    run_jobs()
    found = page(client, link + "&has=gone.00")
    assert texts(found, ".result h3")[0] == "Kingfisher" and "no longer in the data" in found.text


def test_an_entity_page_has_words_and_no_iris(client, dataset):
    found = page(client, page(client, "/datasets/birds/", q="heron").select_one(".result a")["href"])
    assert dict(zip(texts(found, ".facts dt"), texts(found, ".facts dd"), strict=True)) == {
        "Colour": "Grey",
        "Habitat": "Marsh River",
        "Eats": "Fish",
        "Mass": "1500",
    }
    assert "Stands motionless" in found.text and EX not in str(found)
    assert texts(found, ".look-alikes a")[0] in ("Bittern", "Kingfisher")


def test_markup_in_the_data_stays_text(curator, run_jobs):
    tag = "<script>alert(1)</script>"
    new_dataset(f""":a a :T ; rdfs:label "{tag}" ; rdfs:comment "{tag}" ; :v "{tag} one" ; rdfs:seeAlso <javascript:x> .
        :b a :T ; :v "two" . :v rdfs:label "{tag}" . :T rdfs:label "{tag}" .""")
    run_jobs()
    results = page(curator, "/datasets/birds/", typed=f"{tag} one", q=tag)
    entity = page(curator, results.select_one(".result a")["href"])
    others = [page(curator, "/datasets/birds/suggestions", typed=tag), page(curator, "/datasets/birds/manage/")]
    for found in (results, entity, *others):
        assert tag in found.text
        assert not found.select("script:not([src]), [href^=javascript]")


def test_private_content_is_for_curators_alone(client, outsider, curator, dataset):
    dataset.set_public(False)
    index = INDEX.load(dataset)
    facet, key = index.features.facets[0].key, index.graph.key(index.node(0))
    hidden = [f"/datasets/birds/{tail}" for tail in ("", "suggestions", f"facets/{facet}", f"entities/{key}")]
    hidden += ["/api/datasets/birds/facets", f"/api/datasets/birds/facets/{facet}"]
    guarded = [f"/datasets/birds/manage/{tail}" for tail in ("", "export.nt", f"files/{dataset.files.get().pk}")]
    for addresses, statuses in ((hidden, [404, 404, 200]), ([*guarded, "/datasets/~upload/"], [302, 403, 200])):
        for address in addresses:
            assert [who.get(address).status_code for who in (client, outsider, curator)] == statuses, address
    for who in (client, outsider):
        assert who.post("/api/datasets/birds/search", {}, content_type="application/json").status_code == 404
        who.post("/datasets/birds/manage/change", {"action": "publish"})
        assert "Birds" not in who.get("/datasets/").text and who.get("/api/datasets").json() == []


def test_an_upload_is_private_and_its_class_can_be_changed(curator, run_jobs):
    files = [SimpleUploadedFile("garden-birds.ttl", turtle(BIRDS)), SimpleUploadedFile("empty.ttl", b"")]
    manage = curator.post("/datasets/~upload/", {"upload": files}).url
    run_jobs()
    dataset = Dataset.objects.get()
    assert (dataset.title, dataset.is_public, dataset.entity_count) == ("Garden birds", False, 6)
    assert "Nothing loaded" in page(curator, manage).text
    curator.post(manage + "change", {"action": "class", "class": "*"})
    run_jobs()
    assert Dataset.objects.get().entity_count == 8


def test_an_upload_without_files_says_so(curator):
    assert "Choose at least one file" in curator.post("/datasets/~upload/", {"title": "None"}).text


@pytest.fixture
def picture_address(tmp_path):
    Image.new("RGB", (40, 30), "teal").save(tmp_path / "wren.png")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/wren.png"
        server.shutdown()


def test_pictures_are_shown_only_as_fetched_copies(client, run_jobs, settings, picture_address):
    dataset = new_dataset(BIRDS + f":wren schema:image <{picture_address}> .")
    jobs.FETCH_PICTURES.enqueue(dataset)
    assert "1 of 1 pictures could not be fetched" in run_jobs()[1].error
    found = page(client, "/datasets/birds/", q="wren")
    assert not found.select(".result img") and picture_address not in str(found)
    settings.FETCH_NETWORKS = ["127.0.0.1/32"]
    jobs.FETCH_PICTURES.enqueue(dataset)
    run_jobs()
    copy = page(client, "/datasets/birds/", q="wren").select_one(".result img")["src"]
    assert b"".join(client.get(copy).streaming_content)[8:12] == b"WEBP"
    dataset.set_public(False)
    assert client.get(copy).status_code == 404


def test_changing_one_chip_of_a_sentence_keeps_the_others(client, dataset):
    found = page(client, "/datasets/birds/", typed="a brwon booming bird of marshes, about 1200 mass, no mice")
    assert "Read “brwon” as brown." in texts(found, ".corrections")[0]
    found = page(client, "/datasets/birds/" + found.find(attrs={"aria-label": "Remove Marsh"})["href"])
    assert texts(found, ".chip > span") == [
        *("Colour Brown", "Mass about 1200", "Eats Not mice"),
        "Other words “booming bird”",
    ]


def test_a_second_sentence_overrules_the_first_and_keeps_its_words(client, dataset):
    found = page(client, "/datasets/birds/", q="a booming bird, mass 5, that eats fish", typed="mass 1200, not fish")
    assert texts(found, ".chip > span") == ["Mass about 1200", "Eats Not fish", "Other words “booming bird”"]
    found = page(client, "/datasets/birds/" + found.find(attrs={"aria-label": "Remove Not fish"})["href"])
    assert texts(found, ".chip > span") == ["Mass about 1200", "Other words “booming bird”"]


def test_two_ticks_in_a_one_valued_facet_are_one_chip_that_either_satisfies(client, dataset):
    found = page(client, "/datasets/birds/", typed="blue, grey")
    assert texts(found, ".chip > span") == ["Colour Blue or grey"]
    assert "2 match every feature exactly" in found.text
    found = page(client, found.select_one("#picker").find("span", string="Blue").parent["href"])
    assert texts(found, ".chip > span") == ["Colour Grey"]


def test_a_superlative_is_a_chip_and_what_is_not_used_is_told(client, dataset):
    found = page(client, "/datasets/birds/", q="the heaviest brown one, very fast")
    assert texts(found, ".result h3")[:2] == ["Tawny owl", "Wren"] and "Mass Highest first" in texts(
        found, ".chip > span"
    )
    assert texts(found, ".corrections") == ["Not used: “fast” (this data has no speeds)."]


def test_pages_use_the_browsers_language(client, dataset):
    assert "Héron cendré</a>" in client.get("/datasets/birds/?q=heron", headers={"Accept-Language": "fr,en;q=0.5"}).text

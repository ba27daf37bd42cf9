import pytest
from bs4 import BeautifulSoup

from mediaretrieval.models import Item, Library
from mediaretrieval.services.edits.items import set_published
from tests.mediaretrieval.albums import FARM, described, send

URL = "/libraries/farm/browse"
DATES = {"collie.png": "2012-06-03", "puppy.png": "2011", "tractor.png": "2012-07"}


@pytest.fixture(autouse=True)
def farm(run_jobs):
    send(described(FARM))
    run_jobs()
    for name, date in DATES.items():
        Item.objects.filter(name=name).update(date=date)


def select(response, selector):
    return BeautifulSoup(response.text, "lxml").select(selector)


def texts(response, selector):
    return [" ".join(element.text.split()) for element in select(response, selector)]


def test_a_typed_tag_narrows_the_list_and_every_count(client):
    everything = client.get(URL)
    assert texts(everything, "#facet-tag li") == ["dog 3", "pet 3", "machine 2", "tractor 2"]
    assert texts(everything, "#facet-date li") == ["2011 1", "2012 2"]
    dogs = client.get(URL, {"typed": " DOG", "sort": "-date", "view": "table"}, follow=True)
    assert texts(dogs, "tbody th") == ["collie.png", "puppy.png", "beagle.png"]
    assert texts(dogs, "#facet-tag li, #facet-date li") == ["dog 3", "pet 3", "2011 1", "2012 1"]


def test_a_range_takes_dates_as_people_type_them(client):
    summer = client.get(URL, {"from.date": "August 2012", "to.date": "3 June 2012"})
    assert texts(summer, ".chip > span, #total") == ["Date 3 June 2012 to August 2012", "2 match"]
    mistyped = client.get(URL, {"from.date": "soon", "typed": "cat"})
    assert [notice[:14] for notice in texts(mistyped, "#browse .notice")] == ["Nothing has th", "“soon” is not "]


def test_the_viewer_walks_the_list_that_led_to_it(client):
    url, seen = select(client.get(URL, {"tag": "dog", "sort": "name"}), ".wall a")[0]["href"], []
    while url:
        shown = client.get(url)
        seen += texts(shown, ".viewer-bar > span, h1")
        url = select(shown, "a[rel=next]")[0].get("href")
    assert seen == ["1 of 3", "beagle.png", "2 of 3", "collie.png", "3 of 3", "puppy.png"]
    assert select(shown, ".viewer-bar a")[0]["href"] == f"{URL}?tag=dog&sort=name&page=1"


def test_the_viewer_walks_a_search_in_its_order(client):
    links = [link["href"] for link in select(client.get("/libraries/farm/", {"q": "dog -bone"}), ".matches a")]
    first = client.get(links[0])
    assert texts(first, ".viewer-bar > span") == ["1 of 2"]
    back, _, following = (link.get("href") for link in select(first, ".viewer-bar a"))
    assert (back, following) == ("/libraries/farm/?q=dog+-bone", links[1])


def test_what_is_unpublished_leaves_the_counts_and_names_at_once(client, curator):
    tractors = Item.objects.filter(name__contains="tractor")
    cluster = tractors[0].cluster
    assert cluster.name.lower() in client.get(URL, {"cluster": cluster.pk}).text.lower()
    set_published(Library.objects.get(), curator.user, tractors, False)
    for query in ({}, {"cluster": cluster.pk}):
        assert "tractor" not in client.get(URL, query).text.lower()

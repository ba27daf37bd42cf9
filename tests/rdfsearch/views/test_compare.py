from bs4 import BeautifulSoup

from rdfsearch.services.builds import INDEX

URL = "/datasets/birds/side-by-side"


def keys(dataset, *names):
    index = INDEX.load(dataset)
    return [index.graph.key(index.node(int(index.texts.called(name)[0]))) for name in names]


def opened(client, url=URL, **query):
    return BeautifulSoup(client.get(url, query or None).content, "lxml")


def texts(page, selector):
    return [" ".join(found.text.split()) for found in page.select(selector)]


def test_the_table_marks_the_search_and_keeps_it_when_a_column_is_removed(client, dataset):
    page = opened(client, e=keys(dataset, "Grey heron", "Bittern", "Kingfisher"), q="brown")
    assert texts(page, "thead th") == ["Grey heron", "Bittern", "Kingfisher"]
    assert texts(page, "tbody th[scope=row]")[0] == "Colour You said: Brown"
    assert texts(page, ".reasons li") == ["Conflicts: Brown", "Matches: Brown", "Conflicts: Brown"]
    assert "shallows" not in page.text and "example.org" not in page.text

    page = opened(client, URL + page.select_one("[aria-label='Remove Kingfisher']")["href"])
    assert texts(page, "thead th") == ["Grey heron", "Bittern"]
    assert texts(page, "tbody h2") == ["What tells them apart", "Not recorded for all of them", "What they share"]
    assert page.select_one(".crumb a")["href"] == "/datasets/birds/?q=brown"


def test_too_few_or_too_many_are_explained_and_a_private_dataset_is_not_found(client, dataset):
    wren, *others = keys(dataset, "Wren", "Dodo", "Bittern", "Kingfisher", "Tawny owl")
    few = opened(client, e=[wren, wren.upper(), "no such key"]).text
    assert "Only Wren is chosen" in few and "no longer in the data" in few
    many = opened(client, e=[wren, *others])
    assert "At most four" in many.text and [box["value"] for box in many.select("[checked]")] == [wren, *others[:3]]

    dataset.is_public = False
    dataset.save()
    assert client.get(URL, {"e": others}).status_code == 404

"""The main pages make as many queries for a large site as for a small one."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from mediaretrieval.models import Item
from rdfsearch.models import Dataset
from tests.mediaretrieval.albums import FARM, described, send
from tests.mediaretrieval.websites import ESPRESSO, KITTEN, PURR, send_pages
from tests.rdfsearch.graphs import add_file, new_dataset

MORE_BIRDS = " ".join(f':pipit{n} a :Bird ; :colour "brown" ; :habitat :wood ; :mass {20 + n} .' for n in range(12))
MORE_PICTURES = {
    f"{thing}{n}.png": (f"A dog beside a {thing}, view {n}", f"{thing};{topic}")
    for thing, topic in (("boat", "harbour"), ("castle", "history"), ("dog", "pet"))
    for n in range(4)
}
# These search every collection, so they may query for each of those, though not for each result.
ACROSS_COLLECTIONS = ["/datasets/~matches?q=brown", "/libraries/~matches?q=dog", "/libraries/~about?name=dog"]
LISTS = ["/", "/datasets/", "/libraries/", "/api/datasets", "/api/libraries"]
CURATORS_LISTS = ["/jobs/", "/admin/rdfsearch/dataset/", "/admin/mediaretrieval/library/"]


def kittens(numbers):
    return {f"kitten{n}.html": KITTEN.replace(b"kitten", b"cat %d" % n) for n in numbers}


def pages_of_collections(client):
    dog, article = Item.objects.get(name="collie.png"), Item.objects.get(name="purr.html")
    wren = client.get("/datasets/birds/?q=wren").context["cards"][0].url
    birds = ["", "?q=brown", "suggestions?typed=b"]
    farm = ["", "?q=dog", "?q=dog&view=clusters", "?view=clusters", "clusters/", f"clusters/{dog.cluster_id}"]
    return [
        *(f"/datasets/birds/{rest}" for rest in birds),
        *(f"/libraries/farm/{rest}" for rest in farm),
        *(f"/api/libraries/farm/{rest}" for rest in ("images", "images/search?q=dog", "clusters")),
        *(f"/api/libraries/web/{rest}" for rest in ("pages", "pages/search?q=cat")),
        *("/libraries/web/", "/libraries/web/?q=cat", wren, dog.get_absolute_url(), article.get_absolute_url()),
    ]


def query_counts(client, addresses):
    counts = {}
    for address in addresses:
        client.get(address)  # what a process keeps from its first request is not counted
        with CaptureQueriesContext(connection) as queries:
            assert client.get(address).status_code == 200, address
        counts[address] = len(queries)
    return counts


def test_more_rows_and_more_collections_bring_no_more_queries(client, curator, run_jobs, monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.classifiers.simulation.FITTING_QUERIES", 40)
    monkeypatch.setattr("rdfsearch.jobs.TRAIN.enqueue", lambda *_, **__: None)
    new_dataset(), send(described(FARM)), send_pages({"purr.html": PURR, "milk.html": ESPRESSO} | kittens(range(2)))
    run_jobs()
    public = [*pages_of_collections(client), *ACROSS_COLLECTIONS]
    managing = ["/datasets/birds/manage/", "/libraries/farm/manage/", "/libraries/web/manage/"]
    few = query_counts(client, public), query_counts(curator, managing)
    short_lists = query_counts(client, LISTS), query_counts(curator, CURATORS_LISTS)

    add_file(Dataset.objects.get(), MORE_BIRDS, "pipits.ttl"), send(described(MORE_PICTURES))
    send_pages(kittens(range(2, 6)))
    assert {job.state for job in run_jobs()} == {"done"}
    assert (Dataset.objects.get().entity_count, Item.objects.shown().count()) == (18, 25)
    assert (query_counts(client, public), query_counts(curator, managing)) == few

    new_dataset(slug="more-birds"), send(described(FARM), "second-farm")
    run_jobs()
    assert (query_counts(client, LISTS), query_counts(curator, CURATORS_LISTS)) == short_lists

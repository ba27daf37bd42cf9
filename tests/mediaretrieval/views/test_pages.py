import io
import json

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from mediaretrieval.models import Item, Library
from tests.mediaretrieval.albums import described, found, png, send


def texts(response, selector):
    return [" ".join(node.text.split()) for node in BeautifulSoup(response.text, "lxml").select(selector)]


def files(*names):
    return [SimpleUploadedFile(name, png(name)) for name in names]


def test_the_api_gives_the_likely_results_unless_asked_for_more(client, farm):
    def ask(**query):
        return client.get("/api/libraries/farm/images/search", query).json()

    reply = ask(q="rusty tracter")
    assert [result["name"] for result in reply["results"]] == ["old-tractor.png"]
    assert (reply["count"], reply["looser_count"], reply["corrections"]) == (1, 1, {"tracter": "tractor"})
    assert [result["likely"] for result in ask(q="rusty tractor", looser="true")["results"]] == [True, False]
    assert ask(q="tracter", as_typed="true")["results"] == []


def test_an_upload_takes_words_for_each_and_for_all_and_starts_private(curator, run_jobs):
    details = [{"path": "sea_birds/a.png", "description": "A gull", "tags": "gull, white"}, {"path": "sea_birds/b.png"}]
    given = {"upload": files("a.png", "b.png"), "details": json.dumps(details), "tags": '"Washington, D.C.", 1932'}
    assert curator.post("/libraries/~upload/", given).url == "/libraries/sea-birds/manage/"
    run_jobs()
    assert list(Item.objects.values_list("name", "description", "tags")) == [
        ("a.png", "A gull", ["gull", "white", "Washington, D.C.", "1932"]),
        ("b.png", "", ["Washington, D.C.", "1932"]),
    ]
    assert not Library.objects.get().is_public


@pytest.mark.parametrize("details", ["[{}, {}]", "[1]", '[{"tags": 1}]', "{", "7"])
def test_descriptions_that_do_not_fit_the_files_are_refused(curator, details):
    response = curator.post("/libraries/~upload/", {"upload": files("a.png"), "details": details})
    assert texts(response, "form [role=alert]") and not Library.objects.exists()


def test_the_report_names_a_broken_file(farm, curator, run_jobs):
    curator.post("/libraries/farm/manage/", {"upload": [*files("a.png"), SimpleUploadedFile("<b>.jpg", b"")]})
    run_jobs()
    assert "1 new, 1 skipped" in curator.get("/libraries/farm/manage/").text
    report = curator.get(f"/libraries/farm/manage/uploads/{farm.uploads.first().pk}")
    assert texts(report, ".files strong, .files p") == ["<b>.jpg", "The file is empty"]


def test_results_say_why_and_group_under_their_clusters(farm, client):
    farm.clusters.filter(items__name="tractor.png").update(curator_name="Machines")
    page = client.get("/libraries/farm/", {"q": "vehicle", "view": "clusters"})
    assert texts(page, ".group h2") == ["Machines 2 matches"]
    assert ["tractor" in why for why in texts(page, ".why")] == [True, True]
    assert "Nothing matches" in client.get("/libraries/farm/", {"q": "xqzjv wfkpt"}).text


def test_more_like_this_leaves_out_the_example(farm, client):
    assert found(client, like=farm.items.get(name="tractor.png").pk)[0] == "old-tractor.png"


def test_a_search_lives_in_its_address(farm, client):
    given = {"q": "red tractor", "view": "grid"}
    assert client.post("/libraries/farm/", given).url == "/libraries/farm/?q=red+tractor"
    fragment = client.post(
        "/libraries/farm/", given, headers={"HX-Target": "found"}, query_params={"limit": 1, "looser": 1}
    )
    assert fragment["HX-Push-Url"] == "/libraries/farm/?q=red+tractor&limit=1&looser=1"
    assert texts(fragment, ".cover, #more") == ["A red tractor ploughs", "Show more"]


def test_a_query_photo_has_a_lower_limit_than_an_upload(farm, client):
    file = io.BytesIO()
    Image.new("1", (8000, 7000)).save(file, "PNG")
    for photo, cause in [(file.getvalue(), "more than 52 megapixels"), (b"text", "not a JPEG"), (b"", "empty")]:
        reply = client.post("/api/libraries/farm/images/search", {"photo": SimpleUploadedFile("q.png", photo)})
        assert (reply.status_code, cause in reply.json()["detail"]) == (422, True)
        assert cause in client.post("/libraries/farm/", {"photo": SimpleUploadedFile("q.png", photo)}).text


def test_odd_addresses_get_an_answer_and_no_error(farm, client):
    huge = "9" * 30
    queries = ["q=%00", f"like={huge}", "like=x", f"limit={huge}", "limit=0", f"offset={huge}", f"cluster={huge}"]
    queries += ["page=x", "view=x", "q=" + "a+" * 2000, "q=%22-", "q=without"]
    pages = ["/libraries/farm/", "/api/libraries/farm/images", "/api/libraries/farm/images/search"]
    addresses = [f"{page}?{query}" for page in pages for query in queries]
    addresses += [f"/libraries/farm/items/{huge}", f"/libraries/farm/clusters/{huge}", "/api/libraries/%00/images"]
    assert {client.get(address).status_code for address in addresses} == {200, 404, 422}


def test_peoples_words_stay_text(client, run_jobs):
    markup = "<script>alert(1)</script>"
    send(described(dict.fromkeys(("a.png", "b.png"), (f"dog {markup}", markup))))
    run_jobs()
    for page in ["", "?view=clusters&q=" + markup, "clusters/", f"items/{Item.objects.first().pk}"]:
        assert markup not in client.get(f"/libraries/farm/{page}").text


def test_the_api_lists_images_a_page_at_a_time(farm, client):
    reply = client.get("/api/libraries/farm/images", {"limit": 1, "offset": 3}).json()
    tractor = farm.items.get(name="tractor.png")
    wanted = {
        "id": tractor.pk,
        "tags": ["tractor", "machine"],
        "width": 24,
        "height": 16,
        "cluster": tractor.cluster_id,
    }
    assert reply["count"] == 5 and [{key: item[key] for key in wanted} for item in reply["items"]] == [wanted]


def test_pages_make_as_many_queries_for_many_images_as_for_few(farm, curator, run_jobs):
    def counts():
        dog = farm.items.first()
        pages = ["", "?q=animal", "?q=animal&view=clusters", "?view=clusters", "clusters/", "manage/"]
        pages = [f"/libraries/farm/{page}" for page in [*pages, f"clusters/{dog.cluster_id}", f"items/{dog.pk}"]]
        pages += ["/libraries/", "/api/libraries/farm/images", "/api/libraries/farm/images/search?q=animal"]
        curator.get("/libraries/")  # the first page after a change reads where each item stands
        made = {}
        for page in pages:
            with CaptureQueriesContext(connection) as queries:
                assert curator.get(page).status_code == 200
            made[page] = len(queries)
        return list(made.values())

    few = counts()
    animals = {f"{kind}{n}.png": (f"A {kind}", kind) for kind in ("dog", "owl", "trout", "beetle") for n in range(4)}
    send(described(animals))
    send(described(animals), slug="zoo")
    run_jobs()
    assert counts() == few


def test_thumbnails_do_not_use_up_a_visitors_requests(farm, client, settings):
    settings.RATE_LIMIT = "1/day"
    assert {client.get(item.thumbnail_url).status_code for item in farm.items.all()} == {200}
    assert client.get("/libraries/farm/").status_code == 200

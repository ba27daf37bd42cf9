"""Every address, as a visitor, an outsider and a curator."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from mediaretrieval import urls
from mediaretrieval.api import search
from mediaretrieval.services.edits.items import set_published
from tests.mediaretrieval.albums import described, found, png, send

OF_THE_LIBRARY = {"search", "browse", "clusters", "unclustered", "cluster", "item", "rendition"}
FOR_CURATORS = {"upload", "original", "change_item", "manage", "change", "report", "copies", "decide_copy"}
FOR_CURATORS |= {"upload_pages", "add_pages", "without_content", "retry_page", "replace_page"}
ONLY_POST = {"change_item", "decide_copy", "change", "retry_page", "replace_page"}


def address(name, library, item):
    arguments = {
        "upload": [],
        "upload_pages": [],
        "cluster": [library.slug, item.cluster_id],
        "rendition": [library.slug, item.pk, "preview"],
        "report": [library.slug, library.uploads.last().pk],
    }
    of_an_item = ["item", "original", "change_item", "retry_page", "replace_page", "decide_copy"]
    arguments |= dict.fromkeys(of_an_item, [library.slug, item.pk])
    return reverse(f"libraries:{name}", args=arguments.get(name, [library.slug]))


def test_every_address_is_covered_here():
    tested_elsewhere = {"index", "export", "about", "matches", "examples"}  # tests/test_privacy.py visits them all
    assert {pattern.name for pattern in urls.urlpatterns} == OF_THE_LIBRARY | FOR_CURATORS | tested_elsewhere


def test_a_private_library_is_there_for_curators_alone(farm, client, outsider, curator):
    pages = [address(name, farm, farm.items.first()) for name in OF_THE_LIBRARY]
    pages += [f"/api/libraries{path}".format(slug="farm") for path in search.router.path_operations if path]
    assert {client.get(page).status_code for page in pages} == {200}
    farm.set_public(False)
    for who, status in [(client, 404), (outsider, 404), (curator, 200)]:
        assert {page: who.get(page).status_code for page in pages} == dict.fromkeys(pages, status)
        for page in ["/libraries/farm/", "/api/libraries/farm/images/search"]:
            photo = SimpleUploadedFile("q.png", png(1))
            assert who.post(page, {"photo": photo, "description": "dog"}).status_code == status
        for listing in ["/libraries/", "/api/libraries"]:
            assert ("Farm" in who.get(listing).text) == (who is curator)


@pytest.mark.parametrize("is_public", [True, False])
def test_curating_needs_a_curator(farm, client, outsider, curator, is_public):
    farm.set_public(is_public)
    for name in FOR_CURATORS:
        page = address(name, farm, farm.items.first())
        for method in ("get", "post"):
            assert getattr(client, method)(page, {"action": "delete"}).url.startswith("/sign-in/")
            assert getattr(outsider, method)(page, {"action": "delete"}).status_code == 403
        assert curator.get(page).status_code == (405 if name in ONLY_POST else 200)
    assert farm.items.count() == 5


def test_a_public_librarys_address_opens_nothing_of_a_private_one(farm, client, run_jobs):
    farm.set_public(False)
    other = send({"a.png": png(1)}, slug="other").library
    run_jobs()
    secret = farm.items.first()
    pages = [address(name, other, secret) for name in ("item", "rendition", "cluster")]
    pages += [f"/libraries/other/?like={secret.pk}", f"/api/libraries/other/images/search?like={secret.pk}"]
    assert {client.get(page).status_code for page in pages} == {404}


@pytest.mark.parametrize("withdrawal", ["unpublish", "delete"])
def test_a_withdrawn_image_leaves_no_trace_even_before_a_job_runs(farm, client, curator, run_jobs, withdrawal):
    secret = farm.items.get(name="old-tractor.png")
    farm.clusters.filter(pk=secret.cluster_id).update(machine_name="Rusty", cover=secret)
    assert found(client, "rusty")[0] == secret.name
    thumbnail = client.get(secret.thumbnail_url)
    curator.post(address("change_item", farm, secret), {"action": withdrawal})
    pages = ["/libraries/", "/libraries/farm/?q=tractor&view=clusters", "/libraries/farm/?view=clusters"]
    pages += [address(name, farm, farm.items.get(name="tractor.png")) for name in OF_THE_LIBRARY - {"rendition"}]
    pages += [f"/api/libraries/farm/{path}" for path in ("images", "clusters", "images/search?q=tractor")]
    for _ in ("at once", "after the jobs"):
        for page in pages:
            text = client.get(page).text
            assert "rusty" not in text.lower() and f"/items/{secret.pk}/" not in text, page
        assert client.get(secret.thumbnail_url, headers={"If-None-Match": thumbnail["ETag"]}).status_code == 404
        assert client.get(secret.get_absolute_url()).status_code == 404
        assert client.get(f"/libraries/farm/?like={secret.pk}").status_code == 404
        assert client.get("/api/libraries").json()[0]["images"] == 4
        assert [cluster["size"] for cluster in client.get("/api/libraries/farm/clusters").json()] == [3, 1]
        run_jobs()


def test_a_cluster_with_nothing_published_is_not_there(farm, client, curator):
    tractor = farm.items.get(name="tractor.png")
    set_published(farm, curator.user, tractor.cluster.items.all(), False)
    assert client.get(address("cluster", farm, tractor)).status_code == 404


def test_images_that_are_held_back_show_only_once_published(farm, client, curator, run_jobs):
    send(described({"owl.png": ("An owl", "")}), publish=False)
    run_jobs()
    owl = farm.items.get(name="owl.png")
    assert (found(client, "owl"), curator.get(owl.get_absolute_url()).status_code) == ([], 200)
    curator.post(address("change_item", farm, owl), {"action": "publish"})
    run_jobs()
    assert found(client, "owl") == ["owl.png"]


def test_searching_needs_no_token_but_changing_does(farm, curator):
    strict = Client(enforce_csrf_checks=True)
    for page in ["/libraries/farm/", "/api/libraries/farm/images/search?q=dog"]:
        assert strict.post(page, {"photo": SimpleUploadedFile("q.png", png(1))}).status_code == 200
    strict.force_login(curator.user)
    assert strict.post("/libraries/farm/manage/change", {"action": "delete"}).status_code == 403

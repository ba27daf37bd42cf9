"""What a script with a token does, from an empty site to a published collection."""

import io
import re
import sys

import pytest
from django.contrib.auth.models import User
from django.test import Client
from pydantic import BaseModel

from kxsite.tokens.models import Token
from mediaretrieval.models import Library
from rdfsearch.models import Dataset, SourceFile
from tests.mediaretrieval.albums import FARM, described, zipped
from tests.mediaretrieval.websites import ESPRESSO, PURR, ok, serving

TURTLE = b"""@prefix : <http://example.org/> .
:robin a :Bird ; :colour :red .
:crow a :Bird ; :colour :black .
:wren a :Bird ; :colour :brown .
:lost :colour nowhere:blue .
"""
JSON = "application/json"


@pytest.fixture
def script(db):
    secret = Token(name="script", owner=User.objects.create_user("owner", is_staff=True)).issue()
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


def named(name, data):
    file = io.BytesIO(data)
    file.name = name
    return file


def test_dataset_is_made_filled_searched_in_private_and_published(script, client, run_jobs):
    made = script.put("/api/datasets/garden-birds")
    assert (made.status_code, made.json()["title"], made.json()["public"]) == (201, "Garden birds", False)
    taken = script.post("/api/datasets/garden-birds/files", {"upload": named("birds.ttl", TURTLE)})
    job, (file,) = taken.json()["job"], taken.json()["files"]
    assert (taken.status_code, job["state"], file["statements"]) == (202, "queued", None)
    assert script.get("/api/datasets/garden-birds").json()["busy"]

    run_jobs()

    assert script.get(f"/api/jobs/{job['id']}").json()["state"] == "done"
    state = script.get("/api/datasets/garden-birds").json()
    assert (state["busy"], state["statements"], state["entities"]) == (False, 6, 3)
    report = script.get(f"/api/datasets/garden-birds/files/{file['id']}").json()
    assert [(note["action"], note["line"]) for note in report["notes"]] == [("skipped", 5)]
    search = "/api/datasets/garden-birds/search", {"text": "black"}, JSON
    assert script.post(*search).json()["results"][0]["iri"] == "http://example.org/crow"
    assert script.get("/datasets/garden-birds/manage/export.nt").status_code == 200
    assert client.post(*search).status_code == 404
    assert script.patch("/api/datasets/garden-birds", {"public": True}, JSON).json()["public"]
    assert client.post(*search).status_code == 200

    again = script.post("/api/datasets/garden-birds/files", {"upload": named("birds.ttl", TURTLE)}).json()
    assert (again["job"], again["files"][0]["id"]) == (None, file["id"])
    kept = script.put("/api/datasets/garden-birds", {"title": "Birds"}, JSON)
    assert (kept.status_code, kept.json()["public"], kept.json()["entities"]) == (200, True, 3)
    assert script.patch("/api/datasets/garden-birds", {"type": "*"}, JSON).json()["busy"]
    assert script.delete("/api/datasets/garden-birds").status_code == 204 and not Dataset.objects.exists()


def test_failed_job_names_its_cause(script, run_jobs):
    script.put("/api/datasets/birds")
    job = script.post("/api/datasets/birds/files", {"upload": named("birds.csv", b"")}).json()["job"]
    run_jobs()
    ended = script.get(f"/api/jobs/{job['id']}").json()
    assert (ended["state"], ended["is_active"]) == ("failed", False) and "birds.csv" in ended["error"]


def test_images_come_with_their_metadata(script, client, run_jobs):
    files = described(FARM)
    form = {"metadata": named("sheet", files.pop("sheet.csv")), "credit": "A farmer", "hold_back": "no"}
    script.put("/api/libraries/farm")
    uploads = [named("farm.zip", zipped(files)), named("broken.png", b"no picture")]
    upload = script.post("/api/libraries/farm/uploads/images", form | {"upload": uploads}).json()
    run_jobs()

    report = script.get(f"/api/libraries/farm/uploads/{upload['id']}").json()
    assert (report["added"], report["job"]["state"]) == (5, "done")
    assert [note["file"] for note in report["notes"]] == ["broken.png"]
    best = script.get("/api/libraries/farm/images/search?q=bone").json()["results"][0]
    assert (best["name"], best["tags"], best["credit"]) == ("puppy.png", ["dog", "pet"], "A farmer")
    assert (script.get(best["thumbnail"]).status_code, client.get(best["thumbnail"]).status_code) == (200, 404)
    assert script.patch("/api/libraries/farm", {"public": True}, JSON).json()["images"] == 5
    assert client.get(best["thumbnail"]).status_code == 200
    assert script.delete("/api/libraries/farm").status_code == 204 and not Library.objects.exists()


def test_pages_come_as_files_and_addresses(script, run_jobs, settings, monkeypatch):
    settings.FETCH_NETWORKS = ["127.0.0.1/32"]
    monkeypatch.setattr("mediaretrieval.tasks.fetch.PAUSE_SECONDS", 0)
    script.put("/api/libraries/web")
    with serving({"/espresso": ok(ESPRESSO)}) as server:
        form = {"upload": named("purr.html", PURR), "addresses": f"{server.url}/espresso\n{server.url}/gone"}
        assert script.post("/api/libraries/web/uploads/pages", form).status_code == 202
        run_jobs()
    state = script.get("/api/libraries/web").json()
    assert (state["busy"], state["pages"], state["without_content"]) == (False, 2, 1)
    (lost,) = script.get("/api/libraries/web/without-content").json()
    assert lost["submitted"] == f"{server.url}/gone" and "404" in lost["problem"]


def test_mistaken_calls_are_refused_and_change_nothing(script):
    script.put("/api/datasets/birds")
    script.put("/api/libraries/farm")
    refused = [
        script.put(f"/api/datasets/{'x' * 81}"),
        script.put("/api/datasets/birds", {"title": "a\0b", "public": True}, JSON),
        script.patch("/api/datasets/birds", {"published": True}, JSON),
        script.patch("/api/datasets/birds", {"type": "http://example.org/Fish", "public": True}, JSON),
        script.post("/api/datasets/birds/files"),
        script.post("/api/datasets/birds/files", {"upload": named("birds.ttl", TURTLE), "base": "no IRI"}),
        script.post("/api/libraries/farm/uploads/images", {"tags": "dog"}),
        script.post("/api/libraries/farm/uploads/pages", {"addresses": " "}),
    ]
    assert [response.status_code for response in refused] == [422] * 8
    assert list(Dataset.objects.values_list("title", "is_public", "revision")) == [("Birds", False, 0)]
    assert not Library.objects.get().uploads.exists()


def test_reference_shows_the_token_and_the_upload_forms(client):
    reference = client.get("/api/openapi.json").json()
    assert reference["components"]["securitySchemes"]["ApiToken"]["scheme"] == "bearer"
    upload = reference["paths"]["/api/libraries/{slug}/uploads/images"]["post"]
    assert {"ApiToken": []} in upload["security"]
    assert {"upload", "metadata", "tags"} < upload["requestBody"]["content"]["multipart/form-data"]["schema"][
        "properties"
    ].keys()


def test_reference_gives_each_search_its_own_fields(client):
    """Of two schemas with one name, the description would keep only one."""
    reference = client.get("/api/openapi.json").json()
    body = reference["paths"]["/api/datasets/{slug}/search"]["post"]["requestBody"]["content"]["application/json"]
    name = body["schema"]["$ref"].rpartition("/")[2]
    assert {"features", "text", "skip"} <= reference["components"]["schemas"][name]["properties"].keys()
    modules = [module for name, module in list(sys.modules.items()) if re.match(r"(kxsite|rdf|media).*\.api\b", name)]
    schemas = {each for module in modules for each in vars(module).values() if isinstance(each, type(BaseModel))}
    assert len({schema.__name__ for schema in schemas}) == len(schemas)
    assert reference["components"]["schemas"]["FileOut"]["properties"]["state"]["enum"] == SourceFile.State.values

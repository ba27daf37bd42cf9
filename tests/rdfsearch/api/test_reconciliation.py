import json

import pytest
from django.test import Client

from kxsite.tokens.models import Token
from rdfsearch.engine.ranking.reconciliation import reconcile
from tests.rdfsearch.graphs import facet, index_of

SERVICE = "/api/datasets/birds/reconcile"


@pytest.fixture(scope="module")
def taxa():
    return index_of("""
    :toad a :T ; rdfs:label "Common toad" ; skos:altLabel "Bufo bufo", "Rana bufo" ; :kind "animal" ; :winged false .
    :sedge a :T ; rdfs:label "Carex flava L." ; :kind "plant" ; :winged false .
    :gannet a :T ; rdfs:label "Gannet" ; skos:altLabel "Morus" ; :kind "animal" ; :winged true .
    :mulberry a :T ; rdfs:label "Mulberry" ; skos:altLabel "Morus" ; :kind "plant" ; :winged false .
    :picture a :T ; rdfs:label "Portrait of Mary, 1901" .""")


@pytest.mark.parametrize(
    ("name", "traits", "first", "is_match"),
    [
        (" common TOAD", {}, "Common toad", True),
        ("Bufo bufo (L., 1758)", {}, "Common toad", True),
        ("Rana bufo Linnaeus, 1758", {}, "Common toad", True),
        ("Carex flava", {}, "Carex flava L.", True),
        ("Carex flava Linnaeus", {}, "Carex flava L.", True),
        ("Carex flava Host", {}, "Carex flava L.", False),
        ("Carex flava L. var. alpina Kneuck.", {}, "Carex flava L.", False),
        ("Carex flacca", {}, "Carex flava L.", False),
        ("Bufo bufo spinosus Daudin, 1803", {}, "Common toad", False),
        ("Comon taod", {}, "Common toad", False),
        ("Toad, common", {}, "Common toad", False),
        ("Portrait of M. Smith, 1901", {}, "Portrait of Mary, 1901", False),
        ("Morus", {}, "Gannet", False),
        ("Morus", {"Kind": "Plant"}, "Mulberry", True),
        ("Morus", {"Winged": "yes"}, "Gannet", True),
        ("Gannet", {"Kind": "fungus"}, "Gannet", False),
        ("", {"Kind": "animal", "Winged": "false"}, "Common toad", False),
    ],
)
def test_a_near_name_leads_but_only_a_sure_one_matches(taxa, name, traits, first, is_match):
    best, *rest = reconcile(taxa, name, [(facet(taxa, label), [value]) for label, value in traits.items()], 5)
    assert (taxa.entity_name(best.entity), best.is_match) == (first, is_match)
    assert not any(other.is_match for other in rest)


def test_a_session_as_openrefine_has_it(client, dataset):
    response = client.get(SERVICE, headers={"Origin": "http://127.0.0.1:3333"})
    manifest = response.json()
    assert (manifest["versions"], response["Access-Control-Allow-Origin"]) == (["0.2"], "*")

    def call(service, **query):
        return client.get(service["service_url"] + service["service_path"], query).json()

    (mass,) = call(manifest["suggest"]["property"], prefix="ma")["result"]
    queries = {
        "q0": {"query": "wren", "type": "entity", "type_strict": "should"},
        "q1": {"query": "Wren", "properties": [{"pid": mass["id"], "v": 900}]},
        "q2": {"query": "zzqx"},
    }
    found = client.post(SERVICE, {"queries": json.dumps(queries)}).json()
    assert found == client.get(SERVICE, {"queries": json.dumps(queries)}).json()
    summary = {key: [(it["name"], it["score"], it["match"]) for it in each["result"]] for key, each in found.items()}
    assert summary == {"q0": [("Wren", 100, True)], "q1": [("Wren", 60, False)], "q2": []}

    wren = found["q0"]["result"][0]["id"]
    assert call(manifest["suggest"]["entity"], prefix="wr")["result"][0]["id"] == wren
    assert "Wren" in client.get(manifest["view"]["url"].replace("{{id}}", wren)).text
    preview = client.get(manifest["preview"]["url"].replace("{{id}}", wren))
    assert "Wren" in preview.text and "frame-ancestors" not in preview["Content-Security-Policy"]

    assert mass in call(manifest["extend"]["propose_properties"], type="entity")["properties"]
    extend = {"ids": [wren, "gone"], "properties": [{"id": mass["id"]}, {"id": "colour"}]}
    assert client.post(SERVICE, {"extend": json.dumps(extend)}).json()["rows"] == {
        wren: {mass["id"]: [{"int": 9}], "colour": [{"str": "Brown"}]},
        "gone": {mass["id"]: [], "colour": []},
    }


def test_bad_batches_are_refused_and_a_private_dataset_needs_a_token(client, dataset, curator):
    def refusal(queries):
        response = client.post(SERVICE, {"queries": queries})
        return response.status_code, response.json()["detail"]

    assert refusal(json.dumps({str(n): {"query": "wren"} for n in range(101)}))[0] == 413
    assert refusal("{")[1].startswith("queries: Invalid JSON")
    assert "no property “song”" in refusal('{"q": {"query": "wren", "properties": [{"pid": "song", "v": 1}]}}')[1]

    dataset.set_public(False)
    script = Client(headers={"Authorization": f"Bearer {Token(name='script', owner=curator.user).issue()}"})
    assert [each.post(SERVICE, {"queries": "{}"}).status_code for each in (client, script)] == [404, 200]
    assert "preview" not in script.get(SERVICE).json()
    assert f"http://testserver{SERVICE}" in curator.get("/datasets/birds/manage/").text

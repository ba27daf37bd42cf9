import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rdfsearch.graphs import EX, new_dataset


def post(client, slug="birds", **query):
    return client.post(f"/api/datasets/{slug}/search", query, content_type="application/json")


def test_a_search_gives_ranked_results_with_reasons(client, dataset):
    features = [
        {"predicate": EX + "colour", "value": "Blue"},
        {"predicate": EX + "wingspan", "value": 25},
        {"predicate": EX + "mass", "min": 20, "max": 60},
        {"predicate": EX + "eats", "value": EX + "fish", "absent": True},
    ]
    reply = post(client, features=features, limit=2).json()
    first, second = reply["results"]
    assert (first["iri"], first["label"]) == (EX + "kingfisher", "Kingfisher")
    assert (first["matching"], first["conflicting"], first["unknown"]) == ([0, 2], [3], [])
    assert 1 > first["probability"] > second["probability"] > 0
    assert (reply["unrecognised"], reply["exact_matches"]) == ([1], 0)


def test_an_empty_search_has_a_first_question_that_can_be_answered(client, dataset):
    reply = post(client, skip=[EX + "colour", EX + "habitat"]).json()
    question = reply["next_question"]
    assert (reply["results"], question["predicate"], question["value"]) == ([], EX + "eats", EX + "fish")
    assert post(client, features=[{"id": question["id"]}]).json()["exact_matches"] == 3


def test_paths_are_searched_by_the_ids_that_the_api_lists(client, run_jobs):
    new_dataset(':a a :T ; :nest [ :of "mud" ; :cm 9 ] . :b a :T ; :nest [ :of "moss" ; :cm 30 ] .')
    run_jobs()
    facets = {facet["label"]: facet["id"] for facet in client.get("/api/datasets/birds/facets").json()}
    values = {
        value["label"]: value["id"] for value in client.get(f"/api/datasets/birds/facets/{facets['Nest of']}").json()
    }
    assert post(client, features=[{"id": values["Moss"]}]).json()["results"][0]["label"] == "B"
    assert post(client, features=[{"id": facets["Nest (cm)"], "value": 10}]).json()["results"][0]["label"] == "A"


@pytest.mark.parametrize(
    "query",
    [
        {"features": [{"predicate": EX + "mass"}]},
        {"features": [{"predicate": EX + "mass", "min": 5, "max": 1}]},
        {"feature": []},
        {"model": "oracle"},
        {"limit": -1},
        {"text": "x" * 5000},
    ],
)
def test_a_malformed_search_is_refused(client, dataset, query):
    assert post(client, **query).status_code == 422


@given(text=st.text(max_size=30), value=st.text(max_size=8) | st.floats(-1e30, 1e30) | st.booleans())
def test_no_text_or_value_causes_an_error(client, dataset, text, value):
    features = [{"predicate": EX + name, "value": value} for name in ("mass", "colour")] + [{"id": f"x.{text}"}]
    assert post(client, text=text, features=features).status_code == 200
    assert client.get("/datasets/birds/", {"typed": text, "has": text, "show": text}).status_code == 200
    assert client.get("/datasets/birds/suggestions", {"typed": text}).status_code == 200


def test_the_reference_is_served_without_a_cdn(client, db):
    assert "/api/datasets/{slug}/search" in client.get("/api/openapi.json").json()["paths"]
    assert "https://" not in client.get("/api/docs").text


def test_a_choice_lists_options_that_can_be_sent_back(client, dataset):
    features, labels = [], []
    while question := post(client, features=features, questions="choice").json()["next_question"]:
        assert question["value"] is None
        labels.append(question["label"])
        features.append({"predicate": question["predicate"], "value": question["options"][0]["value"], "asked": True})
        assert len(features) < 20
    assert {"Colour", "Habitat", "Eats", "Mass"} == set(labels)
    assert labels.count("Colour") == 1
    assert post(client, features=features, questions="choice").json()["unrecognised"] == []


def test_features_are_replies_only_where_the_request_says_so(client, dataset):
    features = [{"predicate": EX + "colour", "value": "Blue"}]
    features += [{"predicate": EX + "eats", "value": EX + food, "absent": True} for food in ("mice", "insects")]
    unmarked, volunteered, asked = (
        post(client, features=[feature | mark for feature in features]).json()["results"]
        for mark in ({}, {"asked": False}, {"asked": True})
    )
    assert unmarked == volunteered != asked

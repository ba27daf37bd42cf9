from tests.rdfsearch.graphs import EX


def post(client, call="browse", **query):
    return client.post(f"/api/datasets/birds/{call}", query, content_type="application/json")


def feature(name, value=None, **rest):
    return {"predicate": EX + name, "value": value, **rest}


def labels(client, **query):
    return [item["label"] for item in post(client, **query).json()["items"]]


def test_browsing_filters_counts_sorts_pages_and_downloads(client, dataset):
    features = [feature("habitat", "river"), feature("habitat", "wood"), feature("colour", "brown")]
    reply = post(client, features=features, sort=f"-{EX}mass", limit=1).json()
    facets = {facet["label"]: facet for facet in reply["facets"]}
    assert (reply["count"], reply["sort"]) == (2, "-" + facets["Mass"]["id"])
    (owl,) = reply["items"]
    assert (owl["iri"], owl["values"][facets["Mass"]["id"]], owl["values"][facets["Eats"]["id"]]) == (
        *(f"{EX}owl", [480], ["Mice"]),
    )
    counts = {name: {each["label"]: each["count"] for each in facet["values"]} for name, facet in facets.items()}
    assert counts["Colour"] == {"Brown": 2, "Blue": 1, "Grey": 1}
    assert counts["Habitat"] == {"Wood": 2, "Marsh": 1, "Wetland": 1, "River": 0}
    assert [each["label"] for each in facets["Habitat"]["values"] if each["chosen"]] == ["Wood", "River"]
    last = facets["Mass"]["histogram"][-1]
    assert last["count"] == 1 and labels(client, features=[feature("mass", min=last["min"], max=last["max"])]) == [
        "Tawny owl"
    ]

    assert labels(client, offset=4) == ["Tawny owl", "Wren"]
    assert labels(client, text="heaviest bird that eats fish") == ["Grey heron", "Kingfisher", "Bittern"]
    assert labels(client, features=[feature("mass", 40)]) == ["Kingfisher"]
    assert labels(client, features=[feature("mass", 41)]) == []
    assert labels(client, text="motionless", language="fr") == ["Héron cendré"]
    lines = post(client, "browse.csv", features=features, sort="-name").getvalue().decode().splitlines()
    assert [line.split(",")[0] for line in lines[1:]] == ["Wren", "Tawny owl"]

    for wrong in ({"features": [feature("colour", "pink")]}, {"sort": "beauty"}, {"facets": ["x"]}, {"limit": 1001}):
        assert post(client, **wrong).status_code == 422

"""Whatever a graph holds, it builds, and every page and call then answers."""

import html
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kxsite.jobs.models import Job
from rdfsearch.models import Dataset
from tests.rdfsearch.graphs import new_dataset

NODES = [":a", ":b", ":c", ":Q123", "_:x", "_:y", "rdf:nil", ":p", "<urn:x:>"]
PREDICATES = [":p", ":q", "a", "rdfs:label", "rdfs:comment", "rdfs:subClassOf", "skos:broader", "xl:prefLabel"]
PREDICATES += ["rdf:first", "rdf:rest", "rdf:value", "rdf:_1", "schema:image", "rdfs:seeAlso"]
LITERALS = ['""', '" "', '"red"', '"rouge"@fr', '"أحمر"@ar--rtl', r'"a\u0000\n\"b"', '"?"', "true", '"NaN"^^xsd:double']
LITERALS += ["0", "1", "-3", "2.5", "9e99", "1e-320", '"1999-02-03"^^xsd:date', '"http://["']
STATEMENTS = st.tuples(*map(st.sampled_from, (NODES, PREDICATES, NODES + LITERALS))).map(" ".join)
GRAPHS = st.lists(STATEMENTS, min_size=1, max_size=25).map(lambda lines: " .\n".join(lines) + " .")


def page(client, address):
    response = client.get(address)
    assert response.status_code == 200, address
    return response.text


def call(client, **query):
    response = client.post("/api/datasets/any/search", query, "application/json")
    assert response.status_code == 200, query
    return response.json()


def visit_pages(client):
    front = page(client, "/datasets/any/")
    for address in set(re.findall(r'href="(/datasets/any/entities/\w+|\?has=[^"]+)"', front)):
        page(client, html.unescape(address if address.startswith("/") else f"/datasets/any/{address}"))
    for address in ("?q=red", "?typed=red,a", "suggestions?typed=r", "manage/"):
        page(client, f"/datasets/any/{address}")


def make_calls(client):
    call(client, text="red")
    for facet in client.get("/api/datasets/any/facets").json():
        page(client, f"/datasets/any/facets/{facet['id']}")
        asked = [{"id": value["id"]} for value in client.get(f"/api/datasets/any/facets/{facet['id']}").json()]
        if facet["numeric"]:
            asked += [{"id": facet["id"], "value": number} for number in (0, -1e100, 1e100)]
            page(client, f"/datasets/any/?n.{facet['id']}=1e100")
        for features in (asked, [{**feature, "absent": True} for feature in asked]):
            found = call(client, features=features, limit=1000)
            assert found["unrecognised"] == []
            total = found["none_of_these"] + sum(result["probability"] for result in found["results"])
            assert not features or total == pytest.approx(1, 1e-3)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=25)
@given(GRAPHS)
@example(":a :p :b .")
@example(':a rdfs:label "A" . :b rdfs:label "B" .')
@example("[] :p [] . [] :p [ :q [] ] .")
@example(":a :p 1, 2 ; :q 0 . :b :p 9e99 ; :q 1e-320 . :c :p -3 ; :q 0 .")
@example(":a :p 0 . :b :p 1e-320 . :c :p -1e-320 .")
@example(":a :p 1000000 . :b :p 1000001 . :c :p 1000000.0001 .")
@example(":a :p :b . :c :p <<( :a :p :b )>> .")
def test_any_graph_can_be_searched_and_browsed(curator, run_jobs, settings, text):
    settings.RATE_LIMIT = None
    Dataset.objects.all().delete()
    new_dataset(text, "any")
    assert [job.error for job in run_jobs() if job.state != Job.State.DONE] == []
    visit_pages(curator)
    make_calls(curator)


@pytest.mark.parametrize("odd", ["\0", "a\ud800"])
def test_characters_that_cannot_be_stored_are_no_server_error(dataset, client, odd):
    features = [{"id": odd}, {"id": f"{odd}.{odd}"}, {"predicate": "http://example.org/colour", "value": odd}]
    queries = [{"text": odd}, {"model": odd}, {"skip": [odd]}, {odd: 1}, *({"features": [f]} for f in features)]
    for query in queries:
        assert client.post("/api/datasets/birds/search", query, "application/json").status_code in (200, 422)
    assert client.get("/api/datasets/a%00/facets").status_code == 404
    assert client.get("/api/datasets/birds/facets/a%00").status_code == 404
    assert client.get("/datasets/birds/?q=%00&typed=%ed%a0%80&has=%00.%00").status_code == 200

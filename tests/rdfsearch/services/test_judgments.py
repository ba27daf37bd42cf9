import io
import math
import re
from dataclasses import astuple, replace
from urllib.parse import urlencode

import numpy as np
import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.http import QueryDict
from django.test import Client

from kxsite.jobs.models import Job
from rdfsearch.engine.features.clues import Measure
from rdfsearch.engine.ranking.photo_prior import PhotoPrior
from rdfsearch.models import Judgment
from rdfsearch.services.builds import INDEX
from rdfsearch.services.confirmations import confirmations, judged_pairs
from rdfsearch.services.judgment_import import UnusableTablesError, take_tables
from rdfsearch.services.judgments import accept
from rdfsearch.views.replies import Reply
from rdfsearch.views.search_state import SearchState
from tests.rdfsearch.graphs import EX, add_file, clue, facet, new_dataset

REVIEW = "/admin/rdfsearch/judgment/"


@pytest.fixture
def dataset(run_jobs, monkeypatch):
    """Without the networks, which no judgment needs."""
    monkeypatch.setattr("rdfsearch.jobs.TRAIN.enqueue", lambda dataset: None)
    made = new_dataset()
    run_jobs()
    made.refresh_from_db()
    return made


def buttons(client, **search):
    """The address and fields of the first result's form."""
    form = BeautifulSoup(client.get("/datasets/birds/", search).text, "lxml").select_one(".verdict")
    return form["action"], {field["name"]: field["value"] for field in form.select("input")}


def click(client, verdict, query="motionless", **changed):
    address, fields = buttons(client, q="motionless")
    fields["search"] = "?" + urlencode({"q": query})
    return client.post(address, fields | {"verdict": verdict} | changed, headers={"HX-Request": "true"})


def stored():
    return sorted(Judgment.objects.values_list("query", "name", "is_right", "is_accepted"))


def take(dataset, *tables):
    files = [
        (f"{number}.csv", table if isinstance(table, bytes) else table.encode()) for number, table in enumerate(tables)
    ]
    return take_tables(dataset, INDEX.load(dataset), files)


def test_an_anonymous_click_needs_the_token_and_waits_for_review(dataset):
    visitor = Client(enforce_csrf_checks=True)
    assert click(visitor, "right", csrfmiddlewaretoken="").status_code == 403
    assert stored() == []
    assert "a curator will review it" in click(visitor, "right").text
    click(Client(), "right", query="  Motionless! ")
    assert stored() == [("motionless", "Grey heron", True, False)]
    assert (Judgment.objects.get().iri, Judgment.objects.get().clicks) == (EX + "heron", 2)
    assert not Job.objects.active()


def test_picked_features_are_part_of_the_query_and_the_buttons_work_without_scripts(client, dataset):
    address, fields = buttons(client, typed="grey, motionless")
    response = client.post(address, fields | {"verdict": "wrong"}, follow=True)
    assert "Marked wrong" in response.text
    assert stored() == [("Grey, motionless", "Grey heron", False, False)]


def test_a_visitor_has_one_vote_on_a_result_and_leaves_no_trail(client, dataset):
    for verdict in ("right", "right", "wrong", "wrong"):
        click(client, verdict)
    assert list(Judgment.objects.values_list("is_right", "clicks")) == [(False, 1)]
    click(Client(), "wrong")
    click(client, "right")
    click(client, "right", query="tall")
    assert sorted(Judgment.objects.values_list("query", "is_right", "clicks")) == [
        ("motionless", False, 1),
        ("motionless", True, 1),
        ("tall", True, 1),
    ]
    assert len({mark for judgment in Judgment.objects.all() for mark in judgment.marks}) == 3
    accept(dataset, list(Judgment.objects.filter(query="tall")))
    assert Judgment.objects.get(query="tall").marks == []


def test_replies_and_a_photo_are_confirmed_and_outlast_a_new_build(curator, dataset, run_jobs):
    def described(index):
        (heron,), mass = index.texts.called("Grey heron"), facet(index, "Mass")
        replies = (replace(clue(index, "Colour", "blue", True), asked=True), Measure(mass, 500, math.inf, asked=True))
        return heron, replies, PhotoPrior.of(0.1 * (np.arange(index.features.entity_count) == heron))

    _, replies, photo = described(index := INDEX.load(dataset))
    for state in (
        SearchState(index, replies=tuple(Reply(each.facet, (each,)) for each in replies)),
        SearchState(index, photo=photo.token(index)),
    ):
        address, fields = buttons(curator, **dict(QueryDict(state.query[1:]).lists()))
        curator.post(address, fields | {"verdict": "right"})
    assert BeautifulSoup(curator.get(REVIEW).text, "lxml").find("a", string="A photo")["href"].endswith(state.query)

    add_file(dataset, ':auk a :Bird ; rdfs:label "Auk" ; :colour "black" .', "more.ttl")  # everything is renumbered
    run_jobs()
    dataset.refresh_from_db()
    heron, replies, _ = described(index := INDEX.load(dataset))
    by_photo, by_replies = sorted(confirmations(dataset, index), key=lambda found: found.query)
    assert by_photo.entities == by_replies.entities == [heron]
    assert by_photo.description.photo_prior.log_odds.argmax() == heron
    assert {astuple(found) for found in by_replies.description.given} == {astuple(reply) for reply in replies}
    assert judged_pairs(dataset, index) == []


def test_bad_clicks_and_private_datasets_store_nothing(client, outsider, dataset):
    for changed in ({"query": "?!"}, {"search": "a" * 32_001}, {"search": "?show=5"}, {"query": "a\0b"}):
        assert click(client, "right", **changed).status_code == 400
    assert click(client, "maybe").status_code == 400
    address, fields = buttons(client, q="motionless")
    fields["verdict"] = "right"
    assert client.post("/datasets/birds/entities/123/verdict", fields).status_code == 404
    dataset.set_public(False)
    assert [anyone.post(address, fields).status_code for anyone in (client, outsider)] == [404, 404]
    assert stored() == []


def test_clicks_are_bounded_for_a_dataset_and_for_an_address(client, curator, dataset, monkeypatch):
    monkeypatch.setattr("rdfsearch.services.judgments.MAX_WAITING", 2)
    monkeypatch.setattr("rdfsearch.views.feedback.CLICK_RATE", "4/100000d")
    replies = [click(client, "right", query=query).text for query in ("one", "two", "three", "one", "two")]
    assert ["Not saved" in reply for reply in replies] == [False, False, True, False, True]
    assert dict(Judgment.objects.values_list("query", "clicks")) == {"one": 1, "two": 1}
    assert click(curator, "right", query="three").text == "Accepted as right."


def test_a_visitor_cannot_overturn_an_accepted_verdict_but_a_review_can(client, curator, dataset):
    click(curator, "right")
    click(client, "wrong")
    assert stored() == [("motionless", "Grey heron", False, False), ("motionless", "Grey heron", True, True)]
    wrong, right = Judgment.objects.order_by("is_right").values_list("pk", flat=True)
    both = curator.post(REVIEW, {"action": "accept", "_selected_action": [wrong, right]}, follow=True)
    assert "both right and wrong" in both.text
    assert len(stored()) == 2
    curator.post(REVIEW, {"action": "accept", "_selected_action": [wrong]})
    assert stored() == [("motionless", "Grey heron", False, True)]
    curator.post(f"{REVIEW}{wrong}/delete/", {"post": "yes"})
    assert stored() == []


def test_the_review_shows_a_query_as_text(client, curator, dataset):
    click(client, "right", query="<b>tall</b>")
    link = BeautifulSoup(curator.get("/datasets/birds/manage/models/").text, "lxml").find("a", string="1 to review")
    assert "&lt;b&gt;tall&lt;/b&gt;" in curator.get(link["href"]).text


@pytest.mark.parametrize(
    "tables",
    [
        [f"query,entity,verdict\ntall wader,{EX}heron,right\ntall wader,{EX}wren,wrong\n"],
        [f"Grade;Query;IRI\r\n2;tall wader;<{EX}heron>\r\n0,0;tall wader;<{EX}wren>\r\n".encode("utf-16")],
        ["query\tname\trelevant\ntall wader\tgrey heron\tYES\ntall wader\tWren\tFALSE\ntall wader\tWren\t-1\n"],
        ["query,item,grade\nq1,Grey heron,1\nq1,Wren,0\n", "id,text\nq1,tall wader\n"],
    ],
)
def test_tables_as_people_save_them_give_the_same_judgments_once(dataset, tables):
    for _ in range(2):
        upload = take(dataset, *tables)
        assert (upload.accepted, upload.notes) == (2, [])
    assert stored() == [("tall wader", "Grey heron", True, True), ("tall wader", "Wren", False, True)]


def test_unusable_rows_are_named_and_the_rest_taken(curator, dataset):
    rows = "query,entity,verdict\ntall,Wren,no\ntall,Roc,yes\ntall,Dodo,\n,Dodo,yes\nsmall,Wren,1\nSmall,Wren,0\n"
    response = curator.post(
        "/datasets/birds/manage/models/judgments", {"tables": SimpleUploadedFile("mine.csv", rows.encode())}
    )
    assert re.findall(r"line (\d)", response.text) == ["3", "4", "5", "6", "7"]
    assert stored() == [("tall", "Wren", False, True)]


def test_a_table_that_cannot_be_understood_stops_the_upload(dataset):
    good = "query,entity,verdict\ntall,Wren,no\n"
    for tables, cause in [
        ([good, "bird,mass\nWren,9\n"], "1.csv: it needs the headings"),
        ([good, ""], "1.csv: it is empty"),
        (["query,entity,verdict\nq1,Wren,no\n"], "look like ids"),
        ([good, "id,text\ntall,a\ntall,b\n"], "line 3: another query has the id"),
        (["id,text\nq1,tall\n"], "None of the files"),
    ]:
        with pytest.raises(UnusableTablesError, match=cause):
            take(dataset, *tables)
    assert stored() == []


def test_the_command_reports_what_it_took(dataset, tmp_path):
    path, output = tmp_path / "mine.csv", io.StringIO()
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_judgments", "birds", path)
    path.write_text("query,entity,verdict\ntall,Wren,no\ntall,Roc,yes\n")
    call_command("import_judgments", "birds", path, stdout=output)
    assert "skipped: mine.csv, line 3" in output.getvalue()
    assert stored() == [("tall", "Wren", False, True)]


def test_only_curators_upload_or_start_jobs(client, outsider, dataset):
    for address in ("/datasets/birds/manage/models/teach", "/datasets/birds/manage/models/judgments"):
        assert [anyone.post(address, {"action": "pretrain"}).status_code for anyone in (client, outsider)] == [302, 403]
    assert not Job.objects.active()

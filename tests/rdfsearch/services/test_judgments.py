import io
import re

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import Client

from kxsite.jobs.models import Job
from rdfsearch.models import Judgment
from rdfsearch.services.builds import INDEX
from rdfsearch.services.judgment_import import UnusableTablesError, take_tables
from tests.rdfsearch.graphs import EX, new_dataset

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


def click(client, verdict, **changed):
    address, fields = buttons(client, q="motionless")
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
    click(visitor, "right", query="  Motionless! ")
    assert stored() == [("motionless", "Grey heron", True, False)]
    assert (Judgment.objects.get().iri, Judgment.objects.get().clicks) == (EX + "heron", 2)
    assert not Job.objects.active()


def test_picked_features_are_part_of_the_query_and_the_buttons_work_without_scripts(client, dataset):
    address, fields = buttons(client, typed="grey, motionless")
    response = client.post(address, fields | {"verdict": "wrong"}, follow=True)
    assert "Marked wrong" in response.text
    assert stored() == [("Grey, motionless", "Grey heron", False, False)]


def test_bad_clicks_and_private_datasets_store_nothing(client, outsider, dataset):
    for changed in ({"query": "?!"}, {"query": "a" * 2001}, {"query": "a\0b"}):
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
    assert dict(Judgment.objects.values_list("query", "clicks")) == {"one": 2, "two": 1}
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

from django.test import Client

from rdfsearch.engine.graph.terms import address_key
from rdfsearch.models import Mistake
from tests.rdfsearch.graphs import EX

WREN = f"/datasets/birds/entities/{address_key(f'<{EX}wren>')}"
REPORT = f"{WREN}/report"


def test_a_report_waits_for_a_curator_and_changes_nothing(pages):
    visitor, revision = Client(), pages.dataset.revision
    entity = visitor.get(WREN).text
    assert REPORT in entity
    assert "/admin/" not in entity
    for _ in range(2):
        assert "Thank you" in visitor.post(REPORT, {"message": "<b>It is rufous</b>"}, follow=True).text
    assert pages.built() and pages.dataset.revision == revision

    queue = pages.open("mistake/")
    assert [row[:24] for row in queue.rows] == ["Wren <b>It is rufous</b>"]
    editor = queue.follow("Wren")
    assert "A visitor reports: <b>It is rufous</b>" in editor.soup.get_text()
    assert editor.press("Resolve").url == editor.url
    assert Mistake.objects.get().state == "resolved"


def test_reports_are_bounded_in_length_and_number(pages, monkeypatch):
    monkeypatch.setattr("rdfsearch.views.feedback.MAX_WAITING", 1)
    visitor = Client()
    assert "at most 2000 characters" in visitor.post(REPORT, {"message": "x" * 2001}).text
    visitor.post(REPORT, {"message": "first"})
    full = visitor.post(REPORT, {"message": "the second"}).text
    assert "too many reports" in full
    assert "the second</textarea>" in full
    pages.open("mistake/").press("Dismiss")
    visitor.post(REPORT, {"message": "third"})
    assert list(Mistake.objects.order_by("pk").values_list("message", "state")) == [
        ("first", "dismissed"),
        ("third", "waiting"),
    ]


def test_a_private_dataset_takes_no_reports(dataset, client):
    dataset.set_public(False)
    assert [client.get(REPORT).status_code, client.post(REPORT, {"message": "x"}).status_code] == [404, 404]

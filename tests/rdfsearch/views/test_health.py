from bs4 import BeautifulSoup
from django.urls import reverse

from rdfsearch.engine.evaluation.health.report import HealthReport
from rdfsearch.models import Dataset
from rdfsearch.services.builds import HEALTH, INDEX, live_models
from tests.rdfsearch.graphs import add_file

PAGE = "/datasets/birds/manage/health"


def section(reply, name):
    return BeautifulSoup(reply.text, "lxml").find(id=name)


def test_the_report_is_for_curators_and_is_made_once_a_build(dataset, curator, outsider, client, run_jobs, monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.evaluation.health.accuracy.DESCRIPTIONS", 10)
    assert reverse("datasets:health", args=["birds"]) == PAGE
    assert [each.get(PAGE).status_code for each in (outsider, client)] == [403, 302]
    curator.post(PAGE)
    run_jobs()
    reply = curator.get(PAGE)
    assert "Dodo" in section(reply, "featureless").text and "None:" in section(reply, "groups").text
    with monkeypatch.context() as patched:
        patched.delattr(HealthReport, "of")
        assert curator.get(PAGE).status_code == 200

    chicks = (f':c{at} a :Bird ; rdfs:label "<b>Chick</b> {at}" ; :colour "yellow" .' for at in range(9))
    add_file(dataset, "".join(chicks), "chicks.ttl")
    run_jobs()
    curator.post(PAGE)
    run_jobs()
    groups = section(curator.get(PAGE), "groups")
    assert "Recorded of all 9: Colour: Yellow." in groups.text and "Chick</b> 8" not in groups.text
    assert "Chick&lt;/b&gt; 0</h1>" in curator.get(groups.find("a", string="<b>Chick</b> 0")["href"]).text
    assert "Yellow" in curator.get(groups.find("a", {"aria-label": "Edit <b>Chick</b> 0"})["href"]).text.title()
    assert "Chick&lt;/b&gt; 8" in curator.get(PAGE + groups.find("a", string="See all 9")["href"]).text


def test_the_page_leaves_the_work_to_one_job_and_a_failed_one_waits_for_retry(dataset, curator, run_jobs, monkeypatch):
    monkeypatch.delattr(HealthReport, "of")
    assert all("KX is checking" in curator.post(PAGE, follow=True).text for _ in range(2))
    assert [(job.title, job.state) for job in run_jobs()] == [("Check the health of Birds", "failed")]
    assert "KX is checking" in curator.post(PAGE, follow=True).text and run_jobs() == []


def test_another_live_model_gets_its_own_report(dataset, curator, run_jobs, monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.evaluation.health.accuracy.DESCRIPTIONS", 10)
    curator.post(PAGE)
    run_jobs()
    assert section(curator.get(PAGE), "groups")
    live = live_models(dataset, INDEX.load(dataset))[""].name
    Dataset.objects.update(wanted_model="bpxnc" if live == "witness" else "witness")
    assert "no report on the latest data" in curator.get(PAGE).text and run_jobs() == []
    curator.post(PAGE)
    run_jobs()
    assert section(curator.get(PAGE), "groups") and len(list(HEALTH.folder(dataset).iterdir())) == 1

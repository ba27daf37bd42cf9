"""The model page, the jobs behind it, and the command."""

import pytest
from django.core.management import CommandError, call_command

from kxsite.jobs.models import Job
from kxsite.jobs.runner import run_queued
from rdfsearch.engine.evaluation.protocols import PROTOCOLS
from rdfsearch.models import Evaluation
from tests.rdfsearch.graphs import add_file, new_dataset
from tests.rdfsearch.warblers import WARBLERS

PAGE = "/datasets/birds/manage/models/"


@pytest.fixture
def warblers(run_jobs, monkeypatch):
    monkeypatch.setattr(PROTOCOLS["paper"], "models", ["rnnc"])
    monkeypatch.setattr(PROTOCOLS["paper"], "repeats", 2)
    monkeypatch.setattr(PROTOCOLS["user"], "models", ["witness"])
    monkeypatch.setattr("rdfsearch.engine.evaluation.user.DESCRIPTIONS", 5)
    dataset = new_dataset(WARBLERS)
    run_jobs()
    return dataset


def press(curator, **button):
    return curator.post(f"{PAGE}change", button, follow=True).text


def test_each_repeat_and_fold_is_a_job_and_the_page_shows_their_report(warblers, curator, run_jobs):
    press(curator, evaluate="paper")
    run_queued(Job.objects.claimable().get().pk, "test")
    press(curator, evaluate="paper")
    parent, *children = run_jobs()
    assert [child.arguments["trial"]["kind"] for child in children] == ["holdout"] * 2 + ["fold"] * 5
    page = curator.get(PAGE).text
    assert "Random network <small>RNNC</small>" in page
    assert "0.000 ± 0.000" in page
    assert "1. <strong>Song</strong>" in page
    for name in ("scree", "models"):
        assert "<svg" in curator.get(f"{PAGE}{Evaluation.objects.get().pk}/{name}.svg").text

    add_file(warblers, ':dodo a :Bird ; rdfs:label "Dodo" .', "more.ttl")
    run_jobs()
    assert "The data has changed since" in curator.get(PAGE).text


def test_trials_of_different_data_are_never_mixed(warblers, curator, run_jobs):
    press(curator, evaluate="paper")
    parent = Job.objects.claimable().get()
    run_queued(parent.pk, "test")
    add_file(warblers, ':dodo a :Bird ; rdfs:label "Dodo" .', "more.ttl")
    run_jobs()
    parent.refresh_from_db()
    assert "The data changed" in parent.error
    assert not Evaluation.objects.exists()


def test_a_model_is_made_live_and_there_is_a_way_back(warblers, curator, run_jobs):
    def answering():
        return curator.post("/api/datasets/birds/search", {}, content_type="application/json").json()["model"]

    before = answering()
    assert "Linear perceptron takes over once" in press(curator, model="perlc")
    run_jobs()
    assert answering() == "perlc"
    assert "Answering searches: Linear perceptron" in curator.get(PAGE).text
    assert "Go back to Linear perceptron" in press(curator, restore="")
    assert answering() == before
    assert "cannot be made live" in press(curator, model="oracle")


def test_only_curators_get_the_page_and_the_rows(warblers, curator, client, outsider):
    assert len(b"".join(curator.get(f"{PAGE}matrix.csv").streaming_content).splitlines()) == 1 + 4 * 9
    for visitor in (client, outsider):
        for path in ("", "matrix.csv", "1/scree.svg"):
            assert visitor.get(PAGE + path).status_code in (302, 403)
        visitor.post(f"{PAGE}change", {"evaluate": "user"})
    assert not Job.objects.active().exists()


def test_the_command_prints_its_tables_and_puts_them_on_the_page(warblers, curator, capsys):
    call_command("evaluate_models", "birds", "--processes=1")
    printed = capsys.readouterr().out
    assert "| WITNESS |" in printed
    assert "CPU time" in printed
    assert "When some answers are wrong" in curator.get(PAGE).text
    with pytest.raises(CommandError, match="no model called 'witness'"):
        call_command("evaluate_models", "birds", "--protocol=paper", "--models=witness")

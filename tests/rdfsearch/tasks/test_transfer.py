import io
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from kxsite.jobs.models import Job
from kxsite.jobs.runner import run_queued
from rdfsearch import jobs
from rdfsearch.engine.ranking.search import answer
from rdfsearch.engine.transfer.evaluation import trials
from rdfsearch.engine.transfer.finetuning import SecondStage
from rdfsearch.engine.transfer.rerank import reranked
from rdfsearch.models import Dataset, Judgment
from rdfsearch.services.builds import INDEX, RERANKER
from rdfsearch.services.confirmations import judged_pairs
from rdfsearch.services.judgments import accept, judgment_of, record_click, reject
from rdfsearch.tasks import transfer as tuning
from rdfsearch.tasks.transfer import fine_tune
from tests.kxsite.sites import ROOT
from tests.rdfsearch.graphs import EX, add_file, clue, new_dataset

TOPICS = (
    "anchor barley copper dagger ember falcon garlic harbour iceberg jungle kettle lantern marble nectar orchid "
    "pepper quartz ribbon saddle timber umbrella velvet walnut zebra"
).split()
JUDGED, UNJUDGED = TOPICS[:12], TOPICS[-1]
# A song has the topic in its name, which keywords favour. A survey only mentions it.
WORKS = "".join(
    f""":song{at} a :Work ; rdfs:label "{topic} blues" ; rdfs:comment "A slow song that a band recorded on tour." .
    :survey{at} a :Work ; rdfs:label "Report {at}" ; rdfs:comment "A careful survey of the {topic} and its uses." .
    """
    for at, topic in enumerate(TOPICS)
)
MODEL_PAGE = "/datasets/works/manage/models/"


@pytest.fixture
def works(run_jobs, monkeypatch):
    monkeypatch.setattr("rdfsearch.jobs.TRAIN.enqueue", lambda dataset: None)
    monkeypatch.setattr("rdfsearch.engine.transfer.finetuning.STEPS", 20)
    monkeypatch.setattr("rdfsearch.engine.transfer.sampling.MAX_DRAWS", 2)
    made = new_dataset(WORKS, "works")
    assert [job.kind for job in run_jobs()] == [jobs.BUILD.name]
    return Dataset.objects.get(pk=made.pk)


def judgments(dataset, right, wrong):
    return [
        judgment_of(dataset, topic, f"{EX}{kind}{at}", kind, kind == right)
        for at, topic in enumerate(JUDGED)
        for kind in (right, wrong)
    ]


def order(client, text=UNJUDGED, **more):
    reply = client.post("/api/datasets/works/search", {"text": text, **more}, content_type="application/json")
    return [result["label"] for result in reply.json()["results"]]


def output_of(*command):
    output = io.StringIO()
    call_command(*command, stdout=output)
    return output.getvalue()


def test_accepted_judgments_change_the_order_of_a_query_that_was_not_judged(works, client, curator, run_jobs):
    song_first = ["zebra blues", "Report 23"]
    for judgment in judgments(works, right="survey", wrong="song"):
        record_click(judgment, "me")
    assert "once 10 searches have an accepted" in output_of("fine_tune", "works")
    assert order(client) == song_first

    everything = list(Judgment.objects.values_list("pk", flat=True))
    curator.post("/admin/rdfsearch/judgment/", {"action": "accept", "_selected_action": everything})
    assert [(job.kind, job.state) for job in run_jobs()] == [(jobs.FINE_TUNE.name, "done")]
    assert order(client) == song_first[::-1]
    assert order(client, limit=1) == ["Report 23"]
    assert order(client, "zebra blues")[0] == "zebra blues"
    page = curator.get(MODEL_PAGE).text
    assert "Learning from judgments: in use" in page
    assert "0.631" in page  # 1 / log2(3): the one right answer came second

    # This entity sorts first, so that every other gets a new number.
    add_file(works, ':album a :Work ; rdfs:label "Greatest hits" .', "more.ttl")
    run_queued(Job.objects.claimable().get().pk, "test")
    assert order(client) == song_first
    run_jobs()
    assert order(client) == song_first[::-1]

    curator.post("/admin/rdfsearch/judgment/", {"action": "delete_selected", "_selected_action": everything, "post": 1})
    run_jobs()
    assert order(client) == song_first
    assert list(RERANKER.folder(Dataset.objects.get()).iterdir()) == []


def test_confirmed_words_lift_their_entity_in_the_next_search_until_they_are_rejected(
    works, client, monkeypatch, run_jobs
):
    monkeypatch.setattr(tuning, "_second_stage", lambda *_: None)  # the GRU has its own tests
    nicknames = {"wistful": 20, "jaunty": 21, "mournful": 22}
    said = [(f"{word} song x{at}", song) for word, song in nicknames.items() for at in range(12)]
    assert order(client, "a jaunty song")[0] != "velvet blues"
    accept(works, [judgment_of(works, text, f"{EX}song{song}", "", True) for text, song in said])
    run_jobs()
    assert [order(client, f"a {word} song")[0] for word in nicknames] == [
        "umbrella blues",
        "velvet blues",
        "walnut blues",
    ]
    reject(Judgment.objects.all())
    run_jobs()
    assert order(client, "a jaunty song")[0] != "velvet blues"


def test_a_borrowed_model_that_gains_nothing_is_shown_and_not_used(works, curator, run_jobs):
    lender = new_dataset(slug="birds")
    run_jobs()
    with pytest.raises(CommandError, match="Run pretrain on it first"):
        output_of("fine_tune", "works", "--source", "birds")
    output_of("pretrain", "birds")
    curator.post(MODEL_PAGE + "teach", {"action": "tune", "source": "birds"})
    accept(works, judgments(works, right="song", wrong="survey"))
    assert "The GRU: 1.000 without, 1.000 with; no clear gain" in output_of("fine_tune", "works")
    works.refresh_from_db()
    assert (works.transfer_source, works.pretrained, works.reranker) == (lender, "", "")
    assert "the model of Birds" in curator.get(MODEL_PAGE).text


def test_a_gru_for_an_earlier_build_is_never_published(works, run_jobs, monkeypatch):
    accept(works, judgments(works, right="survey", wrong="song"))
    tuned = fine_tune

    def overtaken(pretrained, index, judged, progress):
        reranker = tuned(pretrained, index, judged)
        Dataset.objects.update(build="9-later")
        return reranker

    monkeypatch.setattr(tuning, "fine_tune", overtaken)
    run_jobs()
    assert Dataset.objects.values_list("build", "reranker").get() == ("9-later", "")
    assert list(RERANKER.folder(works).iterdir()) == []


def test_the_published_test_reaches_the_terminal_and_the_model_page(works, curator, monkeypatch):
    quick = [trials.TransferTrial(kind, steps=2) for kind in ("transfer", "scratch")]
    monkeypatch.setattr(trials, "plan", lambda: quick)
    accept(works, judgments(works, right="survey", wrong="song"))
    Job.objects.cancel()
    assert "The judged task: 24 pairs, 12 of them hits, of 12 queries" in output_of("evaluate_transfer", "works")
    page = curator.get(MODEL_PAGE).text
    assert "24 pairs, 12 of them right" in page
    assert "Preprocessing alone" in page
    evaluation = works.evaluations.get()
    for name in ("folds", "words"):
        assert f"{MODEL_PAGE}{evaluation.pk}/{name}.svg" in page
        assert "<svg" in curator.get(f"{MODEL_PAGE}{evaluation.pk}/{name}.svg").text


def test_a_judgment_waits_while_its_entity_is_out_of_the_data(works):
    accept(works, [judgment_of(works, "zebra", EX + name, name, True) for name in ("gone", "song3")])
    index = INDEX.load(works)
    assert [index.entity_name(pair.entity) for pair in judged_pairs(works, index)] == ["dagger blues"]


@given(st.lists(st.floats(-50, 50), min_size=4, max_size=4), st.sampled_from(["Wren", "motionless"]))
def test_whatever_the_gru_says_names_stay_first_and_probabilities_in_order(birds, odds, text):
    first = answer(birds, [clue(birds, "Colour", "brown")], text, 6)
    gru = SimpleNamespace(log_odds=lambda index, query, entities: np.array(odds))
    second = reranked(birds, SecondStage(gru, 16.0, 4), text, first, 6)
    assert second.probabilities[second.entities].tolist() == sorted(first.probabilities.tolist(), reverse=True)
    assert second.entities[4:].tolist() == first.entities[4:].tolist()
    verdicts = [dict(zip(found.entities.tolist(), found.statuses.tolist(), strict=True)) for found in (first, second)]
    assert verdicts[0] == verdicts[1]
    assert text != "Wren" or birds.entity_name(second.entities[0]) == "Wren"


def test_the_site_and_its_job_handlers_load_without_torch():
    code = "import django, sys; django.setup(); import kxsite.urls, rdfsearch.tasks; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0

import shutil

import pytest
from django.core.management import call_command

from kxsite.collections.maintenance import catch_up
from kxsite.jobs.models import Job
from kxsite.jobs.runner import run_queued
from rdfsearch import jobs
from rdfsearch.engine.classifiers.trainer import DoesNotFitError
from rdfsearch.models import Dataset
from rdfsearch.services import datasets
from rdfsearch.services.builds import INDEX, MODEL_SET
from rdfsearch.tasks import train as training
from rdfsearch.tasks.train import default_model_set
from tests.equality import assert_same
from tests.rdfsearch.graphs import BIRDS, EX, add_file, new_dataset, turtle

AVOCET = ':avocet a :Bird ; rdfs:label "Avocet" ; :colour "black" ; :habitat :coast ; :eats :shrimps .'


def search(client, model="", colour="blue"):
    query = {"features": [{"predicate": EX + "colour", "value": colour}], "model": model}
    return client.post("/api/datasets/birds/search", query, content_type="application/json")


def answered(client, model="", colour="blue"):
    reply = search(client, model, colour).json()
    return reply["model"], reply["results"][0]["label"]


def run_next():
    run_queued(Job.objects.claimable().first().pk, worker="test")


def test_the_command_leaves_a_network_trained_and_nothing_queued(db, client, tmp_path):
    (tmp_path / "birds.ttl").write_bytes(turtle(BIRDS))
    call_command("import_rdf", "birds", tmp_path / "birds.ttl", "--public")
    assert answered(client, "neural") == ("bpxnc", "Kingfisher")
    assert not Job.objects.active().exists()


def test_a_chosen_model_is_trained_and_goes_live_with_a_way_back(dataset, client, run_jobs):
    datasets.choose_model(dataset, "witness")
    assert search(client, "perlc").status_code == 422
    for _ in range(2):
        datasets.choose_model(dataset, "perlc")
    run_jobs()
    assert answered(client) == ("perlc", "Kingfisher")
    assert len(list(MODEL_SET.folder(dataset).iterdir())) == 1
    datasets.restore_model(dataset)
    assert answered(client) == ("witness", "Kingfisher")


def test_a_model_that_cannot_be_trained_is_not_chosen(dataset):
    with pytest.raises(DoesNotFitError, match="no model called 'oracle'"):
        datasets.choose_model(dataset, "oracle")
    datasets.restore_model(dataset)
    assert Dataset.objects.get().wanted_model == ""


def test_a_new_index_is_served_without_the_old_network(dataset, client, run_jobs):
    datasets.choose_model(dataset, "bpxnc")
    run_jobs()
    assert answered(client) == ("bpxnc", "Kingfisher")
    add_file(dataset, AVOCET, name="avocet.ttl")
    run_next()
    assert answered(client, colour="black") == ("witness", "Avocet")
    assert search(client, "neural").status_code == 503
    run_jobs()
    assert answered(client, colour="black") == ("bpxnc", "Avocet")


def test_a_change_to_no_feature_keeps_the_network(dataset, run_jobs, monkeypatch):
    before = MODEL_SET.load(dataset)
    monkeypatch.setattr("rdfsearch.jobs.TRAIN.enqueue", lambda dataset: None)
    add_file(dataset, ':wren skos:altLabel "Jenny" .', name="names.ttl")
    run_jobs()
    dataset.refresh_from_db()
    assert len(INDEX.load(dataset).texts.called("Jenny")) == 1
    assert before.networks
    assert_same(MODEL_SET.load(dataset), before)


def test_a_network_is_not_published_over_a_index_built_meanwhile(client, run_jobs, monkeypatch):
    dataset, train = new_dataset(), default_model_set

    def overtaken(*arguments):
        model_set = train(*arguments)
        add_file(dataset, AVOCET, name="avocet.ttl")
        run_next()
        return model_set

    run_next()
    with monkeypatch.context() as patch:
        patch.setattr(training, "default_model_set", overtaken)
        run_next()
    assert (Dataset.objects.get().entity_count, Dataset.objects.get().model_set) == (7, "")
    run_jobs()
    assert answered(client, "neural", "black") == ("bpxnc", "Avocet")


def test_training_gives_way_to_a_waiting_build(run_jobs):
    dataset = new_dataset()
    run_next()
    add_file(dataset, AVOCET, name="avocet.ttl")
    run_next()
    assert Dataset.objects.get().model_set == ""
    assert [job.kind for job in run_jobs()] == [jobs.BUILD.name, jobs.TRAIN.name]


def test_lost_networks_are_trained_again_at_the_start(dataset, client, run_jobs):
    shutil.rmtree(MODEL_SET.folder(dataset))
    assert answered(client) == ("witness", "Kingfisher")
    catch_up()
    run_jobs()
    assert answered(client, "neural") == ("bpxnc", "Kingfisher")


def test_a_dataset_too_large_for_a_network_says_why(client, run_jobs, monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.classifiers.selection.MAX_ENTITIES", 5)
    new_dataset()
    run_jobs()
    refused = search(client, "neural")
    assert refused.status_code == 422 and "each of the 6 entities" in refused.json()["detail"]
    assert answered(client) == ("witness", "Kingfisher")

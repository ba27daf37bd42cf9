"""The jobs that follow an upload or an edit, and what searches see between them."""

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from kxsite.collections import embeddings
from kxsite.collections.deletion import delete_collection
from kxsite.collections.maintenance import catch_up
from kxsite.engine import encoders
from kxsite.engine.encoders.cache import OtherRevision
from kxsite.jobs.models import Job
from kxsite.jobs.runner import run_queued
from mediaretrieval import jobs
from mediaretrieval.models import Library, TagSuggestion
from mediaretrieval.services import deletion, libraries, maintenance, revisions
from mediaretrieval.services.edits import clusters, items
from mediaretrieval.tasks.cluster import clustering
from tests.mediaretrieval.albums import FARM, described, found, png, send
from tests.mediaretrieval.websites import PURR, send_pages

DOGS, TRACTORS = ["beagle.png", "collie.png", "puppy.png"], ["old-tractor.png", "tractor.png"]


def run_only(kind):
    run_queued(Job.objects.get(kind=kind, state="queued").pk, "test")


def members(library):
    return sorted(sorted(item.name for item in cluster.items.all()) for cluster in library.clusters.all())


def cluster_of(library, name):
    return library.items.get(name=name).cluster


class Projection:
    """Stands in for a pretrained model, which tests cannot download: equal inputs get equal vectors."""

    def __init__(self, model):
        self.name, self.dimensions, self.seen = model.name, model.dimensions, []

    def texts(self, texts):
        return self._vectors([text.encode() for text in texts])

    def images(self, images):
        return self._vectors([image.tobytes() for image in images])

    def _vectors(self, inputs):
        self.seen += inputs
        rows = np.array([np.random.default_rng(list(data)).normal(size=self.dimensions) for data in inputs], np.float32)
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@pytest.fixture
def models(settings, monkeypatch):
    settings.PRETRAINED = True
    sentences, pictures = Projection(encoders.SentenceEncoder), Projection(encoders.PictureEncoder)
    monkeypatch.setattr(encoders, "sentences", lambda in_job=False: sentences)
    monkeypatch.setattr(encoders, "pictures", lambda in_job=False: pictures)
    return sentences, pictures


def by_photo(client, photo, **fields):
    return client.post("/api/libraries/farm/images/search", {"photo": SimpleUploadedFile("q.png", photo), **fields})


def test_words_work_before_the_vectors_and_photos_after(client, run_jobs, models, data_dir):
    send(described(FARM))
    run_only(jobs.IMPORT.name)
    assert client.get("/api/libraries/farm/images/search?q=dog").status_code == 503
    run_only(jobs.INDEX.name)
    assert sorted(found(client, "tractor")) == TRACTORS
    assert "still looking" in client.get("/libraries/farm/").text
    assert by_photo(client, png("puppy.png")).status_code == 503
    run_jobs()
    files = set(data_dir.rglob("*"))
    reply = by_photo(client, png("puppy.png")).json()
    assert (reply["results"][0]["name"], reply["missing"]) == ("puppy.png", "")
    by_photo(client, png("a stranger"))
    assert set(data_dir.rglob("*")) == files


def test_an_edit_encodes_one_text_and_no_picture(models, farm, curator, run_jobs):
    for model in models:
        model.seen.clear()
    items.edit_item(farm.items.get(name="beagle.png"), curator.user, {"description": "A dog yawns"})
    before = Job.objects.latest("pk").pk
    run_jobs()
    assert [model.seen for model in models] == [[b"A dog yawns dog, pet"], []]
    assert Job.objects.filter(pk__gt=before, kind=jobs.CLUSTER.name).count() == 1
    farm.refresh_from_db()
    assert farm.awaiting_vectors == 0 and revisions.changed_since(farm, farm.revision - 2) is not None


def test_without_a_model_the_rest_works_and_only_curators_see_the_cause(
    client, curator, run_jobs, settings, monkeypatch
):
    def offline(in_job=False):
        raise encoders.EncoderUnavailable("the hub is out of reach")

    settings.PRETRAINED = True
    monkeypatch.setattr(encoders, "sentences", offline)
    monkeypatch.setattr(encoders, "pictures", offline)
    library = send(described(FARM)).library
    assert {job.state for job in run_jobs()} == {"done"}
    assert members(library) == [DOGS, TRACTORS]
    assert by_photo(client, png(1), description="a bone").json()["results"][0]["name"] == "puppy.png"
    page = client.get("/libraries/farm/").text
    assert "is not available" in page and "hub" not in page
    assert "the hub is out of reach" in curator.get("/libraries/farm/manage/").text


def test_words_are_still_found_if_a_model_fails_to_load_for_a_search(models, farm, client, monkeypatch):
    def full(texts):
        raise encoders.EncoderUnavailable("the cache folder is full")

    monkeypatch.setattr(models[0], "texts", full)
    monkeypatch.setattr(encoders, "downloaded", lambda: encoders.TextEncoders(models[0]))
    assert sorted(found(client, "tractor")) == TRACTORS


def test_what_was_imported_without_models_gets_its_vectors_at_the_next_start(farm, request, run_jobs, client):
    request.getfixturevalue("models")
    catch_up()
    run_jobs()
    assert by_photo(client, png("tractor.png")).json()["results"][0]["name"] == "tractor.png"


@pytest.mark.parametrize("same_weights", [True, False])
def test_vectors_of_another_revision_are_kept_only_if_they_are_the_same(
    models, farm, run_jobs, client, monkeypatch, same_weights
):
    monkeypatch.setattr(embeddings, "SAMPLE_SIZE", 2)
    cache, digests = embeddings.vector_cache(farm), list(farm.items.values_list("digest", flat=True))
    right, unpinned = cache.get(models[1], digests), OtherRevision(models[1].name.partition("@")[0], 768)
    cache.put(unpinned, digests, right if same_weights else -right)
    Library.objects.update(build_format=0)
    models[1].seen.clear()
    catch_up()
    run_jobs()
    assert len(models[1].seen) == 2 + (0 if same_weights else len(FARM))
    assert np.array_equal(cache.get(models[1], digests), right) and cache.other_revisions(models[1]) == []
    assert by_photo(client, png("tractor.png")).json()["results"][0]["name"] == "tractor.png"


def test_pages_get_their_passages_vectors_and_need_no_model_for_pictures(run_jobs, client, models):
    library = send_pages({"purr.html": PURR}).library
    assert {job.state for job in run_jobs()} == {"done"}
    library.refresh_from_db()
    assert (library.awaiting_vectors, library.unseen_images, models[1].seen) == (0, 0, [])
    assert any(b"cheetahs" in text for text in models[0].seen)
    assert not any(b"Advertise" in text for text in models[0].seen)


def test_a_build_of_an_old_format_is_made_again(farm, run_jobs, client):
    Library.objects.update(build_format=0)
    catch_up()
    run_jobs()
    assert sorted(found(client, "tractor")) == TRACTORS
    assert len(list((farm.folder / "builds").iterdir())) == 1


def test_a_new_upload_joins_a_cluster_and_moves_nothing_else(farm, run_jobs):
    dogs = cluster_of(farm, "collie.png")
    farm.items.filter(name="beagle.png").update(cluster=cluster_of(farm, "tractor.png"))  # a full run would undo this
    send(described({"pug.png": ("A small dog", "dog;pet")}))
    run_jobs()
    assert cluster_of(farm, "pug.png") == dogs
    assert members(farm) == [["beagle.png", *TRACTORS], ["collie.png", "pug.png", "puppy.png"]]


def test_names_and_moves_survive_reclustering(farm, curator, run_jobs):
    tractors = cluster_of(farm, "tractor.png")
    clusters.rename_cluster(tractors, curator.user, "Workers")
    clusters.move_items(curator.user, farm.items.filter(name="collie.png"), tractors)
    libraries.recluster(farm)
    run_jobs()
    assert members(farm) == [["beagle.png", "puppy.png"], ["collie.png", *TRACTORS]]
    assert (cluster_of(farm, "collie.png").pk, cluster_of(farm, "collie.png").name) == (tractors.pk, "Workers")


def test_a_merge_survives_reclustering_and_the_old_address_leads_on(farm, curator, run_jobs):
    dogs, tractors = cluster_of(farm, "collie.png"), cluster_of(farm, "tractor.png")
    clusters.merge_clusters(curator.user, farm.clusters.all(), dogs)
    libraries.recluster(farm)
    run_jobs()
    assert dogs.items.count() == 5
    assert curator.get(f"/libraries/farm/clusters/{tractors.pk}").url == f"/libraries/farm/clusters/{dogs.pk}"


def test_edits_made_while_clustering_runs_are_respected(farm, curator, monkeypatch):
    dogs, tractors = cluster_of(farm, "collie.png"), cluster_of(farm, "tractor.png")
    compute = clustering.cluster

    def edit_meanwhile(*arguments):
        clusters.move_items(curator.user, farm.items.filter(name="tractor.png"), dogs)
        deletion.delete_items(farm.items.filter(name="old-tractor.png"))
        return compute(*arguments)

    monkeypatch.setattr(clustering, "cluster", edit_meanwhile)
    libraries.recluster(farm)
    run_only(jobs.CLUSTER.name)
    assert cluster_of(farm, "tractor.png") == dogs
    assert not farm.clusters.filter(pk=tractors.pk).exclude(machine_name="").exists()


def test_a_suggestion_waits_unseen_and_goes_with_the_only_image_that_had_its_tag(
    farm, client, curator, run_jobs, django_capture_on_commit_callbacks
):
    send(described({"lamb.png": ("Spring", "sheep")}))
    run_jobs()
    assert ("collie.png", "sheep") in TagSuggestion.objects.values_list("item__name", "tag")
    assert client.get("/api/libraries/farm/images").json()["items"][0]["tags"] == ["dog", "pet"]
    with django_capture_on_commit_callbacks(execute=True):
        items.set_published(farm, curator.user, farm.items.filter(name="lamb.png"), False)
    assert not TagSuggestion.objects.filter(tag="sheep").exists()


def test_deleting_removes_the_files_and_an_emptied_library_still_answers(
    farm, client, run_jobs, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        deletion.delete_items(farm.items.all())
    assert [*(farm.folder / "originals").iterdir(), *(farm.folder / "renditions").iterdir()] == []
    assert found(client, "dog") == []
    assert {job.state for job in run_jobs()} == {"done"}
    assert (found(client, "dog"), members(farm)) == ([], [])
    with django_capture_on_commit_callbacks(execute=True):
        delete_collection(farm)
    assert not farm.folder.exists()


def test_the_demo_is_public_credited_and_searchable(client, run_jobs):
    maintenance.load_demo()
    run_jobs()
    library = Library.objects.get()
    assert [upload.outcome for upload in library.uploads.all()] == ["15 new", "12 new"]
    assert all(item.credit and item.licence in ("CC0", "Public domain") for item in library.items.filter(kind="image"))
    assert found(client, "feline", library.slug)[0] == "chelsea.png"
    together = client.get(library.get_absolute_url(), {"q": "espresso"}).context["results"]
    assert {"coffee.png", "pulling-espresso.html"} <= {result.item.name for result in together}

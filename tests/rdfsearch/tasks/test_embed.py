import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from skimage import data

from kxsite.engine import encoders
from kxsite.jobs.models import Job
from rdfsearch import jobs
from rdfsearch.models import Dataset
from rdfsearch.services.builds import EMBEDDINGS
from rdfsearch.services.embeddings import queue_text_embedding
from rdfsearch.services.maintenance import catch_up
from tests.rdfsearch.graphs import add_file, add_files, new_dataset


def labels(client, text):
    reply = client.post("/api/datasets/birds/search", {"text": text}, content_type="application/json")
    return [result["label"] for result in reply.json()["results"]]


def test_sentence_vectors_find_other_words_and_are_made_once(client, run_jobs, settings, real_encoders, monkeypatch):
    dataset = new_dataset()
    run_jobs()
    assert labels(client, "extinct flightless pigeon") == []
    settings.PRETRAINED = True
    queue_text_embedding(dataset)
    run_jobs()
    assert labels(client, "wading egret")[0] == "Grey heron"
    assert labels(client, "xqzjv wfkpt") == []

    encoded, texts = [], encoders.SentenceEncoder.texts
    monkeypatch.setattr(
        encoders.SentenceEncoder, "texts", lambda self, batch: texts(self, encoded.extend(batch) or batch)
    )
    assert labels(client, "brown wood mice")[0] == "Tawny owl"
    assert encoded == []  # every word is a feature
    add_file(dataset, ':robin a :Bird ; rdfs:label "Robin" ; :colour "red" .', name="robin.ttl")
    run_jobs()
    assert encoded == ["Robin. Red"]
    dipper = """<http://birds.test/dipper#species> a :Bird ; rdfs:label "Dipper" ; :colour "brown" .
        <http://birds.test/dipper#class> a :Bird ; rdfs:label "Dipper" ."""
    add_file(dataset, dipper, name="dipper.ttl")
    run_jobs()
    assert encoded[1:] == ["Dipper. Brown"]  # and not its stub


def test_without_the_model_words_still_match_and_the_page_says_so(client, run_jobs, settings, monkeypatch):
    def unavailable(in_job=False):
        raise encoders.EncoderUnavailable("The model could not be downloaded")

    settings.PRETRAINED = True
    monkeypatch.setattr(encoders, "sentences", unavailable)
    new_dataset()
    assert [job.kind for job in run_jobs() if job.state == Job.State.FAILED] == [jobs.EMBED_TEXTS.name]
    assert labels(client, "shallows") == ["Grey heron"]
    assert "matched as they are written" in client.get("/datasets/birds/?q=shallows").text


def test_a_photo_is_compared_with_the_pictures_of_unknown_things_even_just_after_a_change(
    client, run_jobs, settings, real_encoders, monkeypatch
):
    def photo(pixels):
        Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    settings.PRETRAINED = True
    dataset = Dataset.objects.create(slug="finds", title="Finds", is_public=True)
    table = "Name,Box\nZorvek,1\nQuillim,2\n"
    add_files(dataset, {"finds.csv": table, "zorvek.png": photo(data.coffee()), "quillim.png": photo(data.rocket())})
    assert [job.error for job in run_jobs() if job.error] == []
    other_view = SimpleUploadedFile("photo.png", photo(data.coffee()[40:340, 450:100:-1]))
    first = client.post("/api/datasets/finds/identify", {"photo": other_view}).json()["results"][0]
    assert first["label"] == "Zorvek" and first["probability"] > 0.8

    add_files(dataset, {"more.csv": "Name,Shelf\nAbrit,3\n"})  # which comes first, so the others get new numbers
    monkeypatch.setattr("rdfsearch.engine.ranking.text_score.MAX_NEW_SHARE", 0.5)
    with monkeypatch.context() as waiting:
        waiting.setattr("rdfsearch.tasks.build.queue_text_embedding", lambda dataset: None)
        run_jobs()
    other_view.seek(0)
    first = client.post("/api/datasets/finds/identify", {"photo": other_view}).json()["results"][0]
    assert first["label"] == "Zorvek"

    dataset.refresh_from_db()
    assert not EMBEDDINGS.load(dataset).texts[0].any()
    catch_up(dataset)
    run_jobs()
    dataset.refresh_from_db()
    fresh = EMBEDDINGS.load(dataset)
    assert fresh.is_complete and fresh.texts[0].any() and fresh.labels[0].any()

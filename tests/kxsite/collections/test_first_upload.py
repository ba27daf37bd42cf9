"""The forms that start a collection: sent twice, and sent with nothing that can be loaded."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from kxsite.collections.deletion import delete_collection
from kxsite.engine.formats import originals
from kxsite.jobs.models import Job
from mediaretrieval.models import Library
from rdfsearch.models import Dataset
from tests.mediaretrieval.albums import png
from tests.rdfsearch.graphs import BIRDS, turtle

PAGE = b"<html><title>Cats</title><body><p>" + b"Cats purr when they are content, and also when hurt. " * 9
FORMS = {
    "datasets:upload": (Dataset, "birds.ttl", turtle(BIRDS)),
    "libraries:upload": (Library, "owl.png", png(1)),
    "libraries:upload_pages": (Library, "cats.html", PAGE),
}


class Form:
    """One showing of an upload form."""

    def __init__(self, curator, route):
        self.curator, self.url = curator, reverse(route)
        self.model, self.name, self.content = FORMS[route]
        self.token = token_in(curator.get(self.url).text)

    def send(self, content=None, to=None):
        file = SimpleUploadedFile(self.name, self.content if content is None else content)
        return self.curator.post(to or self.url, {"csrfmiddlewaretoken": self.token, "title": "New", "upload": file})


def token_in(page):
    return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]


@pytest.fixture(params=FORMS)
def form(request, curator):
    return Form(curator, request.param)


def test_a_form_that_is_sent_twice_makes_one_collection_and_one_job(form):
    assert form.send().url == form.send().url == form.model.objects.get().manage_url
    assert Job.objects.count() == 1


def test_other_files_or_a_new_showing_of_the_form_make_another_collection(form):
    first, other_files = form.send(), form.send(form.content[:-1] + b"?")
    form.token = token_in(form.curator.get(form.url).text)
    assert len({first.url, other_files.url, form.send().url}) == form.model.objects.count() == 3


def test_a_form_can_be_sent_again_after_its_collection_was_deleted(form):
    form.send()
    delete_collection(form.model.objects.get())
    assert form.send().url == form.model.objects.get().manage_url


def test_files_that_cannot_be_stored_leave_no_collection(form, monkeypatch):
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):
        broken.setattr(originals, "store", lambda *_, **__: 1 / 0)
        form.send()
    assert not form.model.objects.exists()
    assert form.send().url == form.model.objects.get().manage_url


def test_an_upload_that_loads_nothing_leaves_only_its_cause(
    form, run_jobs, client, data_dir, django_capture_on_commit_callbacks
):
    url = form.send(b"").url
    with django_capture_on_commit_callbacks(execute=True):
        (job,) = run_jobs()
    assert (job.state, job.error.splitlines()[0]) == ("failed", "Nothing was loaded.")
    assert form.send(b"").url == url
    assert (form.model.objects.count(), list((data_dir / form.model.plural).iterdir())) == (0, [])
    page = form.curator.get(url).text
    assert f"skipped: {form.name}: " in page and f'href="{form.url}">Upload again' in page
    assert form.name not in client.get(url, follow=True).text


@pytest.mark.parametrize("route", ["datasets:upload", "libraries:upload"])
@pytest.mark.parametrize("meanwhile", ["more files", "description", "citation", "is_public"])
def test_a_collection_that_the_curator_has_worked_on_stays(curator, run_jobs, route, meanwhile):
    form = Form(curator, route)
    url = form.send(b"").url
    if meanwhile == "more files":
        form.send(b"\0", to=url)
    else:
        form.model.objects.update(**{meanwhile: True if meanwhile == "is_public" else "Mine"})
    assert {job.state for job in run_jobs()} == {"failed"}
    assert curator.get(url).status_code == 200

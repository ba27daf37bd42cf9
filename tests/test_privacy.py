"""Every URL, by every kind of user, against private content."""

import random
import re

from django.db import transaction
from django.test import Client

from kxsite.collections.deletion import delete_collection
from kxsite.jobs.models import Job
from tests.crawling import plant, routes, stored_rows
from tests.rdfsearch.conftest import quick_training  # noqa: F401

# Enough for any view to act on, and the start of the private word for whatever completes or corrects.
ASKED = {"q": "classifie", "typed": "classifie", "name": "classifie", "term": "classifie"}
FORM = ASKED | {"action": "delete", "post": "yes", "message": "Wrong", "query": "bird", "verdict": "right"}
_CSRF = re.compile(rb"\b[A-Za-z0-9]{64}\b")


def call(client, method, url, form):
    random.seed(0)
    if method == "GET":
        response = client.get(url, form and ASKED)
    elif method == "POST" and not re.fullmatch("/api/datasets/.*/search", url):
        response = client.post(url, form)
    else:
        response = client.generic(
            method, url, '{"text": "classifie"}' if method == "POST" else "{}", "application/json"
        )
    if url.endswith(("/sign-out/", "/logout/")) and hasattr(client, "user"):
        client.force_login(client.user)
    client.cookies.pop("messages", None)
    return response.status_code, response.get("Location"), _CSRF.sub(b"", response.getvalue())


def methods(url):
    return ["GET", "POST", *(["PUT", "PATCH", "DELETE"] if url.startswith("/api/") else [])]


def test_private_content_changes_no_answer_to_outsiders_and_they_change_nothing(curator, outsider, run_jobs, settings):
    settings.RATE_LIMIT = None
    plant("open", "Ordinary", curator.user, run_jobs, is_public=True)
    private = plant("closed", "Classified", curator.user, run_jobs, is_public=False)
    own = [url for route in routes() for url in private.urls(route)]
    # A private row must not be reached through a public collection's address either.
    urls = list(dict.fromkeys(own + [url for route in routes() for url in private.urls(route, slug="open")]))

    def answers(**clients):
        calls = [(who, method, url) for who in clients for url in urls for method in methods(url)]
        return {(who, method, url): call(clients[who], method, url, FORM) for who, method, url in calls}

    before = stored_rows()
    with_private = answers(visitor=Client(), outsider=outsider)
    assert [asked for asked, (status, _, body) in with_private.items() if status >= 500 or b"lassified" in body] == []
    shown = {url: call(curator, "GET", url, {}) for url in own}
    assert stored_rows() == before

    # The curator's answers show that the addresses are real ones, with something to hide.
    assert [url for url, (status, _, _) in shown.items() if status == 404 or status >= 500] == ["/admin/nothing"]
    assert sum(b"Classified" in body for _, _, body in shown.values()) > 50
    for url in own:
        with transaction.atomic():
            assert call(curator, "POST", url, {})[0] < 500 or url.endswith("/identify"), url
            transaction.set_rollback(True)

    delete_collection(private.dataset)
    delete_collection(private.library)
    Job.objects.all().delete()
    assert [asked for asked, answer in answers(visitor=Client()).items() if answer != with_private[asked]] == []

"""Every URL, by every kind of user, against private content."""

import random
import re

from django.db import connection, transaction
from django.test import Client

from kxsite.collections.deletion import delete_collection
from kxsite.jobs.models import Job
from kxsite.tokens.models import Token
from tests.crawling import plant, routes, stored_rows

# Enough for any view to act on, and the start of the private word for whatever completes or corrects.
ASKED = {"q": "classifie", "typed": "classifie", "name": "classifie", "term": "classifie"}
FORM = ASKED | {"action": "delete", "post": "yes", "message": "Wrong", "query": "bird", "verdict": "right"}
# What an editor is refused even in their own collection. A new route that belongs here has to be added on purpose.
CURATORS_ONLY = re.compile(
    r"/import/|/\w+/~(upload|pages|start)/|.*/manage/editors|/admin/(auth|jobs|kxsite|r)/.*|/admin/nothing"
    r"|/admin/\w+/(dataset|library)/\d+/delete/|/admin/tokens/token/\d+/.*"
)
_CSRF = re.compile(rb"\b[A-Za-z0-9]{64}\b")


def call(client, method, url, form):
    random.seed(0)
    if method == "GET":
        response = client.get(url, form and ASKED)
    elif method == "POST" and not re.fullmatch("/api/datasets/.*/(search|browse.*)", url):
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


def tried(client, method, url, form):
    """The answer, and whether the call wrote to the database, which is then put back."""
    verbs = set()

    def note(execute, sql, *rest):
        if not re.search("django_session|tokens_token|auth_user", sql.partition(" WHERE ")[0]):
            verbs.add(sql.split()[0])
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(note):
        answer = call(client, method, url, form)
        transaction.set_rollback(True)
    if url.endswith(("/sign-out/", "/logout/")):
        client.force_login(client.user)
    return *answer, bool(verbs & {"INSERT", "UPDATE", "DELETE"})


def script_of(client):
    return Client(headers={"Authorization": f"Bearer {Token(name='script', owner=client.user).issue()}"})


def test_each_kind_of_user_reaches_only_what_is_theirs(curator, outsider, editor_of, run_jobs, settings):
    settings.RATE_LIMIT = None
    public = plant("open", "Ordinary", curator.user, run_jobs, is_public=True)
    private = plant("closed", "Classified", curator.user, run_jobs, is_public=False)
    own = [url for route in routes() for url in private.urls(route)]
    # A private row must not be reached through a public collection's address either.
    urls = list(dict.fromkeys(own + [url for route in routes() for url in private.urls(route, slug="open")]))

    def answers(**clients):
        calls = [(who, method, url) for who in clients for url in urls for method in methods(url)]
        return {(who, method, url): call(clients[who], method, url, FORM) for who, method, url in calls}

    editor, neighbour = editor_of(private.dataset, private.library), editor_of(public.dataset, public.library)
    editors_script, neighbours_script = script_of(editor), script_of(neighbour)

    before = stored_rows()
    with_private = answers(visitor=Client(), outsider=outsider)
    assert [asked for asked, (status, _, body) in with_private.items() if status >= 500 or b"lassified" in body] == []
    shown = {url: call(curator, "GET", url, {}) for url in own}
    assert stored_rows() == before

    # The curator's answers show that the addresses are real ones, with something to hide.
    assert [url for url, (status, _, _) in shown.items() if status == 404 or status >= 500] == [
        *("/sitemap-datasets-closed.xml", "/sitemap-libraries-closed.xml", "/admin/nothing")
    ]
    assert sum(b"Classified" in body for _, _, body in shown.values()) > 50
    for url in own:
        assert tried(curator, "POST", url, {})[0] < 500 or url.endswith("/identify"), url

    # In a frame, even a curator is a visitor.
    for url in filter(re.compile("/(datasets|libraries)/closed/").match, own):
        assert call(curator, "GET", f"/embed{url}", {})[0] in (404, 405), url

    # Its editor gets what a curator gets, with a browser or a token.
    refused = {url for url in own if tried(editor, "GET", url, {})[0] != shown[url][0]}
    assert [url for url in refused if not CURATORS_ONLY.fullmatch(url)] == []
    assert [url for url in own if CURATORS_ONLY.fullmatch(url) and tried(editor, "GET", url, {})[0] == 200] == []
    for url in filter(re.compile("/api/.*(closed|jobs)").match, own):
        for method in ("GET", "POST", "PATCH"):
            assert tried(editors_script, method, url, {})[0] == tried(curator, method, url, {})[0], (method, url)

    # The editor of another collection learns and changes nothing, not even through that collection's address.
    others = [url for url in urls if url in own or re.search("/open/.*/[0-9]+", url)]
    read = {url: tried(neighbour, "GET", url, {}) for url in others}
    sent = {
        (method, url): tried(neighbours_script if url.startswith("/api/") else neighbour, method, url, FORM)
        for url in others
        for method in methods(url)
        if method != "GET" or re.search("^/api/|/~", url)
    }
    assert [
        asked for asked, (status, _, body, _) in (read | sent).items() if status >= 500 or b"lassified" in body
    ] == []
    assert [asked for asked, (*_, wrote) in sent.items() if wrote] == [("POST", "/admin/tokens/token/add/")]

    delete_collection(private.dataset)
    delete_collection(private.library)
    Job.objects.filter(subject__in=[private.dataset.job_subject, private.library.job_subject]).delete()
    assert [
        url for url in own if re.search("closed|[0-9]", url) and tried(neighbour, "GET", url, {})[:2] != read[url][:2]
    ] == []
    assert [asked for asked, answer in answers(visitor=Client()).items() if answer != with_private[asked]] == []

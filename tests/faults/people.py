"""A curator and a visitor who use a running site through its pages and its API, and the data that they use."""

import threading
from collections import Counter, defaultdict
from contextlib import contextmanager

import httpx
import lxml.html

from tests.mediaretrieval.albums import png
from tests.rdfsearch.graphs import turtle

BATCH = 12
FORMS = {
    "birds": ("/datasets/~upload/", "/datasets/birds/manage/"),
    "photos": ("/libraries/~upload/", "/libraries/photos/manage/"),
    "pages": ("/libraries/~pages/", "/libraries/pages/manage/pages"),
}
THINGS = ["harbour", "meadow", "castle", "bridge"]


def names(batch):
    return [f"n{batch}x{number}" for number in range(BATCH)]


def files(slug, batch):
    """An upload of BATCH things. One search finds all of a collection's."""
    named = [(name, THINGS[number % 4], number) for number, name in enumerate(names(batch))]
    if slug == "birds":
        line = ':{0} a :Bird ; rdfs:label "{0}" ; :habitat :{1} ; :colour "c{2}" ; :flock "f{3}" .'
        return {f"{batch}.ttl": turtle("\n".join(line.format(*each, batch) for each in named))}
    if slug == "photos":
        sheet = "file,description,tags\n" + "".join(f"{n}.png,A lantern by a {t},{t}\n" for n, t, _ in named)
        return {f"{name}.png": png(name, (160, 120)) for name, *_ in named} | {"sheet.csv": sheet.encode()}
    prose = "The keeper of {0} lights a lantern beside the {1} every evening, and puts it out again at dawn. " * 6
    page = f"<!doctype html><title>{{0}}</title><article><h1>A lantern</h1><p>{prose}</p></article>"
    return {f"{name}.html": page.format(name, thing).encode() for name, thing, _ in named}


def search(client, url, slug):
    """The names of all that the collection's live build holds."""
    if slug == "birds":
        query = {"features": [{"predicate": "http://example.org/colour", "value": "c1"}], "limit": 1000}
        reply = client.post(f"{url}/api/datasets/birds/search", json=query)
    else:
        path = "photos/images" if slug == "photos" else "pages/pages"
        reply = client.get(f"{url}/api/libraries/{path}/search", params={"q": "lantern", "limit": 600})
    results = reply.raise_for_status().json()["results"]
    if slug == "birds":  # the features must be those of the same build as the names
        assert all(bool(each["matching"]) == each["label"].endswith("x1") for each in results)
    return [each.get("label") or each["name"].partition(".")[0] for each in results]


class Curator:
    def __init__(self, site, password):
        self.site, self.client = site, httpx.Client(trust_env=False, timeout=120)
        assert self.post("/sign-in/", {"username": site.username, "password": password}).status_code == 302

    def get(self, path):
        return self.client.get(self.site.url + path)

    def post(self, path, data=None, files=None):
        if "csrftoken" not in self.client.cookies:
            self.get(path)
        headers = {"X-CSRFToken": self.client.cookies["csrftoken"]}
        return self.client.post(self.site.url + path, data=data, files=files, headers=headers)

    def upload(self, slug, batch):
        parts = [("upload", each) for each in files(slug, batch).items()]
        return self.post(FORMS[slug][batch > 0], {"title": slug.title()}, parts)

    def fields(self, path):
        """What the forms of a page would send as they stand."""
        forms = lxml.html.fromstring(self.get(path).raise_for_status().text).forms
        return {name: value for form in forms for name, value in form.form_values()}


class Visitor(threading.Thread):
    """Searches every collection through every web process until told to stop, and checks each reply."""

    def __init__(self, sites):
        super().__init__(daemon=True)
        self.sites, self.replies, self.faults = sites, Counter(), []
        self._known, self._outages, self._is_down, self.done = defaultdict(set), 0, False, threading.Event()

    @contextmanager
    def excusing(self):
        """While a web process is killed, no answer is not a fault. A wrong answer still is."""
        self._is_down, self._outages = True, self._outages + 1
        yield
        self._is_down, self._outages = False, self._outages + 1

    def run(self):
        with httpx.Client(trust_env=False, timeout=120) as client:
            while True:
                for site, slug in ((site, slug) for site in self.sites for slug in FORMS):
                    if self.done.wait(0.25):
                        return
                    self._ask(client, site, slug)

    def _ask(self, client, site, slug):
        outages = self._outages
        try:
            self._check(slug, search(client, site.url, slug))
            self.replies[slug] += 1
        except Exception as error:
            if not (isinstance(error, httpx.TransportError) and (self._is_down or outages != self._outages)):
                self.faults.append(f"{slug}: {error!r}")

    def _check(self, slug, found):
        assert len(found) == len(set(found)), "something is there twice"
        assert set(found) >= self._known[slug], "something has gone"
        batches = Counter(name.partition("x")[0] for name in found)
        # Pages are saved one by one, so a whole build may hold a part of an upload.
        assert found and (slug == "pages" or set(batches.values()) == {BATCH}), f"half a build: {batches}"
        self._known[slug] = set(found)

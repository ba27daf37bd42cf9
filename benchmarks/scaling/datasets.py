"""Everything that visitors, programs and curators do with a dataset."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from scaling.product import REPEATS, SLUG, Client, Server, Site, Timings, wait_until, with_pauses

PAGE, API, ADMIN = f"/datasets/{SLUG}/", f"/api/datasets/{SLUG}", "/admin/rdfsearch/dataset/1/"
CLIENTS = 8
OXIGRAPH = (
    "import gzip, sys, pyoxigraph as ox; ox.Store().load(gzip.open(sys.argv[1]), ox.RdfFormat.N_TRIPLES, lenient=True)"
)


def measure(site: Site, source: Path, queries: list[str], photos: list[Path]) -> Timings:
    yield "command: import", site.command("import_rdf", SLUG, source, "--public")
    if source.name.endswith(".nt.gz"):
        yield "peer: Oxigraph, only loading it into memory", site.python("-c", OXIGRAPH, source)
        addition = site.data / "addition.nt"
        addition.write_text('<https://example.org/a> <http://www.w3.org/2000/01/rdf-schema#label> "One more" .\n')
        yield "command: import one more statement", site.command("import_rdf", SLUG, addition)
    yield "command: export", site.command("export_rdf", SLUG)
    yield "command: back up", site.command("backup", site.data.with_suffix(".zip"))
    with site.serving() as server:
        yield "command: serve, until it answers", server.start
        yield "page: the first search", server.pages([f"{PAGE}?q={quote(queries[0])}"])
        server.sign_in(site.new_password())
        server.wait_for_jobs(API)
        # Each interface has queries of its own, so that neither gains from what the other has worked out.
        half = len(queries) // 2
        yield from _call(server, queries[1:half])
        yield from _visit(server, queries[half:])
        if photos and server.curator.get(PAGE).text.count('type="file"'):
            yield "API: the first photo", server.each(lambda photo: _identify(server, photo), photos[:1])
            yield "API: identify a photo", server.each(lambda photo: _identify(server, photo), photos[1:])
        yield from _curate(server, is_table=source.suffix == ".csv")


def _call(server: Server, queries: list[str]) -> Timings:
    def search(asked: dict[str, Any]) -> Any:
        return server.visitor.post(f"{API}/search", json=asked).json()

    def reconcile(name: str) -> None:
        server.visitor.post(f"{API}/reconcile", data={"queries": json.dumps({"q": {"query": name}})})

    games = _replies(server)
    yield "API: search by words", server.each(search, [{"text": text} for text in queries])
    yield "API: search by features", server.each(search, [{"features": replies} for replies in games])
    yield "API: browse", server.each(lambda text: server.visitor.post(f"{API}/browse", json={"text": text}), queries)
    names = [result["label"] for text in queries for result in search({"text": text, "limit": 1})["results"]]
    yield "API: reconcile a name", server.each(reconcile, names)
    yield (
        f"API: {len(queries)} searches by {CLIENTS} clients at once",
        server.each(lambda _: _crowd(server, queries), [None]),
    )


def _visit(server: Server, queries: list[str]) -> Timings:
    typed, games = list(map(quote, queries)), _replies(server)
    yield "page: search by words", server.pages(f"{PAGE}?q={text}" for text in typed)
    stated = [[("not" if reply["absent"] else "has", reply["id"]) for reply in replies] for replies in games]
    yield "page: the key's next question", server.pages(f"{PAGE}?{urlencode(features)}" for features in stated)
    yield "page: suggestions", server.pages(f"{PAGE}suggestions?typed={quote(text[:4])}" for text in queries)
    yield "page: browse everything", server.pages(f"{PAGE}browse?page={page + 1}" for page in range(REPEATS))
    yield "page: browse by words, as a table", server.pages(f"{PAGE}browse?view=table&q={text}" for text in typed)
    keys = _entity_keys(server, queries)
    yield "page: an entity", server.pages(f"{PAGE}entities/{key}" for key in keys)
    threes = [urlencode([("e", key) for key in keys[at : at + 3]]) for at in range(0, len(keys) - 2, 3)]
    yield "page: side by side", server.pages(f"{PAGE}side-by-side?{three}" for three in threes)
    yield "page: the printed key", server.pages(f"{PAGE}printable-key?q={text}" for text in typed[:REPEATS])
    yield "page: home", server.pages(["/"] * REPEATS)
    yield "page: search the whole site", server.pages(f"/datasets/~matches?q={text}" for text in typed)
    yield "page: sitemap", server.pages([f"/sitemap-datasets-{SLUG}.xml"] * REPEATS)
    yield "download: a list as CSV", server.pages(f"{PAGE}browse.csv?q={text}" for text in typed[:REPEATS])
    yield "admin: find entities", server.admin_pages(f"{ADMIN}entities/?q={text}" for text in typed[:REPEATS])
    yield "admin: an entity", server.admin_pages(f"{ADMIN}entities/{key}/" for key in keys[:REPEATS])


def _replies(server: Server) -> list[list[dict[str, Any]]]:
    """The states of a walk through the key, in which every third reply is yes."""
    states: list[list[dict[str, Any]]] = [[]]
    for turn in range(15):
        question = server.visitor.post(f"{API}/search", json={"features": states[-1]}).json()["next_question"]
        if question:
            states.append([*states[-1], {"id": question["id"], "asked": True, "absent": turn % 3 > 0}])
    return states


def _crowd(server: Server, queries: list[str]) -> None:
    """Between them, the clients send each query once."""

    def ask(texts: list[str]) -> None:
        with Client(server.address) as client:
            for text in texts:
                client.post(f"{API}/search", json={"text": text})

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(ask, [queries[at::CLIENTS] for at in range(CLIENTS)]))


def _entity_keys(server: Server, queries: list[str]) -> list[str]:
    pages = (server.visitor.get(PAGE, params={"q": text}).text for text in queries)
    return list(dict.fromkeys(key for page in pages for key in re.findall(r"/entities/([0-9a-f]+)", page)[:1]))


def _identify(server: Server, photo: Path) -> None:
    server.visitor.post(f"{API}/identify", files={"photo": photo.read_bytes()})


def _curate(server: Server, is_table: bool) -> Timings:
    yield "admin: the facets", server.admin_pages([f"{ADMIN}features/"] * REPEATS)
    yield "admin: Manage", server.admin_pages([f"{PAGE}manage/"] * REPEATS)
    if not is_table:
        return
    yield "admin: the matrix", server.admin_pages([f"{ADMIN}matrix/contents/"] * REPEATS)
    matrix = server.curator.get(f"{ADMIN}matrix/contents/").json()
    column = next(column["key"] for column in matrix["columns"] if "body mass" in column["name"].lower())

    def edit(row: int) -> None:
        number = 987_654_321 + row
        cells = [{"key": matrix["rows"][row]["key"], "cells": [{"column": column, "text": str(number)}]}]
        server.curator.post(f"{ADMIN}matrix/change/", json={"action": "cells", "rows": cells})
        asked = {"features": [{"predicate": column, "value": number}], "facets": [], "limit": 1}
        wait_until(lambda: server.visitor.post(f"{API}/browse", json=asked).json()["count"])

    yield "admin: change a cell, until visitors see it", server.each(edit, with_pauses(range(REPEATS)))

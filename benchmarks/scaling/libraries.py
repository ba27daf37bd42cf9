"""Everything that visitors, programs and curators do with a library."""

from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from scaling.product import REPEATS, SLUG, Server, Site, Timings, wait_until, with_pauses

PAGE, API, ADMIN = f"/libraries/{SLUG}/", f"/api/libraries/{SLUG}", "/admin/mediaretrieval/item/"
Kind = Literal["images", "pages"]


def measure(kind: Kind, site: Site, source: Path, queries: list[str], photos: list[Path]) -> Timings:
    yield "command: import", site.command(f"import_{kind}", SLUG, source, "--public")
    yield "command: export", site.command("export_library", SLUG)
    yield "command: back up", site.command("backup", site.data.with_suffix(".zip"))
    if photos:
        with site.serving() as server:
            yield "page: the first photo", server.each(lambda photo: _show(server, PAGE, photo), photos[:1])
    with site.serving() as server:
        yield "command: serve, until it answers", server.start
        yield "page: the first search", server.pages([f"{PAGE}?q={quote(queries[0])}"])
        server.sign_in(site.new_password())
        server.wait_for_jobs(API)
        if site.has_models and (missing := server.visitor.get(f"{API}/{kind}/search?q=a").json()["missing"]):
            raise RuntimeError(missing)
        items = server.visitor.get(f"{API}/{kind}").json()["items"][:20]
        if photos:
            search = f"{API}/images/search"
            yield "API: search by photo", server.each(lambda photo: _show(server, search, photo), photos[::2])
            yield "page: search by photo", server.each(lambda photo: _show(server, PAGE, photo), photos[1::2])
        yield from _visit(server, kind, list(map(quote, queries[1:])), items)
        yield from _curate(server, kind, items)


def _show(server: Server, address: str, photo: Path) -> None:
    server.visitor.post(address, files={"photo": (photo.name, photo.read_bytes())})


def _visit(server: Server, kind: Kind, typed: list[str], items: list[dict[str, Any]]) -> Timings:
    # Each interface has queries of its own, so that neither gains from what the other has worked out.
    yield "API: search by words", server.pages(f"{API}/{kind}/search?q={text}" for text in typed[: len(typed) // 2])
    yield "API: more like this", server.pages(f"{API}/{kind}/search?like={item['id']}" for item in items)
    yield "API: list", server.pages(f"{API}/{kind}?offset={page}" for page in range(REPEATS))
    yield "page: search by words", server.pages(f"{PAGE}?q={text}" for text in typed[len(typed) // 2 :])
    yield "page: everything", server.pages(f"{PAGE}?page={page + 1}" for page in range(REPEATS))
    yield "page: browse", server.pages(f"{PAGE}browse?page={page + 1}" for page in range(REPEATS))
    if tags := [item["tags"][0] for item in items if item["tags"]]:
        yield "page: browse by a tag", server.pages(f"{PAGE}browse?tag={quote(tag)}" for tag in tags)
    yield "page: the clusters", server.pages([f"{PAGE}clusters/"] * REPEATS)
    yield "page: a cluster", server.pages(f"{PAGE}clusters/{item['cluster'] or 'none'}" for item in items)
    yield "page: an item", server.pages(f"{PAGE}items/{item['id']}" for item in items)
    yield "page: home", server.pages(["/"] * REPEATS)
    yield "page: sitemap", server.pages([f"/sitemap-libraries-{SLUG}.xml"] * REPEATS)


def _curate(server: Server, kind: Kind, items: list[dict[str, Any]]) -> Timings:
    def add_tag(item: dict[str, Any]) -> None:
        tag = f"xq{item['id']}"
        action = {"action": "add_tags", "_selected_action": item["id"], "count": 1, "tags": tag}
        server.curator.post(ADMIN, data=action, follow_redirects=False)
        wait_until(lambda: tag in _tags_found(server, kind, tag))

    yield "admin: Manage", server.admin_pages([f"{PAGE}manage/"] * REPEATS)
    yield "admin: the items", server.admin_pages([ADMIN] * REPEATS)
    yield "admin: add a tag, until a search finds it", server.each(add_tag, with_pauses(items[:REPEATS]))


def _tags_found(server: Server, kind: Kind, text: str) -> list[str]:
    found = server.visitor.get(f"{API}/{kind}/search", params={"q": f'"{text}"', "as_typed": True, "limit": 1}).json()
    return [tag for result in found["results"] if not found["note"] for tag in result["tags"]]

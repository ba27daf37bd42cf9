"""Time and memory at one and at ten times the size, without pretrained models. Prints a Markdown table. Linux only.

Usage: python benchmarks/scale.py WORK PART... with the data that those parts need. WORK keeps the inputs and the
imports between runs: `import` always imports afresh, and the other parts use what it left.
"""

import argparse
import os
import shutil
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from scaling import corpora
from scaling.product import KX, Cost, Request, Server, run, serving

ITEMS = 5000  # images or pages, at size 1
CLIENTS, CROWD_SECONDS = 8, 60
OXIGRAPH = (
    "import gzip, sys, pyoxigraph as ox; ox.Store().load(gzip.open(sys.argv[1]), ox.RdfFormat.N_TRIPLES, lenient=True)"
)


@dataclass(frozen=True)
class Collection:
    name: str
    source: Path
    data: Path
    command: str
    write: Callable[[Path], None]
    searches: Callable[[], dict[str, list[Request]]]

    def imported(self, slug: str) -> Cost:
        if not self.source.exists():
            draft = self.source.with_name(f"draft-{self.source.name}")
            shutil.rmtree(draft, ignore_errors=True)
            self.write(draft)
            draft.rename(self.source)
        return run([*KX, self.command, slug, self.source, "--public"], self.data)


def collections(given: argparse.Namespace, size: int) -> Iterator[Collection]:
    def made(kind: str, command: str, suffix: str, write: Any, searches: Any) -> Collection:
        source, data = given.work / f"{kind}-{size}{suffix}", given.work / f"data-{kind}-{size}"
        return Collection(f"{kind} × {size}", source, data, command, write, searches)

    def of_graph() -> dict[str, list[Request]]:
        api, texts = "/api/datasets/large/search", corpora.queries(given.graph_queries)
        return {
            "features": [Request(api, {"features": features}) for features in corpora.descriptions(given.graph)],
            "words": [Request(api, {"text": text}) for text in texts],
            "words, whole page": _by_words("/datasets/large/", texts),
        }

    def of_library(kind: str, texts: list[str]) -> dict[str, list[Request]]:
        return {
            "words": _by_words(f"/api/libraries/large/{kind}/search", texts),
            "words, whole page": _by_words("/libraries/large/", texts),
        }

    if given.graph:
        yield made("graph", "import_rdf", ".nt.gz", lambda to: corpora.write_graph(given.graph, size, to), of_graph)
    if given.images:
        yield made(
            "images",
            "import_images",
            "",
            lambda to: corpora.write_images(given.images, size * ITEMS, to),
            lambda: of_library("images", corpora.image_queries(given.images)),
        )
    if given.pages:
        yield made(
            "pages",
            "import_pages",
            "",
            lambda to: corpora.write_pages(given.pages, size * ITEMS, to),
            lambda: of_library("pages", corpora.queries(given.page_queries)),
        )


def _by_words(path: str, texts: list[str]) -> list[Request]:
    return [Request(f"{path}?{urlencode({'q': text})}") for text in texts]


def importing(collection: Collection) -> None:
    shutil.rmtree(collection.data, ignore_errors=True)
    report(f"{collection.name}: import", collection.imported("large"))
    if collection.command == "import_rdf":
        peer = run([sys.executable, "-c", OXIGRAPH, collection.source], collection.data)
        report(f"{collection.name}: Oxigraph, only loading it into memory", peer)


def searching(collection: Collection) -> None:
    searches = collection.searches()
    with serving(collection.data) as server:
        server.ask(searches["words"][0])
        time.sleep(3)  # for the workers to start
        for kind, requests in searches.items():
            before, times = server.cpu(), [server.ask(request) for request in requests]
            cost = Cost(statistics.median(times), (server.cpu() - before) / len(times), server.peak_bytes())
            slow = statistics.quantiles(times, n=20)[-1]
            report(f"{collection.name}: search by {kind}", cost, f"median; 95% within {_time(slow)}; mean CPU")


def restarting(collection: Collection) -> None:
    request, start = collection.searches()["words"][0], time.perf_counter()
    with serving(collection.data) as server:
        server.ask(request)
        cost = Cost(time.perf_counter() - start, server.cpu(), server.peak_bytes())
    report(f"{collection.name}: from `serve` to the first search's answer", cost, "CPU of the web process")


def crowding(collection: Collection) -> None:
    """Clients search without a pause while the same input is imported again and again, under other names."""
    requests = [request for some in zip(*collection.searches().values(), strict=False) for request in some]
    with serving(collection.data) as server, ThreadPoolExecutor(CLIENTS) as pool:
        server.ask(requests[0])
        before, end = server.cpu(), time.monotonic() + CROWD_SECONDS
        clients = [pool.submit(_keep_asking, server, requests[at::CLIENTS], end) for at in range(CLIENTS)]
        while time.monotonic() < end:
            collection.imported(f"meanwhile-{time.time_ns()}")
        outcomes = [outcome for client in clients for outcome in client.result()]
        times = [outcome for outcome in outcomes if outcome is not None]
        cost = Cost(statistics.median(times), (server.cpu() - before) / len(outcomes), server.peak_bytes())
    note = f"median of {len(outcomes):,} searches; {len(outcomes) - len(times)} errors; slowest {_time(max(times))}"
    report(f"{collection.name}: {CLIENTS} clients for {CROWD_SECONDS} s during imports", cost, note)


def _keep_asking(server: Server, requests: list[Request], end: float) -> list[float | None]:
    """The time of each search, or None where it failed."""
    outcomes: list[float | None] = []
    turns = cycle(requests)
    while time.monotonic() < end:
        try:
            outcomes.append(server.ask(next(turns)))
        except OSError as error:
            print(error, file=sys.stderr)
            outcomes.append(None)
    return outcomes


def helping(work: Path) -> None:
    for name, command in (("kxsite", KX), ("django-admin", [sys.executable, "-m", "django"])):
        costs = sorted((run([*command, "--help"], work / "data-help") for _ in range(5)), key=lambda cost: cost.wall)
        report(f"`{name} --help`", costs[2], "median of 5")


def report(work: str, cost: Cost, note: str = "") -> None:
    cells = work, _time(cost.wall), _time(cost.cpu), f"{cost.peak_bytes / 1e6:,.0f} MB", f"{os.getloadavg()[0]:.1f}"
    print("|", " | ".join([*cells, note]), "|", flush=True)


def _time(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 0.2 else f"{seconds:.2f} s"


PARTS = {"import": importing, "search": searching, "restart": restarting, "crowd": crowding}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="+", choices=[*PARTS, "help"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[1, 10], help="multiples (default: %(default)s)")
    parser.add_argument("--graph", type=Path, help="gzipped N-Triples, sorted by subject")
    parser.add_argument("--graph-queries", type=Path, help="a CSV with a `text` column")
    parser.add_argument("--images", type=Path, help="a gzipped CSV with `description` and `tags`")
    parser.add_argument("--pages", type=Path, nargs="+", help="gzipped JSON lines with `title` and `text`")
    parser.add_argument("--page-queries", type=Path, help="a CSV with a `text` column")
    given = parser.parse_args()
    if bool(given.graph) != bool(given.graph_queries) or bool(given.pages) != bool(given.page_queries):
        parser.error("--graph goes with --graph-queries, and --pages with --page-queries")
    given.work.mkdir(parents=True, exist_ok=True)
    print("| Work | Wall time | CPU time | Peak memory | Load average | Note |\n|---|---|---|---|---|---|")
    if "help" in given.parts:
        helping(given.work)  # first, because a child's peak memory starts from this process's
    for part in [part for part in given.parts if part in PARTS]:
        for collection in (collection for size in given.sizes for collection in collections(given, size)):
            PARTS[part](collection)


if __name__ == "__main__":
    main()

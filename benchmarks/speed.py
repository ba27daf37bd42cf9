"""Times every feature through each interface, at a usual size and at ten times that. Prints Markdown. Linux only.

Usage: python benchmarks/speed.py DATA WORK [CASE...]

WORK keeps the inputs between runs. They are grown from these files in DATA, of which a case needs only its own:

  traits/amniote.csv.gz            a table with `Order`, `common_name` and `adult_body_mass_g` among its columns
  dbpedia/sample.nt.gz             N-Triples
  dbpedia/queries.csv              a `text` column
  photos/images/                   at least 220 JPEG photos
  photos/truth.csv                 a `caption` column, to search them with
  photos/tate-annotations.csv.gz   `description`, and `tags` with semicolons between
  pages/abstracts.jsonl.gz         JSON lines with `title` and `text`, as is pages/news.jsonl.gz
  pages/queries.csv                a `text` column
"""

import argparse
import os
import shutil
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from scaling import corpora, datasets, libraries
from scaling.product import CHECKOUT, Cost, Site, Timings

PHOTOS_SHOWN = 10


@dataclass(frozen=True)
class Case:
    title: str
    size: int
    suffix: str
    write: Callable[[int, Path], None]
    measure: Callable[[Site, Path, list[str], list[Path]], Timings]
    queries: Callable[[], list[str]]
    has_models: bool = False
    takes_photos: bool = False


def cases(data: Path) -> dict[str, Case]:
    """The largest have no pretrained models, which would take hours to encode them."""
    table, tate = data / "traits/amniote.csv.gz", data / "photos/tate-annotations.csv.gz"
    of_images, of_pages = partial(libraries.measure, "images"), partial(libraries.measure, "pages")
    write_pages = partial(corpora.write_pages, [data / "pages/abstracts.jsonl.gz", data / "pages/news.jsonl.gz"])
    page_queries = partial(corpora.queries, data / "pages/queries.csv")
    return {
        "table": Case(
            "rows of a table",
            1000,
            ".csv",
            partial(corpora.write_table, table),
            datasets.measure,
            partial(corpora.table_queries, table),
            has_models=True,
            takes_photos=True,
        ),
        "graph": Case(
            "copies of a graph",
            1,
            ".nt.gz",
            partial(corpora.write_graph, data / "dbpedia/sample.nt.gz"),
            datasets.measure,
            partial(corpora.queries, data / "dbpedia/queries.csv"),
        ),
        "photos": Case(
            "photos",
            20,
            "",
            partial(corpora.write_photos, data / "photos/images"),
            of_images,
            partial(corpora.queries, data / "photos/truth.csv", "caption"),
            has_models=True,
            takes_photos=True,
        ),
        "images": Case(
            "tagged images",
            5000,
            "",
            partial(corpora.write_images, tate),
            of_images,
            partial(corpora.image_queries, tate),
        ),
        "articles": Case("pages", 100, "", write_pages, of_pages, page_queries, has_models=True),
        "pages": Case("pages", 5000, "", write_pages, of_pages, page_queries),
    }


def run(name: str, case: Case, multiple: int, given: argparse.Namespace) -> Timings:
    source = given.work / f"{name}-{multiple}{case.suffix}"
    if not source.exists():
        draft = source.with_name(f"draft-{source.name}")
        shutil.rmtree(draft, ignore_errors=True)
        case.write(case.size * multiple, draft)
        draft.rename(source)
    site = Site(given.work / f"site-{name}-{multiple}", case.has_models, given.checkout.resolve())
    shutil.rmtree(site.data, ignore_errors=True)
    site.data.with_suffix(".zip").unlink(missing_ok=True)
    site.command("migrate")
    photos = sorted((given.data / "photos/images").iterdir())[:PHOTOS_SHOWN] if case.takes_photos else []
    return case.measure(site, source, case.queries(), photos)


def report(case: Case, multiples: list[int], costs: dict[str, dict[int, Cost]]) -> None:
    sizes = [f"{case.size * multiple:,}" for multiple in multiples]
    models = "with" if case.has_models else "without"
    print(f"\n{' and '.join(sizes)} {case.title}, {models} pretrained models; load average {os.getloadavg()[0]:.1f}\n")
    _row("Work", *(f"{size}: time, CPU time, peak memory" for size in sizes), "Ratio of times")
    _row(*["---"] * (len(sizes) + 2))
    for work, by_size in costs.items():
        cells = [_cell(by_size[multiple]) if multiple in by_size else "" for multiple in multiples]
        times = [cost.wall for cost in by_size.values()]
        _row(work, *cells, f"{times[-1] / times[0]:.1f}" if len(times) > 1 else "")


def _row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def _cell(cost: Cost) -> str:
    return f"{_time(cost.wall)}, {_time(cost.cpu)}, {cost.peak_bytes / 1e6:,.0f} MB"


def _time(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(cases(Path()))} (default: all)")
    parser.add_argument("--multiples", nargs="+", type=int, default=[1, 10], help="of the usual size (default: 1 10)")
    parser.add_argument("--checkout", type=Path, default=CHECKOUT, help="the copy of KX to time")
    given = parser.parse_args()
    known = cases(given.data)
    if unknown := set(given.cases) - set(known):
        parser.error(f"there is no case named {', '.join(unknown)}")
    given.work.mkdir(parents=True, exist_ok=True)
    for name in given.cases or known:
        costs: dict[str, dict[int, Cost]] = defaultdict(dict)
        try:
            for multiple in given.multiples:
                for work, cost in run(name, known[name], multiple, given):
                    costs[work][multiple] = cost
        finally:  # a failure late in a long run should not lose the rest
            report(known[name], given.multiples, costs)


if __name__ == "__main__":
    main()

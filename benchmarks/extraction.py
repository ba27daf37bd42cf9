"""Scores and times BAPS beside trafilatura, on tars of pages with a truth.json (see docs/internals/library-search.md).

pip install --target /tmp/peer trafilatura==2.4.0
PYTHONPATH=/tmp/peer python benchmarks/extraction.py articles.tar.xz mixed.tar.xz
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import trafilatura

from mediaretrieval.engine.baps import segment
from mediaretrieval.engine.baps.training.corpus import KnownPage, read_corpus
from mediaretrieval.engine.baps.training.metrics import score_by_type

EXTRACTORS: dict[str, Callable[[bytes], str]] = {
    "BAPS": lambda html: segment(html).text,
    "BAPS as published": lambda html: segment(html, as_published=True).text,
    "trafilatura": lambda html: trafilatura.extract(html) or "",
    "trafilatura without comments": lambda html: trafilatura.extract(html, include_comments=False) or "",
}


def compare(pages: list[KnownPage]) -> None:
    texts: dict[str, list[str]] = {name: [] for name in EXTRACTORS}
    seconds = dict.fromkeys(EXTRACTORS, 0.0)
    for extract in EXTRACTORS.values():
        extract(pages[0].html)  # what each loads on first use is not timed
    for page in pages:  # in turns, so that other work on the machine slows all alike
        for name, extract in EXTRACTORS.items():
            started = time.process_time()
            texts[name].append(extract(page.html))
            seconds[name] += time.process_time() - started
    for name in EXTRACTORS:
        print(f"{name}: {len(pages) / seconds[name]:.1f} pages per CPU second")
        for page_type, score in score_by_type(pages, texts[name]).items():
            print(f"  {page_type:14} {score}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path)
    for corpus in parser.parse_args().corpora:
        print(corpus.name)
        compare(read_corpus(corpus))

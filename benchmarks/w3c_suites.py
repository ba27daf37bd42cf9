"""Run the W3C RDF 1.1 syntax suites (github.com/w3c/rdf-tests) against the reader.

python benchmarks/w3c_suites.py ARCHIVE
"""

import argparse
import posixpath
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pyoxigraph import CanonicalizationAlgorithm, Dataset, Quad, RdfFormat, parse

from kxsite.engine.formats.archives import Member, unpack
from rdfsearch.engine.parsers.document import read

PUBLISHED_AT = "https://w3c.github.io/rdf-tests/"
MANIFEST = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#"
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
FORMATS = {".ttl": RdfFormat.TURTLE, ".trig": RdfFormat.TRIG, ".nt": RdfFormat.N_TRIPLES, ".nq": RdfFormat.N_QUADS}


def tests(files: dict[str, bytes]) -> Iterator[tuple[str, str, str | None]]:
    """Each test's kind, the address of its input, and that of its expected result if it has one."""
    for address in sorted(name for name in files if name.endswith("/manifest.ttl")):
        entries: dict[object, dict[str, str]] = {}
        for quad in parse(files[address], RdfFormat.TURTLE, base_iri=address):
            entries.setdefault(quad.subject, {})[quad.predicate.value] = str(quad.object).strip("<>")
        for entry in entries.values():
            if MANIFEST + "action" in entry:
                yield entry[TYPE].partition("#")[2], entry[MANIFEST + "action"], entry.get(MANIFEST + "result")


def graph(data: bytes, syntax: RdfFormat, base: str) -> set[Quad]:
    """The statements of all graphs as one, with blank nodes labelled canonically."""
    folded = Dataset(Quad(quad.subject, quad.predicate, quad.object) for quad in parse(data, syntax, base_iri=base))
    folded.canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    return set(folded)


def passes(files: dict[str, bytes], kind: str, action: str, result: str | None) -> bool:
    document = read(action, files[action], action)
    if "Negative" in kind:
        return bool(document.notes)
    lines = "".join(" ".join(document.terms[term] for term in row) + " .\n" for row in document.triples)
    # A syntax test has no expected result, so the strict parser's reading stands in for one.
    reference = result or action
    expected = graph(files[reference], FORMATS[posixpath.splitext(reference)[1]], action)
    # A file with no statements rightly gets a note that says so.
    return graph(lines.encode(), RdfFormat.N_TRIPLES, action) == expected and not (expected and document.notes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="a tar.gz or zip that holds rdf/rdf11/")
    files = {
        PUBLISHED_AT + member.name[member.name.index("rdf/rdf11/") :]: member.data
        for member in unpack(parser.parse_args().archive, "suites")
        if isinstance(member, Member) and "rdf/rdf11/" in member.name
    }
    total: Counter[str] = Counter()
    passed: Counter[str] = Counter()
    for kind, action, result in tests(files):
        total[kind] += 1
        if passes(files, kind, action, result):
            passed[kind] += 1
        else:
            print(f"failed: {kind} {action.removeprefix(PUBLISHED_AT)}")
    for kind in sorted(total):
        print(f"{kind:<30}{passed[kind]:>4} of {total[kind]}")


if __name__ == "__main__":
    main()

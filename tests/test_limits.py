"""The limits of docs/reference/limits.md: that they are the code's, and that what exceeds them is refused cheaply."""

import io
import json
import os
import re
import subprocess
import sys
import tarfile

import pytest
from django.conf import settings

from kxsite import accounts
from kxsite.collections import browsing
from kxsite.engine.formats import archives, images, table_reader, workbook
from kxsite.engine.http import fetcher
from kxsite.engine.text.query import MAX_QUERY_LENGTH
from kxsite.forms import MAX_PICTURE_BYTES
from kxsite.middleware import CONTENT_SECURITY_POLICY
from kxsite.web import connections, gateway
from mediaretrieval import forms
from mediaretrieval.engine import addresses, bookmarks
from mediaretrieval.engine.baps import markup
from mediaretrieval.engine.images import sidecars
from mediaretrieval.services import pages
from mediaretrieval.services.search import MAX_RESULTS
from rdfsearch.admin import matrix
from rdfsearch.api import reconciliation
from rdfsearch.engine.export import single_access
from rdfsearch.engine.features.matrix import VALUES_READ
from rdfsearch.engine.graph.tensor import copy_budget
from rdfsearch.engine.parsers import expansion, json_bounds, jsonld
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from rdfsearch.engine.query import lookup
from rdfsearch.services import judgment_import, judgments
from rdfsearch.services.edits import matrix_cells
from rdfsearch.views import feedback, search_state
from tests.kxsite.sites import ROOT
from tests.mediaretrieval.albums import png, send, zipped
from tests.oversized import RDF

XML_DEPTH, XML_TEXT = 256, 10_000_000  # libxml2's own
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
TOLD = {
    "unpacks to more than": ["zeros.gz", "zeros.zip.gz", "padded.xlsx"],
    "nested more than 4 deep": ["nested.gz"],
    "more than 200,000 files": ["many.zip"],
    "is damaged": ["long-name.tar", "chained-names.tar", "understated.xlsx"],
    "amplification": ["entities.rdf"],
    "depth in document: 256": ["deep.rdf"],
    "over 200 times its size": ["long-namespace.rdf", "long-vocabulary.jsonld", "long-prefix.ttl"],
    "more than 200 levels": ["deep.jsonld", "deeper.jsonld"],
    "more than 500 others": ["chained-terms.jsonld"],
    "199 statements": ["at-the-limits.jsonld"],
    "10001 statements": ["deep.ttl"],
    "ends in the middle": ["unclosed.ttl"],
    "not supported": ["deep-triple-terms.ttl"],
    "more than 20,000,000 cells": ["commas.csv", "empty-lines.csv"],
    "more than 16,384 columns": ["wide.csv"],
    "longer than 10,000,000 characters": ["long-cell.csv"],
    "compression method": ["bzip2.xlsx"],
    "more than 1,048,576 rows": ["far-row.xlsx"],
    "too many cells": ["far-column.xlsx"],
    "no rows under it": ["merged.xlsx"],
    "too much text": ["shared.xlsx"],
    "more than 250 megapixels": ["huge.png"],
    "more than 52 megapixels": ["query-huge.png"],
    "more than 200,000 pixels long": ["thin.png", "query-thin.png"],
    "The text at the bottom is kept.": ["deep.html"],
}


def limits_in_the_code():
    longest_query = MAX_QUERY_LENGTH
    return {
        "A curator's or an editor's request": [settings.MAX_UPLOAD_BYTES],
        "A logo, a cover or a picture added in the admin": [MAX_PICTURE_BYTES],
        "Files in a request": [settings.DATA_UPLOAD_MAX_NUMBER_FILES],
        "Fields in a request": [settings.DATA_UPLOAD_MAX_NUMBER_FIELDS],
        "A request apart from its files": [settings.DATA_UPLOAD_MAX_MEMORY_SIZE],
        "A visitor's form with a photo": [settings.MAX_VISITOR_UPLOAD_BYTES],
        "A visitor's other requests": [settings.MAX_VISITOR_TEXT_BYTES],
        "A visitor's query string": [settings.MAX_VISITOR_QUERY_BYTES],
        "A request's address and headers": [connections.MAX_HEAD_BYTES],
        "Time to send a visitor's large request": [gateway.VISITOR_BODY_SECONDS],
        "What all visitors are sending at one moment": [settings.MAX_ALL_VISITORS_UPLOAD_BYTES],
        "Searches by photo at one moment": [images.MAX_PHOTO_SEARCHES],
        "Open connections": [connections.MAX_CONNECTIONS],
        "Silence on a connection": [connections.SILENCE_SECONDS],
        "An entity's values in one facet that are compared": [VALUES_READ],
        "Values that entities get from nodes that they share": [copy_budget(0), copy_budget(1) - copy_budget(0)],
        "A visitor's requests": [settings.RATE_LIMIT],
        "Failed sign-ins": [accounts.FAILED_SIGN_INS_ALLOWED, accounts.SIGN_IN_WINDOW_MINUTES],
        "A visitor's verdicts": [feedback.CLICK_RATE],
        "A visitor's reports of mistakes": [feedback.REPORT_RATE],
        "Characters in a query": [longest_query],
        "Features in a query": [lookup.MAX_CLUES],
        "Results under Identify": [search_state.MAX_RESULTS],
        "Values listed in one facet under Browse": [browsing.ALL_VALUES],
        "Results from a library": [MAX_RESULTS],
        "Pixels in a query photo": [images.MAX_QUERY_PIXELS],
        "Entities": [single_access.MAX_TAXA],
        "Facets considered": [single_access.MAX_FACETS],
        "Queries in a batch, and their properties' values": [reconciliation.BATCH_SIZE, reconciliation.MAX_VALUES],
        "Candidates for a query": [reconciliation.MAX_CANDIDATES],
        "Entities and facets in a data extension": [reconciliation.MAX_IDS, lookup.MAX_CLUES],
        "Characters in a report": [feedback.MAX_MESSAGE_LENGTH],
        "Reports waiting in a dataset": [feedback.MAX_WAITING],
        "Verdicts waiting in a dataset": [judgments.MAX_WAITING],
        "Rows in a table of judgments": [judgment_import.MAX_ROWS],
        "Cells in a paste": [matrix_cells.MAX_CELLS],
        "New columns in a paste": [matrix_cells.MAX_NEW_COLUMNS],
        "Characters in a name, and in a cell": [matrix_cells.MAX_NAME_LENGTH, matrix_cells.MAX_CELL_LENGTH],
        "Rows on a page": [matrix.ROWS_PER_PAGE, matrix.CELLS_PER_PAGE],
        "One file, unpacked": [archives.MAX_MEMBER_BYTES],
        "One archive, unpacked": [
            archives.MAX_EXPANSION,
            archives.ALWAYS_ALLOWED_BYTES,
            archives.MAX_UNPACKED_BYTES,
        ],
        "Files in an archive": [archives.MAX_MEMBERS],
        "Archives within archives": [archives.MAX_NESTING],
        "Pixels in a picture": [images.MAX_PIXELS],
        "Pixels along one side": [images.MAX_SIDE],
        "An XMP or JSON sidecar": [sidecars.MAX_SIDECAR_BYTES],
        "Scans in a progressive JPEG": [images.MAX_JPEG_SCANS],
        "Statements written in full": [expansion.MAX_EXPANSION, expansion.ALWAYS_ALLOWED_BYTES],
        "Nested XML elements": [XML_DEPTH],
        "Characters in one XML text": [XML_TEXT],
        "Nested JSON": [json_bounds.MAX_DEPTH],
        "Terms that a JSON-LD context defines others by": [json_bounds.MAX_PREFIXES],
        "Parsing to isolate JSON-LD faults": [jsonld.MAX_TRIAL_BYTES_PER_BYTE, jsonld.ALWAYS_ALLOWED_TRIAL_BYTES],
        "Nested Turtle": [],
        "A CSV file or a workbook, and the text in its cells": [table_reader.MAX_BYTES],
        "A workbook, unpacked": [workbook.MAX_EXPANSION, workbook.ALWAYS_ALLOWED_BYTES, table_reader.MAX_BYTES],
        "Cells": [table_reader.MAX_CELLS],
        "Columns": [table_reader.MAX_COLUMNS],
        "Rows in a worksheet": [workbook.MAX_ROWS],
        "Characters in a CSV cell": [table_reader.MAX_CELL_LENGTH],
        "Bytes in a web page": [pages.MAX_PAGE_BYTES],
        "Nested HTML elements": [markup.MAX_DEPTH],
        "Bytes in an address": [addresses.MAX_ADDRESS_BYTES],
        "Characters of pasted addresses": [forms.MAX_ADDRESSES_TEXT],
        "Bookmarks in an export": [bookmarks.MAX_BOOKMARKS],
        "Bytes in a download": [fetcher.MAX_BYTES],
        "Time for a download": [fetcher.MAX_SECONDS],
        "Redirects": [fetcher.MAX_REDIRECTS],
    }


def test_documented_limits_are_the_codes():
    page = (ROOT / "docs/reference/limits.md").read_text()
    rows = [line.split("|") for line in page.partition("\n## Who")[0].splitlines() if line.startswith("| ")][1:]
    documented = {
        what.strip(): [
            rate or int(number.replace(",", "")) * UNITS[unit]
            for rate, number, unit in re.findall(r"(\d+/\w+)|(\d[\d,]*) ?([KMG]iB)?", limit)
        ]
        for _, _, what, limit, *_ in rows
    }
    assert documented == limits_in_the_code()
    assert CONTENT_SECURITY_POLICY in page


def test_xml_limits_are_the_parsers():
    def is_read(text, depth=3):
        inner = '<e:p rdf:parseType="Resource">' * (depth - 3) + f"<e:p>{text}</e:p>" + "</e:p>" * (depth - 3)
        return bool(read("a.rdf", RDF.format("e:", f"<e:T>{inner}</e:T>").encode(), DEFAULT_BASE).terms)

    assert is_read("a", XML_DEPTH) and not is_read("a", XML_DEPTH + 2)
    assert is_read("a" * (XML_TEXT - 1000)) and not is_read("a" * (XML_TEXT + 1000))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
def test_oversized_files_get_a_clear_answer_within_capped_memory_and_time():
    command, environment = [sys.executable, "-m", "tests.oversized"], os.environ | {"OMP_NUM_THREADS": "1"}
    told = json.loads(subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, check=True).stdout)
    expected = {name: cause for cause, names in TOLD.items() for name in names}
    assert {name: expected[name] if expected[name] in text else text for name, text in told.items()} == expected


def test_paths_in_archives_lead_nowhere(run_jobs, settings, tmp_path):
    settings.DATA_DIR = tmp_path / "site" / "data"
    (outside := tmp_path / "outside.png").write_bytes(png("outside"))
    paths = [f"{'../' * depth}up.png" for depth in range(1, 7)] + ["..\\back.png", str(tmp_path / "absolute.png")]
    with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w") as archive:
        link = tarfile.TarInfo("link.png")
        link.type, link.linkname = tarfile.SYMTYPE, str(outside)
        archive.addfile(link)
    upload = send({"paths.zip": zipped({path: png(path) for path in paths}), "link.tar": tar.getvalue()})
    run_jobs()

    upload.refresh_from_db()
    assert (upload.added, [note.file for note in upload.report]) == (8, ["link.tar/link.png"])
    assert list(tmp_path.rglob("*.png")) == [outside]


@pytest.mark.django_db
def test_oversized_requests_are_refused_with_the_limit(client, curator, settings):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 2
    search, upload = "/api/datasets/birds/search", "/api/datasets/birds/files"
    refused = {
        "more than 1 MiB": client.post(search, b" " * 2**21, "application/json"),
        "more than 32 MiB": client.post("/libraries/farm/", {}, CONTENT_LENGTH=str(2**25 + 1)),
        "longer than 64 KiB": client.get("/datasets/birds/", {"has": ["a.b"] * 10_000}),
        "at most 2 GiB": curator.post(upload, {}, CONTENT_LENGTH=str(2**31 + 1)),
        "at most 2 files": curator.post(upload, {"upload": [io.BytesIO(b"a") for _ in range(3)]}),
        "at most 25,000 fields": curator.get("/", {"q": [""] * 25_001}),
        "may hold 32 MiB": curator.put("/api/datasets/birds", b"{}", "application/json", CONTENT_LENGTH=str(2**25 + 1)),
    }
    assert [
        cause for cause, reply in refused.items() if reply.status_code not in (413, 414) or cause not in reply.text
    ] == []
    assert client.generic("POST", search, b"{}", "multipart/form-data; boundary=x").status_code == 400


def test_upload_page_may_describe_as_many_files_as_it_may_send(curator):
    details = json.dumps(
        [{"path": f"Holidays/2024/Scotland/IMG_{n:05}.jpeg", "description": "A" * 200} for n in range(20_000)]
    )
    assert curator.post("/libraries/~upload/", {"details": details}).status_code == 200

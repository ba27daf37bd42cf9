"""Which reader a file needs, told from how it starts."""

import csv
import json
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from rdfsearch.engine.parsers.jsonld import read_jsonld
from rdfsearch.engine.parsers.notes import Notes, Unreadable
from rdfsearch.engine.parsers.ntriples import read_lines
from rdfsearch.engine.parsers.rdfxml import read_rdfxml
from rdfsearch.engine.parsers.statements import Statements

# Adds a file's statements and notes, and returns the name of its format.
Reader = Callable[[bytes, str, Statements, Notes], str]

_LINES_SAMPLED = 20
_HTML = re.compile(
    rb"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body|title|h1|meta|script|div)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
# Turtle starts with "<" too, but its IRIs hold no attributes and are not followed by end tags.
_XML = re.compile(
    rb"""\s*+<(?: \?xml | \?xpacket | !-- | !DOCTYPE | rdf:RDF>
               | [\w.:-]++\s++[\w.:-]++\s*+=\s*+["']
               | [\w-]++>\s*+(?:<[\w-]++>)?[^<"]*+</\w++> )""",
    re.VERBOSE,
)
# TriG may start with a brace and Turtle with a bracket, but neither with a string or a brace inside it.
_JSON = re.compile(rb'\s*+(?:\[\s*+)*+(?:\{\s*+(?:"|//|\}\s*+(?:[,\]]|\Z))|(?<=[\[\s])(?:"|\]\s*+\Z))')
_CONTENT_LINE = re.compile(rb"^[ \t]*+([^\s#][^\n]{0,200})", re.MULTILINE)
_TURTLE_START = re.compile(
    rb"[<\[({]|@?(?i:prefix\s*+\S*:|base\s*+<)|(?i:graph|version)\s++\S*[<:\[\"]|[^\s:,;\"]*+:(?!//)|a\s"
)
_XML_ENCODING = re.compile(r"""\A(<\?xml[^>]*?encoding\s*=\s*["'])[^"']*""")
_TABLE_NAME = re.compile(r"(?i).*\.(csv|tsv|tab|psv|xls[xmb]?|ods|numbers)", re.DOTALL)
_VAGUE_NAME = re.compile(r"(?i)(.*/)?[^./]*|.*\.(txt|dat)", re.DOTALL)
_SURELY_TURTLE = re.compile(
    rb"(?im)^[ \t]*+(?:@?prefix\s++\S*:\s*+<|@?base\s++<|(?:<[^>\n]*+>|_:\S++)[ \t]++(?:<|a\s))"
)
_HEAD_BYTES = 2**16


def is_table(name: str, data: bytes) -> bool:
    """Almost any text passes for a table, so the name must say so too, or else the start must be a perfect grid."""
    if data.startswith(b"PK\x03\x04"):
        return True
    if not _TABLE_NAME.fullmatch(name) and not _VAGUE_NAME.fullmatch(name):
        return False
    head = normalized(data[:_HEAD_BYTES])
    if _HTML.match(head) or _XML.match(head) or _JSON.match(head) or _SURELY_TURTLE.search(head[:2000]):
        return False
    return bool(_TABLE_NAME.fullmatch(name)) or _is_grid(head)


def normalized(data: bytes) -> bytes:
    """The file as UTF-8 with no byte-order mark, and with Unix line ends if it has another system's throughout."""
    encoding = json.detect_encoding(data)
    if encoding == "utf-8-sig":
        data = data[3:]
    elif encoding != "utf-8":
        data = _XML_ENCODING.sub(r"\1utf-8", data.decode(encoding, errors="replace")).encode()
    if b"\r" not in data:
        return data
    if b"\n" not in data:
        return data.replace(b"\r", b"\n")
    return data.replace(b"\r\n", b"\n") if data.count(b"\r\n") == data.count(b"\n") else data


def reader_for(data: bytes) -> Reader:
    if _HTML.match(data):
        raise Unreadable("it is an HTML page, not RDF; perhaps an error page that was saved in place of the data")
    if _XML.match(data):
        return read_rdfxml
    if _JSON.match(data):
        return read_jsonld
    starts = [bool(_TURTLE_START.match(line[1])) for line in islice(_CONTENT_LINE.finditer(data), _LINES_SAMPLED)]
    if not starts:
        raise Unreadable("it is empty, or holds only comments")
    if not starts[0] and sum(starts) * 2 < len(starts):
        raise Unreadable(
            "it is not RDF in any format that is read: RDF/XML, Turtle, N-Triples, N-Quads, TriG, JSON-LD; "
            "if it is a table, end its name in .csv"
        )
    return read_lines


def _is_grid(head: bytes) -> bool:
    lines = [line for line in head.decode("latin-1").split("\n")[:_LINES_SAMPLED] if line.strip()]
    if len(lines) < 3 or _TURTLE_START.match(head.lstrip()) or b"\0" in head:
        return False
    for separator in "\t;,|" + " " * head.startswith(b'"'):
        with suppress(csv.Error):
            header, *rows = csv.reader(lines, delimiter=separator)
            is_headed = len(header) > 1 and all(header[1:]) and all(cell.count(" ") < 6 for cell in header)
            # R writes no heading over its row names.
            if is_headed and set(map(len, rows)) in ({len(header)}, {len(header) + 1}):
                return True
    return False

from dataclasses import dataclass

import numpy as np
from pyoxigraph import RdfFormat, parse

from kxsite.files.report import Note
from rdfsearch.reading.blanks import with_content_keys
from rdfsearch.reading.notes import Notes
from rdfsearch.reading.statements import Statements

DEFAULT_BASE = "https://kx.invalid/data/"


@dataclass(frozen=True)
class Document:
    terms: list[str]
    triples: np.ndarray
    notes: list[Note]
    format: str


def read(name: str, data: bytes, base: str) -> Document:
    statements, notes = Statements(), Notes(name)
    syntax = RdfFormat.RDF_XML if data.startswith(b"<?xml") else RdfFormat.TRIG
    try:
        statements.add(parse(data, syntax, base_iri=base))
    except SyntaxError as error:
        notes.skipped(error.msg, error.lineno)
    terms, triples = statements.table()
    return Document(with_content_keys(terms, triples), triples, notes.listed(), syntax.name)

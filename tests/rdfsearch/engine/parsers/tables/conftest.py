from collections import defaultdict

import pytest

from rdfsearch.engine.graph.terms import is_literal, local_name, text_of
from rdfsearch.engine.parsers.document import read
from rdfsearch.engine.parsers.tables.recognition import SourceTables

LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"


class Sheet:
    """A table, read. `things` is IRI (after the base) → the label of a predicate → its sorted values."""

    def __init__(self, content, name="t.csv", **choices):
        self.document = read(
            name, content if isinstance(content, bytes) else content.encode(), "b:/", SourceTables({"*": choices})
        )
        self.statements = {tuple(self.document.terms[term] for term in row) for row in self.document.triples}
        predicates = {predicate for _, predicate, _ in self.statements}
        labels = {s: text_of(o) for s, p, o in self.statements if p == LABEL and s in predicates}
        self.things = defaultdict(dict)
        for subject, predicate, value in sorted(self.statements):
            if subject not in predicates:
                said = self.things[subject[1:-1].removeprefix("b:/row/")]
                values = said.setdefault(labels.get(predicate) or local_name(predicate), [])
                values.append(text_of(value) if is_literal(value) else value)
        self.names = sorted(
            name for said in self.things.values() for name in said.get("label") or said.get("altLabel", [])
        )
        self.kinds = {column.heading: column.kind for table in self.document.tables for column in table.columns}
        self.notes = [(note.action, note.line) for note in self.document.notes]
        self.report = "\n".join(map(str, self.document.notes))


@pytest.fixture(scope="session")
def sheet():
    return Sheet


@pytest.fixture(scope="session")
def column():
    """A function from a heading and its cells to the column's label and each cell's values."""

    def read_column(heading, *cells, separator=";", **choices):
        rows = [("Name", heading), *((f"r{at}", cell) for at, cell in enumerate(cells))]
        text = "".join(f'{name}{separator}"{cell.replace(chr(34), chr(34) * 2)}"\n' for name, cell in rows)
        things = Sheet(text, **choices).things
        label = min({label for said in things.values() for label in said} - {"label"}, default="")
        return label, [things[f"r{at}"].get(label, []) for at in range(len(cells))]

    return read_column

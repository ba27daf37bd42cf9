import pytest

from rdfsearch.engine.parsers.document import read

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"


class Reading:
    """A file, read. Statements are spelled briefly: <e:heron> as heron, and rdf:type as a."""

    def __init__(self, content):
        self.document = read("birds", content if isinstance(content, bytes) else content.encode(), "b:/")
        self.rows = [tuple(self.document.terms[term] for term in row) for row in self.document.triples]
        self.statements = {" ".join(map(self._brief, row)) for row in self.rows}
        self.notes = [(note.action, note.line) for note in self.document.notes]
        self.report = "\n".join(map(str, self.document.notes))

    @staticmethod
    def _brief(term):
        if term == f"<{RDF}type>":
            return "a"
        return term[3:-1] if term.startswith("<e:") else term.replace(RDF, "rdf:")


@pytest.fixture(scope="session")
def reading():
    return Reading

"""One table's columns as statements."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from statistics import median

from rdflib.namespace import DCTERMS, FOAF, RDFS, SKOS

from kxsite.engine.formats.rdf_writer import literal
from rdfsearch.engine.parsers.notes import Notes
from rdfsearch.engine.parsers.shares import reified
from rdfsearch.engine.parsers.statements import Statements
from rdfsearch.engine.parsers.tables.choices import ColumnKind
from rdfsearch.engine.parsers.tables.columns import Column
from rdfsearch.engine.parsers.tables.identity import TableIdentity
from rdfsearch.engine.parsers.tables.measures import MeasureReader
from rdfsearch.engine.parsers.tables.preview import SAMPLE_VALUES, SAMPLES, ColumnPreview, TablePreview, shorten
from rdfsearch.engine.parsers.tables.subjects import slug
from rdfsearch.engine.parsers.tables.values import Ambiguity, ColumnValues, values_of

# The prefix keeps a column called "Label", "Page" or "Unit" from meaning what that word does in RDF vocabularies.
COLUMN_PREFIX = "column-"
PICTURE_CREDIT = "<https://kx.invalid/terms/pictureCredit>"
PICTURE_LICENCE = "<https://kx.invalid/terms/pictureLicence>"
_LABEL = RDFS.label.n3()
_OTHER_NAME = SKOS.altLabel.n3()
_SCIENTIFIC_NAME = "<http://rs.tdwg.org/dwc/terms/scientificName>"
_STANDARD = {
    ColumnKind.NAME: _OTHER_NAME,  # what a second column of names adds
    ColumnKind.OTHER_NAME: _OTHER_NAME,
    ColumnKind.DESCRIPTION: DCTERMS.description.n3(),
    ColumnKind.PICTURE: FOAF.depiction.n3(),
    ColumnKind.PICTURE_CREDIT: PICTURE_CREDIT,
    ColumnKind.PICTURE_LICENCE: PICTURE_LICENCE,
}
_EXPECTED = {
    ColumnKind.NUMBER: "a number",
    ColumnKind.DATE: "a date",
    ColumnKind.MONTHS: "a month",
    ColumnKind.YES_NO: "yes or no",
    ColumnKind.PICTURE: "a file's name or a web address",
}


class Converter:
    def __init__(
        self,
        columns: list[Column],
        lines: list[int],
        identity: TableIdentity,
        notes: Notes,
        known_as: Mapping[str, str],
    ) -> None:
        """`known_as` has the terms of the things in the workbook's main table, by each of their names, folded."""
        self.columns, self.lines, self.identity, self.notes = columns, lines, identity, notes
        self.subjects = identity.subjects(columns, lines, notes, known_as)
        self.labels: dict[str, str] = {}  # by predicate
        self.series = _series(columns)
        self.names = list(map(literal, self.subjects.names))

    def convert(
        self, title: str, separator: str, statements: Statements, given: dict[Column, ColumnValues] | None = None
    ) -> TablePreview:
        """`given` holds the values of columns whose cells need no reading, unless a curator chooses another kind."""
        preview = TablePreview(title, len(self.lines), key=self.subjects.key)
        statements.add_spelled(self._labels())
        measures = MeasureReader(self.columns, separator, self.identity.choices)
        readers = {ColumnKind.NUMBER: measures.numbers, ColumnKind.DATE: measures.dates}
        for column in self.columns:
            values = (given or {}).get(column) if column.kind == column.declared else None
            values = values or readers.get(column.kind, values_of)(column)
            statements.add_spelled(self._statements(column, values) + self._misfits(column, values))
            preview.columns.append(_previewed(column, values))
            if ambiguity := values.ambiguity or _doubted_pair(column):
                note = self.notes.repaired if ambiguity.is_guessed else self.notes.skipped
                advice = ". Choose on the file's page or with that option" if ambiguity.choice else ""
                line = (column.lines or self.lines)[column.cells.index(ambiguity.cell)]
                note(f"“{ambiguity.cell}” in “{column.heading}” {ambiguity.message}{advice}", line)
                if ambiguity.choice:
                    preview.doubts.setdefault(ambiguity.choice, ambiguity.cell)
        return preview

    def _labels(self) -> list[str]:
        """An identifier names a thing only until another table does."""
        terms: list[str] = []
        for subject, name, identifier in zip(self.subjects.terms, self.names, self.subjects.identifiers, strict=True):
            if name != '""':
                terms += subject, _OTHER_NAME if subject in self.subjects.named_elsewhere else _LABEL, name
            elif identifier:
                terms += subject, _OTHER_NAME, literal(identifier)
        return terms

    def _statements(self, column: Column, values: ColumnValues) -> list[str]:
        if column.kind == ColumnKind.IRI or not any(values.terms.values()):
            return []
        terms: list[str] = []
        is_name = column.kind in (ColumnKind.NAME, ColumnKind.OTHER_NAME)
        if is_name and column.is_scientific_name:
            predicate = _SCIENTIFIC_NAME
        elif column.kind in _STANDARD:
            predicate = _STANDARD[column.kind]
        else:
            label = self._label(column, values)
            predicate = self.identity.predicate(column, self._predicate(label), label, values.unit, _median(values))
            terms += predicate, _LABEL, literal(self.labels.setdefault(predicate, label))
        self.identity.note_use(column, predicate)
        for subject, name, cell in zip(self.subjects.terms, self.names, column.cells, strict=True):
            for value in values.terms.get(cell, ()):
                if not is_name or value != name:
                    terms += subject, predicate, value
            if cell in values.shares:
                for value, share in values.shares[cell].items():
                    terms += reified(subject, predicate, value, share)
        return terms

    def _label(self, column: Column, values: ColumnValues) -> str:
        """Two columns of words under one heading are one list; two of numbers are two measurements."""
        if column in self.series:
            return self.series[column]
        repeat = re.search(r" #(\d+)$", column.heading) if column.kind in (ColumnKind.NUMBER, ColumnKind.DATE) else None
        label = f"{values.label} {repeat[1]}" if repeat and repeat[0] not in column.written else values.label
        return f"{label} ({values.unit})" if values.unit else label

    def _misfits(self, column: Column, values: ColumnValues) -> list[str]:
        """A remark among numbers is kept beside them, where it cannot spoil their scale."""
        if not values.misfits:
            return []
        label = f"{values.label}, as written"
        predicate = self.identity.predicate_of_misfits(column, self._predicate(label))
        self.identity.note_use(column, predicate)
        expected = f"a number in {values.unit}" if values.unit else _EXPECTED[column.kind]
        terms = [predicate, _LABEL, literal(label)]
        for subject, line, cell in zip(self.subjects.terms, column.lines or self.lines, column.cells, strict=True):
            if cell in values.misfits:
                outcome = (
                    "says more than its number, so it is also kept as text"
                    if cell in values.terms
                    else f"is not {expected}, so it stays text"
                )
                self.notes.repaired(f"“{shorten(cell)}” in “{column.heading}” {outcome}", line)
                terms += subject, predicate, literal(cell)
        return terms

    def _predicate(self, label: str) -> str:
        return column_term(self.identity.base, label)


def column_term(base: str, label: str) -> str:
    """The predicate that a new column takes, if it is free."""
    return f"<{base}{COLUMN_PREFIX}{slug(re.sub(r'[(),?]', ' ', label))}>"


def _series(columns: list[Column]) -> dict[Column, str]:
    """The one label of columns such as "Colour 1" and "Colour 2". They share values, and the last has gaps."""
    groups: dict[str, list[Column]] = defaultdict(list)
    for column in columns:
        if column.kind in (ColumnKind.ONE_VALUE, ColumnKind.SEVERAL_VALUES) and not column.declared:
            groups[re.sub(r"(?<=[^\W\d]{3}) ?\d\d?$", "", column.label)].append(column)
    return {
        column: label
        for label, group in groups.items()
        if len({cell for column in group for cell in column.known}) < sum(len(column.known) for column in group)
        and group[-1].known.total() < len(group[-1].cells)
        for column in group
    }


def _doubted_pair(column: Column) -> Ambiguity | None:
    if not (cell := column.doubted_pair):
        return None
    states, number = cell.replace(",", " or "), cell.replace(",", ".")
    taken = number if column.kind == ColumnKind.NUMBER else states
    message = f"could be the state {states} (--commas states) or {number} (--commas decimal), and was read as {taken}"
    return Ambiguity("commas", cell, message, True)


def _median(values: ColumnValues) -> float | None:
    numbers = (term[1 : term.rindex('"')] for terms in values.terms.values() for term in terms)
    return median(map(float, numbers)) if values.unit else None


def _previewed(column: Column, values: ColumnValues) -> ColumnPreview:
    """The samples start with the cell that gave the most values, where a wrong split would show."""
    cells = list(column.known)
    longest = max(cells, key=lambda cell: len(values.terms.get(cell, ())), default=None)
    shown = list(dict.fromkeys([longest, *cells[:SAMPLES]]))[:SAMPLES]
    samples = [
        [shorten(cell), [shorten(_readable(term)) for term in values.terms.get(cell, [])[:SAMPLE_VALUES]]]
        for cell in shown
        if cell
    ]
    misfits = sum(column.known[cell] for cell in values.misfits)
    return ColumnPreview(column.heading, column.kind.value, values.unit, column.known.total(), misfits, samples)


def _readable(term: str) -> str:
    if term.endswith("#boolean>"):
        return "yes" if term.startswith('"true') else "no"
    return json.loads(term[: term.rindex('"') + 1], strict=False) if term[0] == '"' else term[1:-1]

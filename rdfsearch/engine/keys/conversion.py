"""A key as statements. It goes the way of a table, so its taxa and characters keep their IRIs in a new version."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain, count
from textwrap import shorten

from rdflib.namespace import DCTERMS, FOAF, RDFS

from kxsite.engine.formats.rdf_writer import literal
from kxsite.engine.text import units
from rdfsearch.engine.graph.curation import EASE, facet_node, path_key
from rdfsearch.engine.graph.tensor import Statement
from rdfsearch.engine.graph.terms import MAX_VALUE_BYTES
from rdfsearch.engine.keys.annotations import about_statements, character_statements, depicted, in_languages
from rdfsearch.engine.keys.model import Attribute, Character, Key, Kind, State, Taxon, main, plain, translations
from rdfsearch.engine.parsers.notes import Notes, Unreadable
from rdfsearch.engine.parsers.shares import with_share
from rdfsearch.engine.parsers.statements import Statements
from rdfsearch.engine.parsers.tables.choices import ColumnKind
from rdfsearch.engine.parsers.tables.columns import Column
from rdfsearch.engine.parsers.tables.conversion import Converter
from rdfsearch.engine.parsers.tables.measures import number_term
from rdfsearch.engine.parsers.tables.preview import TablePreview
from rdfsearch.engine.parsers.tables.recognition import SourceTables
from rdfsearch.engine.parsers.tables.values import ColumnValues

REMARK = "<https://kx.invalid/terms/remark>"
_KINDS = {Kind.CATEGORICAL: ColumnKind.SEVERAL_VALUES, Kind.NUMERIC: ColumnKind.NUMBER, Kind.TEXT: ColumnKind.ONE_VALUE}
_NAMES = {"Name": ColumnKind.NAME, "Scientific name": ColumnKind.OTHER_NAME, "Other names": ColumnKind.OTHER_NAME}


def convert(
    key: Key, title: str, base: str, source: SourceTables, statements: Statements, notes: Notes
) -> TablePreview:
    if not key.taxa:
        raise Unreadable("the key describes no taxa")
    table = _KeyTable(key)
    [(remembered, choices)] = source.recognise([(title, table.columns)])
    identity = source.identify(remembered, choices, table.columns, base)
    identity.decide(",", notes)
    converter = Converter(table.columns, [taxon.line for taxon in key.taxa], identity, notes, {})
    preview = converter.convert(title, ",", statements, table.values)
    known = {column: identity.known.columns[at] for column, at in identity.positions.items()}
    read = {character: column for character, column in table.of_character.items() if column.kind != ColumnKind.IGNORED}
    predicates = {character: known[column].predicate for character, column in read.items() if known[column].predicate}
    # A remark would give away what a curator has withheld.
    shown = {character for character, column in read.items() if not source.lineage.is_hidden(known[column])}
    said = [about_statements(key.about), *(character_statements(each, predicates, _spelling) for each in predicates)]
    is_described = table.description.kind != ColumnKind.IGNORED
    for subject, taxon in zip(converter.subjects.terms, key.taxa, strict=True):
        said += [
            in_languages(subject, RDFS.label.n3(), translations(taxon.name)),
            in_languages(subject, DCTERMS.description.n3(), translations(taxon.description) if is_described else {}),
            depicted(subject, taxon.pictures, FOAF.depiction.n3()),
            _remarks(subject, taxon, shown),
        ]
    add(statements, chain.from_iterable(said))
    if unused := [main(character.name) for character, column in read.items() if not any(column.cells)]:
        notes.skipped(f"characters that no taxon is scored for: {'; '.join(unused)}")
    return preview


def add(statements: Statements, said: Iterable[Statement]) -> None:
    statements.add_spelled([term for statement in said for term in statement])


class _KeyTable:
    """A row for each taxon, and a column for each character."""

    def __init__(self, key: Key) -> None:
        self.taxa = key.taxa
        self.columns: list[Column] = []
        self.values: dict[Column, ColumnValues] = {}
        self._headings = {"iri"}  # which would name the rows
        for (heading, kind), names in zip(_NAMES.items(), zip(*map(_names, key.taxa), strict=True), strict=True):
            self._add(heading, kind, [{literal(name): (name, 1.0) for name in own if name} for own in names])
        descriptions = [_text(main(taxon.description)) for taxon in key.taxa]
        self.description = self._add("Description", ColumnKind.DESCRIPTION, descriptions)
        self.of_character = {character: self._add_character(character) for character in key.characters}

    def _add_character(self, character: Character) -> Column:
        attributes = [taxon.attributes.get(character) or Attribute() for taxon in self.taxa]
        name = main(character.name) or "Unnamed character"
        if character.kind == Kind.UNTYPED:
            heading = self._free(name)
            self.columns.append(Column(heading, [attribute.text for attribute in attributes], heading))
            return self.columns[-1]
        _fit_names(character.states)
        # DELTA's units are the end of a phrase, as in "cm high" or "nerved".
        unit = character.unit.partition(" ")[0] if character.kind == Kind.NUMERIC else ""
        unit = unit if units.is_everyday_unit(unit) or len(character.unit) <= 4 else ""
        return self._add(name, _KINDS[character.kind], list(map(_cell, attributes)), unit)

    def _add(self, name: str, kind: ColumnKind, cells: list[dict[str, tuple[str, float]]], unit: str = "") -> Column:
        """A cell maps each of its terms to its text and its share."""
        heading = self._free(name)
        texts = [" | ".join(with_share(*value) for value in cell.values()) for cell in cells]
        column, values = Column(heading, texts, heading, declared=kind), ColumnValues(heading, {}, unit)
        for text, cell in zip(texts, cells, strict=True):
            values.terms[text] = list(cell)
            values.shares[text] = {term: share for term, (_, share) in cell.items() if share < 1}
        self.columns.append(column)
        self.values[column] = values
        return column

    def _free(self, name: str) -> str:
        options = chain([name], (f"{name} {number}" for number in count(2)))
        heading = next(option for option in options if option.casefold() not in self._headings)
        self._headings.add(heading.casefold())
        return heading


def _names(taxon: Taxon) -> tuple[list[str], list[str], list[str]]:
    taken = {taxon.scientific_name, *taxon.name.values()}
    return [main(taxon.name)], [taxon.scientific_name], [name for name in taxon.other_names if name not in taken]


def _cell(attribute: Attribute) -> dict[str, tuple[str, float]]:
    cell = {literal(main(state.name)): (main(state.name), share) for state, share in attribute.states.items()}
    for end in (min(attribute.numbers), max(attribute.numbers)) if attribute.numbers else ():
        cell[number_term(Decimal(f"{end:.12g}"))] = f"{end:.12g}", 1.0
    return cell | _text(attribute.text)


def _text(text: str) -> dict[str, tuple[str, float]]:
    return {literal(text): (text, 1.0)} if text else {}


def _fit_names(states: list[State]) -> None:
    """A value is a few words. A longer name becomes the state's definition, and its start the name."""
    taken = set()
    for number, state in enumerate(states, 1):
        name = whole = main(state.name) or f"State {number}"
        if len(literal(name).encode()) > MAX_VALUE_BYTES:
            width = (MAX_VALUE_BYTES - 20) * len(name) // len(literal(name).encode())
            name = shorten(name, width, placeholder="…").removeprefix("…") or f"{name[: width // 2]}…"
            state.definition = state.definition or plain(whole)
        if name.casefold() in taken:
            name = f"{name} ({number})"
        taken.add(name.casefold())
        state.name = {"": name} | translations(state.name)


def _spelling(state: State) -> list[str]:
    return [literal(main(state.name))]


def _remarks(subject: str, taxon: Taxon, shown: set[Character]) -> Iterator[Statement]:
    for character, attribute in taxon.attributes.items():
        if character in shown and (notes := "; ".join(filter(None, attribute.notes))):
            yield subject, REMARK, literal(f"{main(character.name)}: {notes}")
            yield REMARK, RDFS.label.n3(), literal("Notes")
            yield facet_node(path_key(REMARK)), EASE, literal("0")

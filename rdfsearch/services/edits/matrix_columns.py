"""Adding, renaming and hiding the facets of a matrix."""

from kxsite.collections.models import EditRefusedError
from kxsite.engine.formats.rdf_writer import literal
from kxsite.text import quoted
from rdfsearch.engine.edits.written import KIND, new_predicate
from rdfsearch.engine.features.numbers import BRACKETED_UNIT
from rdfsearch.engine.graph.curation import CATEGORICAL, HIDDEN, LABEL, PATH, TRUE, path_key
from rdfsearch.engine.parsers.tables.choices import ColumnKind
from rdfsearch.engine.parsers.tables.columns import Column
from rdfsearch.engine.parsers.tables.headings import measured, unit_named
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.input import plain
from rdfsearch.services.edits.matrix import STANDARD, Matrix, MatrixColumn
from rdfsearch.services.edits.value_reader import Kind, numbers_in

MAX_NAME_LENGTH = 150
_KINDS = {ColumnKind.NUMBER: Kind.NUMBER, ColumnKind.YES_NO: Kind.YES_NO, ColumnKind.DATE: Kind.DATE}
_STANDARD_NAMES = {
    ColumnKind.OTHER_NAME: "Other names",
    ColumnKind.DESCRIPTION: "Description",
    ColumnKind.PICTURE: "Picture",
}


def add_facet(matrix: Matrix, name: str, kind: Kind, unit: str) -> StatementDraft:
    if kind == Kind.NUMBER:
        name, in_name = measured(name) if measured(name).unit else (name, "")
        if unit := unit_named(unit := unit.strip("() ") or in_name) or unit:
            name = f"{name} ({unit})"
    name = _checked(matrix, name)
    draft = StatementDraft(matrix.working_copy, f"Added the facet {quoted(name)}")
    column = add_column(draft, matrix, name, kind)
    if kind == Kind.WORDS and not column.is_standard:  # even if they are numerals
        draft.state(column.node, CATEGORICAL, TRUE)
    return draft


def rename_facet(matrix: Matrix, key: str, name: str) -> StatementDraft:
    column = _column(matrix, key)
    if column.is_standard:
        raise EditRefusedError(f"{quoted(column.name)} is not a facet, and keeps its name.")
    name = _checked(matrix, name, column)
    old, new = (unit_named(found[1]) if (found := BRACKETED_UNIT.search(each)) else "" for each in (column.name, name))
    if old and new not in ("", old):
        raise EditRefusedError(f"Its numbers are in {old}, and a new name would not convert them.")
    return _stating(matrix, f"Renamed {quoted(column.name)} to {quoted(name)}", column, LABEL, literal(name))


def hide_facet(matrix: Matrix, key: str) -> StatementDraft:
    column = _column(matrix, key)
    return _stating(matrix, f"Hid {quoted(column.name)}", column, HIDDEN, TRUE)


def add_column(draft: StatementDraft, matrix: Matrix, name: str, kind: Kind) -> MatrixColumn:
    working_copy = draft.working_copy
    taken = {term for column in matrix.columns.values() for term in column.predicates}
    predicate = next((term for each, term in STANDARD.items() if plain(each) == plain(name)), "")
    if not predicate:
        predicate = new_predicate(name, lambda term: term in taken or bool(working_copy.statements(term)))
        draft.wanted[predicate, LABEL, literal(name)] = True
    column = matrix.columns[path_key(predicate)] = MatrixColumn(path_key(predicate), name, [predicate])
    draft.state(column.node, PATH, literal(predicate))
    draft.state(column.node, KIND, literal(kind))
    draft.state(column.node, HIDDEN)
    return column


def column_called(matrix: Matrix, name: str) -> MatrixColumn | None:
    """A name with no unit may be that of a column with one."""
    columns = matrix.columns.values()
    exact = (column for column in columns if plain(column.name) == plain(name))
    bare = (column for column in columns if plain(BRACKETED_UNIT.sub("", column.name)) == plain(name))
    return next(exact, None) or next(bare, None)


def name_and_kind(column: Column) -> tuple[str, Kind]:
    """Of the facet that a spreadsheet's column gives."""
    if column.kind == ColumnKind.NUMBER or (not column.known and measured(column.label).unit):
        found = numbers_in(column)
        return f"{found.label} ({found.unit})" if found.unit else found.label, Kind.NUMBER
    if column.is_scientific_name:
        return "Scientific name", Kind.WORDS
    return _STANDARD_NAMES.get(column.kind, column.label), _KINDS.get(column.kind, Kind.WORDS)


def _checked(matrix: Matrix, name: str, own: MatrixColumn | None = None) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise EditRefusedError(f"A facet needs a name of up to {MAX_NAME_LENGTH} characters.")
    others = ["Name", *(column.name for column in matrix.columns.values() if column is not own)]
    if plain(name) in map(plain, others):
        raise EditRefusedError(f"There is a column called {quoted(name)} already.")
    return name


def _column(matrix: Matrix, key: str) -> MatrixColumn:
    if key not in matrix.columns:
        raise EditRefusedError("That facet has been hidden or has left the data.")
    return matrix.columns[key]


def _stating(matrix: Matrix, summary: str, column: MatrixColumn, predicate: str, term: str) -> StatementDraft:
    draft = StatementDraft(matrix.working_copy, summary)
    if not matrix.working_copy.curation.term(column.node, PATH):
        paths = map("/".join, column.facet.paths) if column.facet else column.predicates
        draft.state(column.node, PATH, *map(literal, paths))
    draft.state(column.node, predicate, term)
    return draft

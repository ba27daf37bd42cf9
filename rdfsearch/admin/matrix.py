"""The matrix's page, and the JSON that its script reads and writes."""

from typing import Annotated, Any, Literal

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_POST
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from kxsite.collections.admin import curator
from kxsite.collections.models import EditRefusedError
from kxsite.engine.text.words import folded
from kxsite.text import quoted
from rdfsearch.admin.base import even_if_empty, page
from rdfsearch.engine.graph.terms import address_key
from rdfsearch.models import Edit
from rdfsearch.services.edits import history, matrix_columns, matrix_rows
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.matrix import Matrix, MatrixColumn
from rdfsearch.services.edits.matrix_cells import BlockWriter, Row, rows_of_table
from rdfsearch.services.edits.value_reader import Kind, ValueReader
from rdfsearch.services.edits.working_copy import WorkingCopy

ROWS_PER_PAGE = 2000
CELLS_PER_PAGE = 200_000
VALUES_OFFERED = 1000
LOOKALIKES_NAMED = 6  # one more than a sentence quotes, since an entity is left out of its own list


class Cells(BaseModel):
    action: Literal["cells"]
    rows: list[Row]


class Table(BaseModel):
    action: Literal["table"]
    lines: list[list[str]]


class Removal(BaseModel):
    action: Literal["remove"]
    keys: list[str]


class FacetChange(BaseModel):
    action: Literal["add-facet", "rename-facet", "hide-facet"]
    key: str = ""
    name: str = ""
    kind: Literal["words", "yes-no", "number"] = "words"
    unit: str = Field("", max_length=20)


class Undoing(BaseModel):
    action: Literal["undo"]
    edit: int = Field(ge=0, lt=2**63)


CHANGE: TypeAdapter[Cells | Table | Removal | FacetChange | Undoing] = TypeAdapter(
    Annotated[Cells | Table | Removal | FacetChange | Undoing, Field(discriminator="action")]
)


@even_if_empty
def show(request: HttpRequest, working_copy: WorkingCopy) -> HttpResponse:
    return page(request, working_copy.dataset, "matrix", "Matrix")


@even_if_empty
def contents(request: HttpRequest, working_copy: WorkingCopy) -> HttpResponse:
    """One page of rows, or no content if the script has this version of them."""
    dataset, matrix = working_copy.dataset, Matrix(working_copy)
    version = f"{dataset.revision}.{dataset.build_revision}"
    if request.GET.get("version") == version:
        return HttpResponse(status=204)
    columns, wanted = list(matrix.columns.values()), folded(request.GET.get("q", ""))
    nodes = [node for node, name in matrix.names.items() if not wanted or wanted in folded(name)]
    size = max(1, min(ROWS_PER_PAGE, CELLS_PER_PAGE // (len(columns) + 1)))
    listed = Paginator(nodes, size).get_page(request.GET.get("page"))
    alike = _lookalikes(matrix, set(listed))
    return JsonResponse(
        {
            "version": version,
            "isLagging": dataset.build_revision < dataset.revision,
            "total": len(matrix.names),
            "page": listed.number,
            "pages": listed.paginator.num_pages,
            "columns": [_described(working_copy, column) for column in columns],
            "rows": [
                {"key": address_key(node), "cells": matrix.row(node, columns), "alike": alike.get(node, "")}
                for node in listed
            ],
        }
    )


@even_if_empty
def offers(request: HttpRequest, working_copy: WorkingCopy) -> HttpResponse:
    """The values to suggest in a column, the commonest first."""
    matrix = Matrix(working_copy)
    column, names = matrix.columns.get(request.GET.get("column", "")), []
    if column and column.predicates and not column.is_standard:
        reader = ValueReader(StatementDraft(working_copy, ""), column.predicates[0])
        if reader.kind == Kind.YES_NO:
            names = ["yes", "no"]
        elif reader.kind == Kind.WORDS:
            terms = list(reader.known.values())[:VALUES_OFFERED]
            names = list(dict.fromkeys(matrix.words(column, column.predicates[0], term) for term in terms))
    return JsonResponse({"values": names})


@require_POST
@even_if_empty
def change(request: HttpRequest, working_copy: WorkingCopy) -> HttpResponse:
    try:
        asked = CHANGE.validate_json(request.body)
    except ValidationError:
        return JsonResponse({"refusal": "That could not be read. Load the page again."}, status=400)
    try:
        return JsonResponse(_changed(request, working_copy, asked))
    except EditRefusedError as refusal:
        return JsonResponse({"refusal": str(refusal)})


def _changed(request: HttpRequest, working_copy: WorkingCopy, asked: BaseModel) -> dict[str, Any]:
    matrix, dataset, rows = Matrix(working_copy), working_copy.dataset, []
    match asked:
        case Undoing():
            if (edit := dataset.edits.filter(pk=asked.edit).first()) is None:
                raise EditRefusedError("That edit is no longer in the history.")
            return _entry(history.undo(edit, curator(request)))
        case Cells() | Table():
            rows = asked.rows if isinstance(asked, Cells) else rows_of_table(asked.lines)
            draft = BlockWriter(matrix, rows).write()
        case Removal():
            draft = matrix_rows.remove_entities(matrix, asked.keys)
        case FacetChange(action="add-facet"):
            draft = matrix_columns.add_facet(matrix, asked.name, Kind(asked.kind), asked.unit)
        case FacetChange(action="rename-facet"):
            draft = matrix_columns.rename_facet(matrix, asked.key, asked.name)
        case FacetChange():
            draft = matrix_columns.hide_facet(matrix, asked.key)
    # Each cell has been compared with what the curator saw in it, so no other edit is in the way.
    edit = history.record(draft, curator(request), dataset.revision)
    after = Matrix(WorkingCopy(dataset, working_copy.built)) if edit else matrix
    return _entry(edit) | {"rows": [_saved(after, row) for row in rows]}


def _entry(edit: Edit | None) -> dict[str, Any]:
    return {"edit": edit.pk, "summary": edit.summary} if edit else {}


def _saved(matrix: Matrix, row: Row) -> dict[str, Any]:
    """What the cells that were sent now hold, and what was typed in those that were refused."""
    node = matrix.entity(row.key) if row.key else None
    columns = [matrix.columns[cell.column] for cell in row.cells if cell.column in matrix.columns]
    return {
        "key": row.key if node else "",
        "cells": {column.key: "" for column in columns} | (matrix.row(node, columns) if node else {}),
        "refused": {cell.column: {"text": cell.text, "problem": cell.problem} for cell in row.cells if cell.problem},
    }


def _described(working_copy: WorkingCopy, column: MatrixColumn) -> dict[str, Any]:
    url = ""
    if column.facet:
        route = "question" if column.facet.scale else "values"  # numbers have no list of values
        url = reverse(f"admin:rdfsearch_dataset_{route}", args=[working_copy.dataset.pk, column.key])
    return {"key": column.key, "name": column.name, "isFixed": not column.predicates, "url": url}


def _lookalikes(matrix: Matrix, shown: set[str]) -> dict[str, str]:
    """For each of these entities that has any, the others in words."""
    found = {}
    for group in matrix.lookalikes():
        first = {node: matrix.working_copy.name(node) for node in group[:LOOKALIKES_NAMED]}
        for node in shown.intersection(group):
            names = [name for other, name in first.items() if other != node]
            found[node] = quoted(*names, *[""] * (len(group) - 1 - len(names)))
    return found

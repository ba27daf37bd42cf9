"""A dataset's facets: listing them, and hiding, renaming, merging and grouping them."""

import re
from dataclasses import dataclass

from kxsite.collections.models import EditRefusedError
from kxsite.engine.formats.rdf_writer import literal
from kxsite.engine.text import units
from kxsite.text import quoted
from rdfsearch.engine.features.facets import facet_of
from rdfsearch.engine.features.matrix import Facet
from rdfsearch.engine.features.paths import LIST_MEMBER
from rdfsearch.engine.graph.curation import (
    HEADING,
    HIDDEN,
    LABEL,
    MERGED_INTO,
    ORDER,
    PATH,
    TRUE,
    UNIT,
    facet_node,
    key_of_facet,
    path_key,
)
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.working_copy import WorkingCopy

_STEP = re.compile(rf"{re.escape(LIST_MEMBER)}|\^?<[^>]*>")


@dataclass
class FacetRow:
    facet: Facet
    number: int | None  # in the build, which lacks those that are hidden or merged away
    name: str
    heading: str
    unit: str
    is_hidden: bool
    merged_into: str  # a name
    is_pending: bool
    entities: int | None = None
    values: int | None = None

    @property
    def key(self) -> str:
        return self.facet.key

    @property
    def node(self) -> str:
        return facet_node(self.key)


def facet_rows(working_copy: WorkingCopy) -> list[FacetRow]:
    features, built, now = working_copy.index.features, working_copy.index.curation, working_copy.curation
    rows = [_row(working_copy, facet, number) for number, facet in enumerate(features.facets)]
    for number, row in enumerate(rows):
        row.entities = int(features.known.sizes[number])
        row.values = None if row.facet.scale else len(features.of_facet(number))
    rows = [rows[number] for number in features.in_order]
    if any(now.number([row.node], ORDER) != built.number([row.node], ORDER) for row in rows):
        rows.sort(key=lambda row: now.number([row.node], ORDER) or len(rows))
    live = {row.node for row in rows}
    for node in built.facets():
        is_gone = node not in live and (built.term(node, HIDDEN) or built.term(node, MERGED_INTO))
        if is_gone and (facet := _remembered(working_copy, node)):
            rows.append(_row(working_copy, facet, None))
    names = {facet_node(key): row.name for row in rows for key in row.facet.keys} | {r.node: r.name for r in rows}
    for row in rows:
        row.merged_into = names.get(now.term(row.node, MERGED_INTO), "")
    return rows


def hide(working_copy: WorkingCopy, rows: list[FacetRow]) -> StatementDraft:
    return _stating(working_copy, f"Hid {_names(rows)}", rows, HIDDEN, TRUE)


def restore(working_copy: WorkingCopy, rows: list[FacetRow]) -> StatementDraft:
    draft = StatementDraft(working_copy, f"Restored {_names(rows)}")
    for row in rows:
        draft.state(row.node, HIDDEN)
        draft.state(row.node, MERGED_INTO)
    return draft


def rename(working_copy: WorkingCopy, rows: list[FacetRow], name: str) -> StatementDraft:
    if len(rows) != 1:
        raise EditRefusedError("Tick one feature to rename.")
    return _stating(working_copy, f"Renamed {_names(rows)} to {quoted(name)}", rows, LABEL, literal(name))


def group(working_copy: WorkingCopy, rows: list[FacetRow], heading: str) -> StatementDraft:
    if not heading:
        return _stating(working_copy, f"Took {_names(rows)} out from under any heading", rows, HEADING)
    return _stating(
        working_copy, f"Put {_names(rows)} under the heading {quoted(heading)}", rows, HEADING, literal(heading)
    )


def set_unit(working_copy: WorkingCopy, rows: list[FacetRow], unit: str) -> StatementDraft:
    _require_in_use(rows)
    for row in rows:
        if not row.facet.scale or row.facet.is_year:
            raise EditRefusedError(f"{quoted(row.name)} is not a measurement, so it has no unit.")
        if unit and row.facet.conversions and not units.conversion(row.facet.unit, unit):
            raise EditRefusedError(
                f"The data gives {quoted(row.name)} in {row.facet.unit}, which cannot be put in {unit}."
            )
    if not unit:
        return _stating(working_copy, f"Left the unit of {_names(rows)} to the data", rows, UNIT)
    return _stating(working_copy, f"Set the unit of {_names(rows)} to {quoted(unit)}", rows, UNIT, literal(unit))


def merge(working_copy: WorkingCopy, rows: list[FacetRow], kept: FacetRow) -> StatementDraft:
    _require_in_use(rows)
    others = [row for row in rows if row is not kept]
    if not others:
        raise EditRefusedError("Tick at least two features to merge.")
    for row in others:
        if _measuring(row) != _measuring(kept):
            both = quoted(row.name, kept.name)
            raise EditRefusedError(f"{both} cannot be merged: only words go with words, and numbers in the same unit.")
    draft = _stating(working_copy, f"Merged {_names(others)} into {quoted(kept.name)}", others, MERGED_INTO, kept.node)
    describe_paths(draft, kept)
    return draft


def _measuring(row: FacetRow) -> tuple | None:
    facet = row.facet
    return (facet.is_year, row.unit and units.symbol(row.unit), bool(facet.conversions)) if facet.scale else None


def _stating(
    working_copy: WorkingCopy, summary: str, rows: list[FacetRow], predicate: str, *terms: str
) -> StatementDraft:
    _require_in_use(rows)
    draft = StatementDraft(working_copy, summary)
    for row in rows:
        describe_paths(draft, row)
        for node in map(facet_node, row.facet.keys[1:]):  # its aliases, one of which may have led in an earlier build
            if predicate != MERGED_INTO and not working_copy.curation.term(node, MERGED_INTO):
                draft.state(node, predicate)
        draft.state(row.node, predicate, *terms)
    return draft


def describe_paths(draft: StatementDraft, row: FacetRow) -> None:
    """Say which paths a facet's node stands for. Those merged into it by a curator have their own nodes."""
    curation = draft.working_copy.curation
    merged = [node for node in curation.facets() if node != row.node and curation.term(node, MERGED_INTO)]
    others = {path for node in merged for path in curation.texts(node, PATH)}
    paths = ["/".join(path) for path in row.facet.paths]
    draft.state(row.node, PATH, *(literal(path) for path in paths if path == paths[0] or path not in others))


def _require_in_use(rows: list[FacetRow]) -> None:
    for row in rows:
        if row.is_hidden or row.merged_into:
            raise EditRefusedError(
                f"{quoted(row.name)} is {'hidden' if row.is_hidden else 'merged'}. Restore it first."
            )
        if row.number is None:
            raise EditRefusedError(f"{quoted(row.name)} is being restored. Try again in a moment.")


def _names(rows: list[FacetRow]) -> str:
    return quoted(*(row.name for row in rows))


def _row(working_copy: WorkingCopy, facet: Facet, number: int | None) -> FacetRow:
    built, now, node = working_copy.index.curation, working_copy.curation, facet_node(facet.key)
    return FacetRow(
        facet,
        number,
        name=now.of_facet(facet.keys, LABEL) or facet.label,
        heading=now.of_facet(facet.keys, HEADING),
        unit=now.of_facet(facet.keys, UNIT) or facet.unit,
        is_hidden=bool(now.term(node, HIDDEN)),
        merged_into="",
        is_pending=built.said.get(node) != now.said.get(node),
    )


def _remembered(working_copy: WorkingCopy, node: str) -> Facet | None:
    """A facet that the build lacks, from its paths; None if the data has lost it too."""
    index = working_copy.index
    texts = sorted(index.curation.texts(node, PATH), key=lambda text: path_key(text) != key_of_facet(node))
    paths = [tuple(_STEP.findall(text)) for text in texts]
    if not paths or not paths[0] or path_key("/".join(paths[0])) != key_of_facet(node):
        return None
    if any(index.graph.terms.find(step.removeprefix("^")) is None for step in paths[0] if step != LIST_MEMBER):
        return None
    return facet_of(index.graph, index.labels, paths)

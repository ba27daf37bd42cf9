"""How a facet is asked about, and what its values mean."""

from dataclasses import dataclass

from kxsite.collections.models import EditRefusedError
from kxsite.engine.formats.rdf_writer import literal
from kxsite.text import quoted
from rdfsearch.engine.features.asking import feature_of
from rdfsearch.engine.graph import curation as terms
from rdfsearch.engine.graph.terms import is_literal, language_of
from rdfsearch.services.edits.facets import FacetRow, describe_paths, facet_rows
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.working_copy import WorkingCopy


@dataclass
class Question:
    wording: str
    hint: str
    ease: int | None
    heading: str
    only_if: list[int]  # features

    @classmethod
    def of(cls, working_copy: WorkingCopy, row: FacetRow) -> "Question":
        said, index = working_copy.curation, working_copy.index
        nodes = said.facet_nodes(row.facet.keys)
        conditions = (feature_of(index.graph, index.features, c) for n in nodes for c in said.terms(n, terms.ONLY_IF))
        wording, hint, heading = (said.text(nodes, name) for name in (terms.WORDING, terms.HINT, terms.HEADING))
        return cls(wording, hint, said.number(nodes, terms.EASE), heading, [at for at in conditions if at is not None])


def reword(working_copy: WorkingCopy, row: FacetRow, question: Question) -> StatementDraft:
    """Only what the curator changed is stated, so that a new version of the key's file can still change the rest."""
    draft = StatementDraft(working_copy, f"Changed how {quoted(row.name)} is asked")
    before, index = Question.of(working_copy, row), working_copy.index
    nodes = [row.node, *working_copy.curation.facet_nodes(row.facet.keys)]
    describe_paths(draft, row)
    settings = {"wording": terms.WORDING, "hint": terms.HINT, "ease": terms.EASE, "heading": terms.HEADING}
    for name, predicate in settings.items():
        if (value := getattr(question, name)) != getattr(before, name):
            _state_text(draft, nodes, predicate, "" if value is None else str(value))
    if set(question.only_if) != set(before.only_if):
        _refuse_circle(working_copy, row, question.only_if)
        for node in nodes:
            draft.state(node, terms.ONLY_IF)
        draft.state(row.node, terms.ONLY_IF, *map(index.feature_node, question.only_if))
    return draft


def move(working_copy: WorkingCopy, rows: list[FacetRow], position: int) -> StatementDraft:
    """Every facet is given its place, since the others' order may so far only have been their usefulness."""
    moved = {row.key for row in rows}
    others = [row for row in facet_rows(working_copy) if row.number is not None and row.key not in moved]
    draft = StatementDraft(working_copy, f"Moved {quoted(*(row.name for row in rows))} to position {position}")
    for place, row in enumerate([*others[: position - 1], *rows, *others[position - 1 :]], 1):
        _state_text(draft, [row.node, *working_copy.curation.facet_nodes(row.facet.keys)], terms.ORDER, str(place))
    return draft


def definition_of(working_copy: WorkingCopy, feature: int) -> str:
    return working_copy.curation.text(_nodes(working_copy, feature), terms.DEFINITION)


def define(working_copy: WorkingCopy, feature: int, definition: str) -> StatementDraft:
    index, nodes = working_copy.index, _nodes(working_copy, feature)
    facet = index.features.facets[index.features.facet[feature]]
    draft = StatementDraft(working_copy, f"Defined {quoted(index.feature_name(feature))} in {quoted(facet.label)}")
    draft.state(nodes[0], terms.FACET, terms.facet_node(facet.key))
    draft.state(nodes[0], terms.VALUE, index.graph.terms[index.features.value[feature]])
    _state_text(draft, nodes, terms.DEFINITION, definition)
    return draft


def _nodes(working_copy: WorkingCopy, feature: int) -> list[str]:
    return [working_copy.index.feature_node(feature), *working_copy.index.feature_nodes.get(feature, [])]


def _state_text(draft: StatementDraft, nodes: list[str], predicate: str, text: str) -> None:
    """Of the first node, in place of what any of them says. Translations stay."""
    for node in reversed(nodes):
        said = draft.working_copy.curation.terms(node, predicate)
        kept = [term for term in said if is_literal(term) and language_of(term)]
        draft.state(node, predicate, *kept, *([literal(text)] if text and node == nodes[0] else []))


def _refuse_circle(working_copy: WorkingCopy, row: FacetRow, only_if: list[int]) -> None:
    """Two facets that wait for each other would never be asked."""
    rows = {other.number: other for other in facet_rows(working_copy)}
    waiting, seen = list(only_if), set()
    while waiting:
        if (facet := int(working_copy.index.features.facet[waiting.pop()])) == row.number:
            raise EditRefusedError(f"Not saved: that feature itself depends on {quoted(row.name)}.")
        if facet not in seen:
            seen.add(facet)
            waiting += Question.of(working_copy, rows[facet]).only_if

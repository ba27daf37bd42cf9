"""Adding, renaming and removing the entities of a matrix."""

from kxsite.collections.models import EditRefusedError
from kxsite.engine.formats.rdf_writer import literal
from kxsite.text import quoted
from rdfsearch.engine.edits.written import REMOVED, WRITTEN, entity_node, new_entity
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.classes import EVERYTHING
from rdfsearch.engine.graph.curation import LABEL, is_ours, naming_node
from rdfsearch.engine.graph.shares import is_share
from rdfsearch.engine.graph.tensor import Statement
from rdfsearch.engine.graph.terms import node_term, words_of
from rdfsearch.services.edits import statements
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.matrix import Matrix
from rdfsearch.services.edits.values import set_name
from rdfsearch.services.edits.working_copy import WorkingCopy


def add_entity(draft: StatementDraft, name: str) -> str:
    working_copy = draft.working_copy

    def is_taken(term: str) -> bool:
        is_new = (entity_node(term), WRITTEN, term) in draft.wanted
        return is_new or term in working_copy.written.removed or bool(working_copy.statements(term))

    node = new_entity(name, is_taken)
    draft.wanted[entity_node(node), WRITTEN, node] = draft.wanted[node, LABEL, literal(name)] = True
    if working_copy.built and (searched := working_copy.built.scope.chosen) != EVERYTHING:
        draft.wanted[node, vocabulary.TYPE, node_term(searched)] = True
    return node


def rename_entity(draft: StatementDraft, node: str, name: str) -> None:
    """Its name is corrected. Where another would then take its place, the curator's is set above them all."""
    names, chosen = draft.working_copy.names(node), draft.working_copy.curation.terms(naming_node(node), LABEL)
    if not chosen and len({words_of(said[2]) for said in names}) == 1:
        for _, predicate, old in names:
            draft.wanted[node, predicate, old] = False
            draft.wanted[node, predicate, literal(name) + old[old.rindex('"') + 1 :]] = True
    else:
        set_name(draft, node, name)


def remove_entities(matrix: Matrix, keys: list[str]) -> StatementDraft:
    working_copy = matrix.working_copy
    if not (nodes := [node for node in map(matrix.entity, dict.fromkeys(keys)) if node]):
        raise EditRefusedError("That has been removed already.")
    summary = f"Removed {quoted(*map(working_copy.name, nodes))}"
    draft = StatementDraft(working_copy, summary, replaces=True, is_withdrawal=True)
    only_written = set(
        working_copy.dataset.overrides.filter(in_files=False).values_list("subject", "predicate", "value")
    )
    for node in nodes:
        said = working_copy.statements(node)
        for statement in said:
            draft.wanted[statement] = False
            statements.set_share(draft, statement, 1)
        draft.wanted[entity_node(node), WRITTEN, node] = False
        if not said <= only_written:
            draft.wanted[entity_node(node), REMOVED, node] = True
    draft.wanted |= dict.fromkeys(_links_to(working_copy, nodes), False)
    return draft


def _links_to(working_copy: WorkingCopy, nodes: list[str]) -> list[Statement]:
    """They would keep an entity in sight as another's value."""
    graph, wanted = working_copy.graph, set(nodes)
    numbers = [number for number in map(graph.terms.find, nodes) if number is not None]
    built = graph.spelled(graph.mask(numbers)[graph.objects].nonzero()[0])
    links = [*built, *(said for said in working_copy.pending if said[2] in wanted)]
    return [said for said in links if not (is_ours(said[0]) or is_share(said[0]))]

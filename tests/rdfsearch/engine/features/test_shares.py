import pytest

from rdfsearch.engine.edits.changes import Change
from rdfsearch.engine.edits.merge import merge
from rdfsearch.engine.export.table import entities_csv
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers import DEFAULT_BASE, read
from rdfsearch.engine.parsers.tables.lineage import Lineage
from tests.rdfsearch.graphs import facet, form, ntriples

TABLE = """Name,Colour
Crow,black (62%); grey (31%); white (0%)
Dove,grey; white (rarely)
Rook,usually black; sometimes violet
"""
SHARES = {
    ("Crow", "Black"): 0.62,
    ("Crow", "Grey"): 0.31,
    ("Dove", "Grey"): 1,
    ("Dove", "White"): 1 / 15,
    ("Rook", "Black"): 5 / 6,
    ("Rook", "Violet"): 1 / 3,
}


def graph_from(text, name="birds.csv"):
    return Graph.of([read(name, text.encode(), DEFAULT_BASE)])


def shares_in(graph):
    index = DatasetIndex.of(graph)
    features = index.features
    return {
        (index.entity_name(entity), index.feature_name(feature)): float(share)
        for feature in features.of_facet(facet(index, "Colour"))
        for entity, share in zip(features.postings[feature], features.shares_of(feature), strict=True)
    }


def test_a_cell_holds_values_and_how_often_each_is_seen():
    assert shares_in(graph_from(TABLE)) == pytest.approx(SHARES)


def test_shares_are_neither_entities_nor_facets():
    index = DatasetIndex.of(graph_from(TABLE), "*")
    assert {"Crow", "Dove", "Rook"} <= set(map(index.entity_name, range(index.features.entity_count)))
    assert index.features.entity_count == DatasetIndex.of(graph_from(TABLE.replace("%", "")), "*").searchable_count
    assert list(form(index)) == ["Colour"]


def test_a_comma_parts_values_that_have_shares():
    found = shares_in(graph_from('Name,Colour\nCrow,"Usually black, rarely grey"\nDove,White\n'))
    assert found == pytest.approx({("Crow", "Black"): 5 / 6, ("Crow", "Grey"): 1 / 15, ("Dove", "White"): 1})


@pytest.mark.parametrize("cell", ["Sometimes a Great Notion", "Usually not", "Boost (150%)", "Often"])
def test_other_cells_stay_whole(cell):
    assert shares_in(graph_from(f"Name,Colour\nCrow,{cell}\nDove,White\n")) == {("Crow", cell): 1, ("Dove", "White"): 1}


def test_both_exports_keep_the_shares():
    graph = graph_from(TABLE)
    table = "".join(entities_csv(DatasetIndex.of(graph), range(3)))
    assert "black (62%); grey (31%)" in table
    assert "grey; white (rarely)" in table
    assert shares_in(graph_from(table)) == pytest.approx(SHARES)
    assert shares_in(graph_from(ntriples(graph), "birds.nt")) == pytest.approx(SHARES)


def test_a_retracted_value_takes_its_share_along():
    graph = graph_from(TABLE)
    stating = graph.spelled(graph.objects == graph.terms.find('"violet"'))
    violet = next(statement for statement in stating if "column-colour" in statement[1])
    edited, held = merge(graph, [Change(violet, False, True, None)], Lineage())
    assert held == []
    assert "violet" not in ntriples(edited)
    assert "0.333" not in ntriples(edited)
    assert shares_in(edited) == pytest.approx({cell: share for cell, share in SHARES.items() if "Violet" not in cell})

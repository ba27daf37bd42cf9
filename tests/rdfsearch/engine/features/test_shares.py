import io

import pytest
from django.urls import reverse

from rdfsearch import jobs
from rdfsearch.engine.edits.changes import Change
from rdfsearch.engine.edits.merge import merge
from rdfsearch.engine.export.statements import entity_rdf
from rdfsearch.engine.export.table import entities_csv
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from rdfsearch.engine.parsers.shares import reified
from rdfsearch.engine.parsers.tables.lineage import Lineage
from rdfsearch.models import Dataset
from rdfsearch.services import sources
from rdfsearch.services.builds import INDEX
from tests.rdfsearch.graphs import EX, facet, form, graph_of, index_of, ntriples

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


def test_an_entitys_own_record_has_its_shares_and_no_others():
    index = DatasetIndex.of(graph_from(TABLE))
    record = "".join(entity_rdf(index, 0, "nt"))
    assert ('"0.62"' in record, '"0.31"' in record, "0.333" in record) == (True, True, False)


def test_a_broader_value_is_seen_as_often_as_its_narrower_ones_together():
    said = ":crow a :Bird ; :colour :jet, :slate . :dove a :Bird ; :colour :white ."
    said += ":jet skos:broader :dark . :slate skos:broader :dark ."
    for value, share in (("jet", 0.5), ("slate", 0.25)):
        terms = reified(f"<{EX}crow>", f"<{EX}colour>", f"<{EX}{value}>", share)
        said += "".join(f"{s} {p} {o} ." for s, p, o in zip(terms[::3], terms[1::3], terms[2::3], strict=True))
    assert shares_in(graph_of(said))["Crow", "Dark"] == 0.75
    assert "Dark (75%); Jet (50%); Slate (25%)" in "".join(entities_csv(index_of(said), [0]))


def test_an_entitys_page_shows_the_commonest_value_first(client, run_jobs):
    dataset = Dataset.objects.create(slug="birds", title="Birds", is_public=True)
    table = io.BytesIO(b"Name,Colour\nCrow,black (rarely); grey (70%)\nDove,white\nRook,black\n")
    sources.add_sources(dataset, sources.store_files(dataset, [("birds.csv", table)]))
    jobs.BUILD.enqueue(dataset)
    run_jobs()
    dataset.refresh_from_db()
    key = INDEX.load(dataset).entity_key(0)
    page = client.get(reverse("datasets:entity", args=["birds", key])).text
    assert page.index("Grey (70%)") < page.index("Black (rarely)")


def test_two_columns_that_nearly_agree_stay_two_facets():
    rows = "".join(f"Bird {n},colour {n % 6},colour {n % 6}\n" for n in range(30))
    assert set(form(DatasetIndex.of(graph_from("Name,Wing,Back\n" + rows)))) == {"Wing", "Back"}

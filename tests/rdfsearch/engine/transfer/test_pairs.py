import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from rdfsearch.engine.transfer.pairs import Pair, by_query, by_query_and_entity, folds
from rdfsearch.engine.transfer.preprocessing import alternatives, synonyms
from rdfsearch.engine.transfer.sampling import sample_pairs
from rdfsearch.engine.transfer.statements import Graphs
from tests.rdfsearch.graphs import index_of

PAIRS = st.lists(st.builds(Pair, st.sampled_from("bcdefghjkl"), st.integers(0, 30), st.booleans()), min_size=1)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(PAIRS)
def test_folds_share_no_query_and_no_entity(pairs):
    dealt = folds(by_query_and_entity(pairs), 3).tolist()
    for parts in ([pair.query for pair in pairs], [pair.entity for pair in pairs]):
        assert len(set(zip(parts, dealt, strict=True))) == len(set(parts))


def test_two_wordings_of_one_query_stay_together():
    groups = by_query([Pair(query, 0, True) for query in ("Brown owls", "the owl, brown", "grey owls")])
    assert groups[0] == groups[1] != groups[2]


def test_neither_a_sampled_query_nor_a_graph_tells_the_label(shop):
    pairs = sample_pairs(Graphs(shop), list(range(80)), 400, seed=0)
    hits, misses = ([pair for pair in pairs if pair.relevant is wanted] for wanted in (True, False))
    assert len(hits) == len(misses) == 200
    assert sorted(pair.query for pair in hits) == sorted(pair.query for pair in misses)
    assert sorted(pair.entity for pair in hits) == sorted(pair.entity for pair in misses)
    assert np.bincount(by_query_and_entity(pairs)).size == 40


def test_a_miss_is_a_near_neighbour_that_lacks_something_asked_for(shop, monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.transfer.sampling.REWORDED", 0)
    graphs = Graphs(shop)
    for pair in sample_pairs(graphs, list(range(80)), 80, seed=0):
        said = {word for statement in graphs.statements(pair.entity) for word in statement.words}
        assert (set(pair.query.split()) <= said) is pair.relevant
        assert said.intersection(pair.query.split())


def test_queries_are_reworded_with_synonyms(shop):
    asked = {word for pair in sample_pairs(Graphs(shop), list(range(80)), 400, 0) for word in pair.query.split()}
    assert {"sofa", "couch"} <= asked


def test_a_synonym_matches_in_both_directions():
    assert "office" in synonyms("role")
    assert "role" in alternatives("office")


def test_entities_that_say_the_same_give_no_pairs():
    identical = index_of(':a a :Bird ; rdfs:label "Wren" . :b a :Bird ; rdfs:label "Wren" .')
    assert sample_pairs(Graphs(identical), [0, 1], 40, seed=0) == []

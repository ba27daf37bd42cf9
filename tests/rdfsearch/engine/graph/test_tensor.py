from hypothesis import given
from hypothesis import strategies as st

from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import address_key
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from tests.rdfsearch.graphs import ntriples

nodes = st.sampled_from([f"<a:{name}>" for name in ("a", "b", "bb", "é", "z")])
statements = st.sets(st.tuples(nodes, nodes, nodes | st.sampled_from(['"x"', '"x"@en', '"é"', '"𝔸"'])), max_size=8)


def lines(said):
    return "".join(f"{' '.join(statement)} .\n" for statement in sorted(said))


@given(statements.filter(bool), statements, st.data())
def test_an_edited_graph_is_the_graph_of_the_edited_file(original, added, data):
    retracted = data.draw(st.sets(st.sampled_from(sorted(original)))) | data.draw(statements)
    graph = Graph.of([read("a.nt", lines(original).encode(), DEFAULT_BASE)]).edited(added, retracted)
    wanted = original - retracted | added
    terms = sorted({term for statement in wanted for term in statement})
    assert ntriples(graph) == lines(wanted)
    assert graph.terms.unpacked == terms
    assert [graph.key(at) for at in range(len(terms))] == list(map(address_key, terms))


@given(statements.filter(bool))
def test_a_key_finds_its_term_and_any_other_text_finds_none(said):
    graph = Graph.of([read("a.nt", lines(said).encode(), DEFAULT_BASE)])
    assert [graph.with_key(address_key(term)) for term in graph.terms.unpacked] == list(range(len(graph.terms)))
    assert {graph.with_key(key) for key in ("0", "f" * 16, "f" * 17, "-1", "x", address_key("<a:other>"))} == {None}

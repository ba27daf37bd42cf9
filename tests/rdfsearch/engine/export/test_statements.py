import pyoxigraph
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib.compare import isomorphic

from rdfsearch.engine.export.statements import entity_rdf, graph_rdf
from rdfsearch.engine.graph import curation
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from tests.rdfsearch.graphs import EX, graph_of, index_of, turtle

PARSERS = {"ttl": "turtle", "jsonld": "json-ld", "nt": "nt"}
XSD = "http://www.w3.org/2001/XMLSchema#"
IRIS = st.sampled_from(
    [f"{EX}{end}" for end in ("a", "b", "", "a.", "1", "é", "a%20b", "a?b=c#d", "x/a")]
    + ["xsd:a", "urn:isbn:1", str(rdflib.RDF.type), str(rdflib.RDF.first)]
).map(rdflib.URIRef)
NODES = IRIS | st.sampled_from("xyz").map(rdflib.BNode)
TEXTS = st.sampled_from(["007", "1.50", "1E0", "TRUE", f'"^^<{EX}a>']) | st.text(
    "a \"'\\\n\r\t\x00\x7f😀@<", max_size=5
)
KINDS = st.sampled_from(
    [{}, {"lang": "en-gb"}, {"datatype": f"{EX}a"}, *({"datatype": XSD + n} for n in ("integer", "decimal", "double"))]
)


@pytest.fixture(autouse=True)
def literals_as_written(monkeypatch):
    monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", False)
    monkeypatch.setattr("kxsite.engine.formats.rdf_writer.STATEMENTS_PER_CHUNK", 4)
    monkeypatch.setattr("rdfsearch.engine.export.statements.STATEMENTS_PER_CHUNK", 3)


def parsed(chunks, extension="ttl"):
    return rdflib.Graph().parse(data="".join(chunks), format=PARSERS[extension])


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:Serializing weird numerical")
@settings(max_examples=40)
@given(st.lists(st.tuples(NODES, IRIS, NODES | st.tuples(TEXTS, KINDS)), min_size=1, max_size=10))
def test_every_format_gives_back_the_same_graph_with_literals_as_written(statements):
    wanted = rdflib.Graph()
    for subject, predicate, value in statements:
        wanted.add((subject, predicate, rdflib.Literal(value[0], **value[1]) if isinstance(value, tuple) else value))
    graph = Graph.of([read("any.nt", wanted.serialize(format="nt").encode(), DEFAULT_BASE)])
    for extension in PARSERS:
        assert isomorphic(parsed(graph_rdf(graph, extension), extension), wanted), extension


@pytest.mark.parametrize("extension", PARSERS)
def test_a_literals_direction_is_kept(extension):
    text = "".join(graph_rdf(graph_of(':a :says "שלום"@he--rtl .'), extension))
    [found] = pyoxigraph.parse(text, pyoxigraph.RdfFormat.from_extension(extension))
    assert str(found.object) == '"שלום"@he--rtl'


def test_a_graph_is_written_without_unpacking_its_terms():
    graph = graph_of(":a :p 1, 2, 3, 4, 5 . :b :p 1, 2, 3, 4, 5 .")
    assert [chunk.count("\n") for chunk in graph_rdf(graph, "nt")] == [4, 4, 2]
    assert "unpacked" not in vars(graph.terms)


def record(text):
    index = index_of(text, f"{EX}Bird")
    return parsed(entity_rdf(index, index.scope.entity_of(index.graph.terms.find(f"<{EX}wren>")), "ttl"))


def test_an_entity_comes_with_its_blank_nodes_and_the_names_of_its_values():
    own = """:wren a :Bird ; :eats :ants ; :nests :wood ; :calls ("tic" "churr") ; :ring _:one ; :fears _:owl .
        _:one :next _:two . _:two :next _:one . _:owl rdfs:label "Owl" .
        :ants rdfs:label "Ants", "Fourmis"@fr . :wood xl:prefLabel :name . :name xl:literalForm "Wood" ."""
    others = ':ants :legs 6 . _:owl a :Bird ; :eats :wren, :mice . :mice rdfs:label "Mice" .'
    assert isomorphic(record(own + others), rdflib.Graph().parse(data=turtle(own)))


def test_what_curators_hid_stays_out_of_an_entitys_download():
    def hide(path):
        return f'{curation.facet_node(curation.path_key(path))} {curation.PATH} "{path}" ; {curation.HIDDEN} true .'

    colour = curation.path_key(f"<{EX}colour>")
    found = record(
        f""":wren a :Bird ; :price 5 ; :colour "brown", "secret" ; :nest [ :grid "SU123" ; :height 2 ] .
        {hide(f"<{EX}price>")} {hide(f"<{EX}nest>/<{EX}grid>")}
        {curation.feature_node(colour, '"secret"')} {curation.FACET} {curation.facet_node(colour)} ;
            {curation.VALUE} "secret" ; {curation.HIDDEN} true ."""
    )
    wanted = ':wren a :Bird ; :colour "brown" ; :nest [ :height 2 ] .'
    assert isomorphic(found, rdflib.Graph().parse(data=turtle(wanted)))

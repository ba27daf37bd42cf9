import pytest

from rdfsearch.engine.graph.labels import Labels
from rdfsearch.engine.graph.terms import is_code, web_address, words_from
from tests.rdfsearch.graphs import EX, graph_of


@pytest.mark.parametrize(
    ("statements", "label"),
    [
        (':x rdfs:label "Amsel"@de, "Blackbird"@en-GB .', "Blackbird"),
        (':x rdfs:label "Merel"@nl-BE .', "Merel"),
        (':x rdfs:label "Amsel"@de ; skos:altLabel "Ouzel"@en .', "Amsel"),
        (':x skos:prefLabel "Heath" ; rdfs:label "heathland" .', "Heath"),
        (':x xl:prefLabel [ xl:literalForm "Wetland"@en ] .', "Wetland"),
        (':x schema:name "Wren" .', "Wren"),
        (':x :P102_has_title [ rdf:value "Owl" ] .', "Owl"),
        (':x rdfs:label "  ", "Say \\"hi\\"\\n now"@fr .', 'Say "hi" now'),
        (':x :label :emi . :y :label :emi . :emi rdfs:label "EMI" .', "X"),
    ],
)
def test_a_node_is_named_in_any_vocabulary_and_in_english_first(statements, label):
    graph = graph_of(statements)
    assert Labels.of(graph).name(graph, graph.terms.find(f"<{EX}x>")) == label


@pytest.mark.parametrize(
    ("iri", "words"),
    [
        ("http://example.org/wo/livesIn", "Lives in"),
        ("http://example.org/life/Red_fox#species", "Red fox"),
        ("http://example.org/terms#fish", "Fish"),
        ("http://example.org/Terms.owl#fish", "Fish"),
        ("http://example.org/crm/P14_carried_out_by", "Carried out by"),
        ("http://example.org/Caf%C3%A9/", "Café"),
        ("http://example.org/hasISBNCode", "Has ISBN code"),
        ("urn:animals:otter", "Otter"),
    ],
)
def test_an_unlabelled_node_is_named_by_the_words_in_its_iri(iri, words):
    assert words_from(f"<{iri}>") == words


def test_codes_are_told_from_words():
    assert [name for name in ("Q11173", "300312355", "Vitamin C", "Map.gif", "H2O") if is_code(name)] == [
        "Q11173",
        "300312355",
        "Map.gif",
    ]


def test_only_web_addresses_become_links():
    terms = ["<https://example.org/a>", "<javascript:alert(1)>", "<file:///etc/hosts>", '"http://example.org/b"']
    assert list(map(web_address, terms)) == ["https://example.org/a", None, None, "http://example.org/b"]

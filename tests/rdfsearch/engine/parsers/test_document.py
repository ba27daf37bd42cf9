import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse, serialize

from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from rdfsearch.engine.parsers.notes import MAX_NOTES_PER_ACTION

BIRDS = {'heron name "Héron"@fr', "heron eats fish", 'wren name "Wren"', "wren eats insects"}
FILES = {
    "N-Triples": """<e:heron> <e:name> "Héron"@fr .
<e:heron> <e:eats> <e:fish> .
<e:wren> <e:name> "Wren" .
<e:wren> <e:eats> <e:insects> .
""",
    "N-Quads": """<e:heron> <e:name> "H\\u00E9ron"@FR <e:g> .
<e:heron> <e:eats> <e:fish> _:g .
<e:heron> <e:eats> <e:fish> .
<e:wren> <e:name> "Wren" <e:g> .
<e:wren> <e:eats> <e:insects> <e:g> .
""",
    "Turtle": """@prefix : <e:> .
:heron :name "Héron"@fr ;
    :eats :fish .
:wren :name '''Wren''' ;
    :eats :insects .
""",
    "TriG": """PREFIX : <e:>
:g { :heron :name "Héron"@fr ; :eats :fish }
{ :wren :name "Wren" . :wren :eats :insects . }
""",
    "RDF/XML": """<?xml version="1.0" encoding="utf-8"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="e:">
<rdf:Description rdf:about="e:heron"><e:name xml:lang="fr">Héron</e:name><e:eats rdf:resource="e:fish"/>
</rdf:Description>
<rdf:Description rdf:about="e:wren"><e:name>Wren</e:name><e:eats><rdf:Description rdf:about="e:insects"/></e:eats>
</rdf:Description>
</rdf:RDF>
""",
    "JSON-LD": """{"@context": {"@vocab": "e:"}, "@graph": [
{"@id": "e:heron", "name": {"@value": "Héron", "@language": "fr"}, "eats": {"@id": "e:fish"}},
{"@id": "e:wren", "name": "Wren", "eats": [{"@id": "e:insects"}]}
]}
""",
}


@pytest.mark.parametrize("syntax", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_format_is_told_by_content_however_it_was_saved(reading, syntax, encoding, line_end):
    birds = reading(FILES[syntax].replace("\n", line_end).encode(encoding))
    assert (birds.document.format, birds.statements, birds.notes) == (syntax, BIRDS, [])
    assert (birds.document.triples.shape, birds.document.triples.dtype) == ((4, 3), np.int32)


@pytest.mark.parametrize("syntax", FILES)
def test_a_cut_anywhere_keeps_what_came_before_and_invents_nothing(reading, syntax):
    data = FILES[syntax].encode()
    for length in range(len(data)):
        assert reading(data[:length]).statements <= BIRDS, data[:length]
    cut = reading(data[: data.index(b"insects") + 3])
    assert cut.statements == BIRDS - {"wren eats insects"}
    assert "skipped" in cut.report


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("<!doctype html><title>503</title>", "HTML page"),
        ('<?xml version="1.0"?>\n<html xmlns="http://www.w3.org/1999/xhtml"/>', "HTML page"),
        ("@prefix : <e:> .", "only prefixes"),
        ("Birds seen in May\nA heron, twice.\n", "not RDF"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not RDF"),
        ("<Error><Code>AccessDenied</Code></Error>", "not RDF/XML"),
        ('<urlset xmlns="e:"><url><loc>e:heron</loc></url></urlset>', "not RDF/XML"),
        ('{"error": "gone"}', "not JSON-LD"),
        ('{"e:p":' * 5000, "nested too deeply"),
        ("<e:a> <e:b> " + "<<( <e:a> <e:b> " * 20_000, "ends in the middle"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_without_statements_is_skipped_with_its_cause(reading, content, cause):
    nothing = reading(content)
    assert nothing.document.triples.shape == (0, 3)
    assert [action for action, _ in nothing.notes] == ["skipped"]
    assert cause in nothing.report


def test_relative_iris_follow_the_base_and_not_the_file_name():
    assert read("a.ttl", b"<#heron> <eats> <../fish> .", "http://example.org/x/y").terms == [
        "<http://example.org/x/y#heron>",
        "<http://example.org/x/eats>",
        "<http://example.org/fish>",
    ]
    assert read("a.ttl", b"<heron> a <Bird> .", DEFAULT_BASE).terms[0] == "<https://kx.invalid/data/heron>"


def test_a_base_that_is_no_iri_is_named():
    assert "the base birds is not" in read("a.ttl", b"<heron> a <Bird> .", "birds").notes[0].message


def test_literals_keep_their_spelling(reading):
    assert reading("<e:a> <e:b> 007, +1.50 .").statements == {
        'a b "007"^^<http://www.w3.org/2001/XMLSchema#integer>',
        'a b "+1.50"^^<http://www.w3.org/2001/XMLSchema#decimal>',
    }


def test_windows_line_ends_do_not_enter_long_strings(reading):
    assert reading('<e:a> <e:b> """one\r\ntwo""" .\r\n').statements == {'a b "one\\ntwo"'}


def test_notes_are_capped_and_the_rest_counted(reading):
    broken = reading("<e:a> <e:b> .\n<e:a> <e:b> <e:c> .\n" * (MAX_NOTES_PER_ACTION + 7))
    assert len(broken.notes) == MAX_NOTES_PER_ACTION + 1
    assert broken.document.notes[-1].message == "and 7 more, not listed"


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.text(st.sampled_from("a é\"'\\\n\t<>&.#@^{}\u2028😀"), max_size=8), min_size=1, max_size=4),
    st.sampled_from([RdfFormat.N_TRIPLES, RdfFormat.TURTLE, RdfFormat.RDF_XML, RdfFormat.JSON_LD]),
)
def test_any_text_comes_back_as_written(reading, texts, syntax):
    triples = [Triple(NamedNode("e:a"), NamedNode("http://example.org/b"), Literal(text)) for text in texts]
    assert {" ".join(row) for row in reading(serialize(triples, format=syntax)).rows} == set(map(str, triples))


@settings(derandomize=True, deadline=None, max_examples=500)
@given(
    st.sampled_from(list(FILES.values())),
    st.lists(
        st.tuples(
            st.integers(0, 400),
            st.integers(0, 4),
            st.sampled_from([b"", b"\xe9", b"\\ud800", b'"""', *(bytes([byte]) for byte in b' \n\0"<>[]{}(&;,.:@\\/')]),
        ),
        max_size=4,
    ),
)
def test_damage_never_raises_and_always_leaves_valid_statements(reading, text, edits):
    data = text.encode()
    for position, length, insertion in edits:
        position %= len(data)
        data = data[:position] + insertion + data[position + length :]
    damaged = reading(data)
    lines = [" ".join(row) for row in damaged.rows]
    assert [str(quad) for quad in parse("".join(f"{line} .\n" for line in lines), RdfFormat.N_TRIPLES)] == lines
    assert lines or "skipped" in damaged.report
    assert "the rest of the file" not in damaged.report
    damaged.report.encode()

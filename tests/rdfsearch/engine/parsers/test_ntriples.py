import pytest

from rdfsearch.engine.parsers.iris import encoded


@pytest.mark.parametrize("graph", ["", "<e:g> "])
@pytest.mark.parametrize(
    "bad",
    [
        b"<e:a> <e:b> .",
        b'<e:a> <e:b> "open .',
        b'"text" <e:b> <e:c> .',
        b"<e:a> _:b <e:c> .",
        b'<e:a> <e:b> "caf\xe9" .',
        b'<e:a> <e:b> "\\q" .',
        b"<e:a> <e:b> <<( <e:a> <e:b> <e:c> )>> .",
        b"Connection reset",
    ],
)
def test_a_bad_line_deep_in_a_dump_costs_only_itself(reading, bad, graph):
    lines = [f'<e:bird{number}> <e:name> "Bird" {graph}.'.encode() for number in range(3000)]
    dump = reading(b"\n".join([*lines[:2500], bad, *lines[2500:], b""]))
    assert dump.statements == {f'bird{number} name "Bird"' for number in range(3000)}
    assert dump.notes == [("skipped", 2501)]
    assert len(dump.document.terms) == 3002


def test_a_space_in_an_iri_is_encoded_but_not_one_in_text(reading):
    quads = reading('# photos\n<e:grey heron> <e:says> "<a b>" <e:my graph> .\n')
    assert quads.statements == {'grey%20heron says "<a b>"'}
    assert quads.notes == [("repaired", 2), ("repaired", 2)]


def test_other_spellings_of_a_term_are_one_term(reading):
    lines = '<e:a> <e:b> "A" .\n<e:a> <e:b> "\\u0041"^^<http://www.w3.org/2001/XMLSchema#string> .\n'
    assert reading(lines).rows == [("<e:a>", "<e:b>", '"A"')]


def test_turtle_may_start_like_n_triples(reading):
    mixed = reading('<e:a> <e:b> <e:c> .\n<e:a> <e:b> """\n<e:x> <e:y> <e:z> .\n""" .\n<e:a> <e:b> no:c .\n')
    assert mixed.statements == {"a b c", 'a b "\\n<e:x> <e:y> <e:z> .\\n"'}
    assert mixed.notes == [("skipped", 5)]


@pytest.mark.parametrize(
    ("written", "valid"),
    [
        ("http://example.org/a|b[1]", "http://example.org/a%7Cb%5B1%5D"),
        ("http://example.org/100%/a%20b", "http://example.org/100%25/a%20b"),
        ("http://example.org/é#a#b", "http://example.org/é#a%23b"),
        (" http://[::1]/a b ", "http://[::1]/a%20b"),
    ],
)
def test_only_forbidden_characters_are_encoded(written, valid):
    assert encoded(written) == valid

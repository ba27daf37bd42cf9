import json
import socket

import pytest

from rdfsearch.engine.parsers import jsonld


@pytest.mark.parametrize(
    "context",
    [
        "https://schema.org",
        "http://schema.org/",
        "https://www.schema.org/docs/jsonldcontext.json",
        ["https://schema.org/", {"x": "e:x"}],
        {"@import": "https://schema.org/"},
    ],
)
def test_schema_org_is_understood_offline(reading, context):
    wren = reading(json.dumps({"@context": context, "id": "e:wren", "type": "Taxon", "name": "e:x", "image": "e:jpg"}))
    assert wren.notes == []
    assert wren.statements == {
        "wren a <http://schema.org/Taxon>",
        'wren <http://schema.org/name> "e:x"',
        "wren <http://schema.org/image> jpg",
    }


@pytest.mark.parametrize(
    "spelling", ['"URL"', '["https://schema.org", "URL"]', '{"@import": "URL"}', '{"e:p": {"@context": "URL"}}']
)
def test_a_remote_context_is_named_and_never_fetched(reading, tmp_path, spelling):
    (tmp_path / "context").write_text('{"@context": {}}')
    with socket.create_server(("127.0.0.1", 0)) as server:
        for address in (f"http://127.0.0.1:{server.getsockname()[1]}/context", (tmp_path / "context").as_uri()):
            inner = f'{{"@context": {spelling.replace("URL", address)}, "@id": "e:b", "e:p": {{"@id": "e:c"}}}}'
            nested = reading(f'{{"@id": "e:a", "e:name": "A",\n"e:knows": {inner}}}')
            assert (nested.statements, nested.notes) == ({'a name "A"'}, [("skipped", 2)])
            assert address in nested.report
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("faulty", "kept", "action"),
    [
        ('"p": {"@id": 5, "q": "x"},', set(), "skipped"),
        ('"p": ["x", {"@value": "y", "@id": "e:y"}],', {'a p "x"'}, "skipped"),
        ('"p": {"@value": "y", "@language": "en_GB"},', set(), "skipped"),
        ('"p": {"@id": e:b, "q": "x"},', set(), "skipped"),
        ('"p": "a "quoted" word",', set(), "skipped"),
        ('"p": ,', set(), "skipped"),
        ('"p": "x", "p": "y",', {'a p "x"'}, "skipped"),
        ('"p": ["x",],', {'a p "x"'}, "repaired"),
        ('"p": "x" "q": "y",', {'a p "x"', 'a q "y"'}, "repaired"),
        ('"p": {"@id": "e:grey heron"},', {"a p grey%20heron"}, "repaired"),
    ],
)
def test_a_fault_costs_only_itself(reading, faulty, kept, action):
    node = reading(f'{{"@context": {{"@vocab": "e:"}}, "@id": "e:a", "before": "1",\n{faulty}\n"after": "2"}}')
    assert node.statements == kept | {'a before "1"', 'a after "2"'}
    assert set(node.notes) == {(action, 2)}


def test_a_missing_brace_does_not_give_one_node_the_values_of_the_next(reading):
    nodes = reading('[{"@id": "e:a", "e:p": "1",\n{"@id": "e:b", "e:q": "2"}]')
    assert (nodes.statements, set(nodes.notes)) == ({'a p "1"', 'b q "2"'}, {("repaired", 2)})


def test_a_key_that_the_context_lacks_is_reported_unless_it_is_meant_to_be_ignored(reading):
    node = reading('{"@context": {"ignored": null}, "@id": "e:a", "e:p": "1", "ignored": "2",\n"colour": "grey"}')
    assert (node.statements, node.notes) == ({'a p "1"'}, [("skipped", 2)])


def test_json_lines_are_read(reading):
    assert reading('{"@id": "e:a", "e:p": "1"}\n{"@id": "e:b", "e:p": "2"}\n').statements == {'a p "1"', 'b p "2"'}


def test_endless_faults_under_a_long_context_are_refused(reading, monkeypatch):
    monkeypatch.setattr(jsonld, "ALWAYS_ALLOWED_TRIAL_BYTES", 0)
    nodes = reading(json.dumps({"@context": {"p": "e:" + "p" * 20_000}, "@graph": [{"@id": 5}] * 500}))
    assert nodes.report == "skipped: birds: it has too many faults to read around; line 1: @id value must be a string"


def test_a_standard_prefix_need_not_be_in_the_context(reading):
    read = reading('{"@id": "e:heron",\n"rdfs:label": "Heron"}')
    assert read.statements == {'heron <http://www.w3.org/2000/01/rdf-schema#label> "Heron"'}
    assert read.notes == [("repaired", 2)]

import pytest
import rdflib
from django.core.management import CommandError, call_command
from django.urls import reverse

from rdfsearch.engine.graph.terms import address_key
from rdfsearch.models import Dataset
from tests.rdfsearch.graphs import EX, add_file


def whole(extension):
    return reverse("datasets:export", args=["birds", extension])


def one(extension, name="wren"):
    return reverse("datasets:export_entity", args=["birds", address_key(f"<{EX}{name}>"), extension])


def test_the_page_and_the_command_give_a_curator_the_same_file(dataset, curator, outsider, client, capsysbinary):
    page = curator.get(reverse("datasets:manage", args=["birds"])).text
    for extension, typed in {"ttl": "Turtle", "jsonld": "json-ld", "nt": "ntriples", "csv": "CSV"}.items():
        reply = curator.get(whole(extension))
        call_command("export_rdf", "birds", "--format", typed)
        assert b"Tawny owl" in (data := reply.getvalue()) and data == capsysbinary.readouterr().out
        assert reply["Content-Disposition"] == f'attachment; filename="birds.{extension}"' and whole(extension) in page
    assert [each.get(whole("ttl")).status_code for each in (outsider, client)] == [403, 302]
    assert curator.get(whole("xml")).status_code == 404


def test_while_the_build_lags_rdf_is_current_and_the_spreadsheet_waits(dataset, curator):
    add_file(dataset, ':swift a :Bird ; rdfs:label "Swift" .', "more.ttl", separate=True)
    assert b"Swift" in curator.get(whole("ttl")).getvalue()
    assert "is not ready" in curator.get(whole("csv"), follow=True).text
    with pytest.raises(CommandError, match="is not ready"):
        call_command("export_rdf", "birds", "--format", "csv")


def test_whoever_may_see_an_entity_may_download_it(dataset, curator, outsider, client):
    assert one("jsonld") in client.get(one("ttl").removesuffix(".ttl")).text
    found = rdflib.Graph().parse(data=client.get(one("ttl")).getvalue())
    assert set(found.subjects()) == {rdflib.URIRef(f"{EX}wren")} and len(found) == 6
    assert client.get(one("csv")).getvalue().splitlines()[1].startswith(b"Wren,")
    assert [client.get(url).status_code for url in (one("xml"), one("ttl", "river"))] == [404, 404]
    Dataset.objects.update(is_public=False)
    assert [each.get(one("nt")).status_code for each in (curator, outsider, client)] == [200, 404, 404]

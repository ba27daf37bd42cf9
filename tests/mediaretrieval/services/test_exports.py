import csv
import io

import pytest
import rdflib
from django.core.management import CommandError, call_command
from django.urls import reverse

from mediaretrieval.models import Item, TagSuggestion
from tests.mediaretrieval.albums import png, send

SCHEMA = rdflib.Namespace("https://schema.org/")
PICTURES = {"a/1.png": png(1), "b/1.png": png(2), "2008_01.png": png(3)}
SAID = [
    ('Two lines,\n"quoted", rosé', ["Washington, D.C."], "© Tate", "https://creativecommons.org/licenses/by/4.0/"),
    ("", ["Paris, Texas"], "", "CC0"),
    ("=1+1 dogs\n- one", [], "@tate", "007"),
]
FIELDS = ("description", "tags", "credit", "licence")


@pytest.fixture
def library(run_jobs):
    library = send(PICTURES).library
    run_jobs()
    for item, said in zip(library.items.all(), SAID, strict=True):
        library.items.filter(pk=item.pk).update(**dict(zip(FIELDS, said, strict=True)))
    TagSuggestion.objects.create(item=item, tag="wolf")
    cluster = library.clusters.create(curator_name="Pets")
    page = {"kind": "page", "title": "=Dogs", "address": "https://example.org/dogs", "tags": ["pet", "dog"]}
    library.items.create(name="2008_01", description="A page", cluster=cluster, published=False, **page)
    return library


def exported(capsysbinary, *options):
    call_command("export_library", "farm", *options)
    return capsysbinary.readouterr().out


def test_the_sheet_gives_the_same_pictures_the_same_annotations(library, capsysbinary, run_jobs):
    data = exported(capsysbinary)
    send(PICTURES | {"sheet.csv": data}, slug="copy")
    run_jobs()
    assert list(Item.objects.filter(library__slug="copy").values_list(*FIELDS)) == SAID
    last = list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))[-1]
    assert last == ["", "A page", "pet; dog", "", "", "'=Dogs", "https://example.org/dogs", "Pets", "page", "no"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_rdf_says_what_people_said_and_is_for_curators(library, capsysbinary, curator, outsider, client):
    data = exported(capsysbinary, "--format", "turtle")
    graph = rdflib.Graph().parse(data=data)
    first = rdflib.URIRef(f"http://127.0.0.1:8000{library.items.first().get_absolute_url()}")
    assert str(graph.value(first, SCHEMA.description)) == SAID[0][0]
    assert graph.value(first, SCHEMA.license) == rdflib.URIRef(SAID[0][3])
    assert set(map(str, graph.objects(None, SCHEMA.keywords))) == {"Washington, D.C.", "Paris, Texas", "pet", "dog"}
    page = graph.value(None, SCHEMA.url, rdflib.URIRef("https://example.org/dogs"))
    assert set(map(str, graph.objects(page, SCHEMA.isPartOf / SCHEMA.name))) == {"Farm", "Pets"}

    url = reverse("libraries:export", args=["farm", "jsonld"])
    assert url in curator.get(reverse("libraries:manage", args=["farm"])).text
    downloaded = curator.get(url, headers={"host": "127.0.0.1:8000"}).getvalue()
    assert set(rdflib.Graph().parse(data=downloaded, format="json-ld")) == set(graph)
    assert [each.get(url).status_code for each in (outsider, client)] == [403, 302]
    assert curator.get(url.replace("jsonld", "xml")).status_code == 404


def test_an_unknown_library_is_named(db):
    with pytest.raises(CommandError, match="no library called 'farm'"):
        call_command("export_library", "farm")

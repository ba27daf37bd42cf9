import csv
import io

import pytest
import rdflib
from django.core.management import CommandError, call_command
from django.urls import reverse
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kxsite.engine.formats.csv_writer import csv_chunks
from kxsite.engine.formats.text import clean
from mediaretrieval import jobs
from mediaretrieval.engine.images.annotation import Annotation, distinct_tags
from mediaretrieval.engine.images.sheet import EXPORT_HEADER, read_sheet, tag_cell
from mediaretrieval.models import Item, Library, TagSuggestion
from mediaretrieval.services.exports import export_library
from tests.mediaretrieval.albums import png, send, with_keywords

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
    assert last == [
        "",
        "A page",
        "pet; dog",
        "",
        "",
        "'=Dogs",
        "https://example.org/dogs",
        "Pets",
        "page",
        "no",
        *[""] * 3,
    ]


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


TEXT = st.lists(st.sampled_from([*"ab;,|\"' =-+@#1\n\té\\", "no", "NA"]), max_size=6).map("".join).map(clean)
TAGS = st.lists(TEXT, max_size=3).map(distinct_tags)
PATHS = st.sampled_from(["a.png", "A.png", "may/a.png", "=b.png"])


def imported(files, slug):
    upload = send(files, slug=slug)
    assert jobs.IMPORT.run_here(upload).state == "done"
    return upload.library


@settings(max_examples=40)
@given(st.lists(st.tuples(PATHS, TEXT, TAGS, TEXT, TEXT, st.booleans()), min_size=1, max_size=3))
@example([("a.png", "", ["a;b", "c|d", '"e"'], "", "", False), ("a.png", "", ["f, g"], "", "", True)])
def test_any_library_s_sheet_gives_its_photos_the_same_words_and_keeps_the_unpublished_so(db, rows):
    Library.objects.all().delete()
    photos = [with_keywords(png(number), "erased by the curator") for number in range(len(rows))]
    for photo, (path, *values) in zip(photos, rows, strict=True):
        library = imported({path: photo}, "farm")
        library.items.filter(pk=library.items.last().pk).update(
            **dict(zip([*FIELDS, "published"], values, strict=True))
        )
    sheet = "".join(export_library(library, "csv", "")).encode()
    copy = imported(
        {f"{number}/{rows[number][0]}": photo for number, photo in enumerate(photos)} | {"s.csv": sheet}, "copy"
    )
    assert list(copy.items.values_list(*FIELDS, "published")) == [row[1:] for row in rows]


@settings(max_examples=300)
@given(TEXT, TAGS)
def test_any_words_are_read_back_as_they_were_written(description, tags):
    row = ["a.png", description, tag_cell(tags), *[""] * 10]
    [read] = read_sheet("s.csv", "".join(csv_chunks([EXPORT_HEADER, row])).encode()).rows
    assert read.annotation == Annotation(description, tags)


@pytest.mark.parametrize("file", ["1.png", "elsewhere/1.png"])
def test_a_row_that_says_no_holds_back_every_picture_that_it_may_mean(db, file):
    sheet = f"file,published\n{file},no\n2008_01.png,12 May 1932".encode()
    assert list(imported(PICTURES | {"s.csv": sheet}, "farm").items.values_list("published", flat=True)) == [
        False,
        False,
        True,
    ]


def test_a_sheet_unpublishes_a_picture_that_was_there_but_never_publishes_one(db):
    library = imported(PICTURES, "farm")
    library.items.filter(name="2008_01.png").update(published=False)
    imported({"s.csv": b"file,published\na/1.png,No\n2008_01.png,yes"}, "farm")
    assert list(library.items.values_list("published", flat=True)) == [False, True, False]

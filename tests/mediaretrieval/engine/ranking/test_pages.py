import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kxsite.engine import builds
from kxsite.engine.encoders import TextEncoders
from mediaretrieval.engine.baps import segment
from mediaretrieval.engine.ranking import METHODS, Document, LibraryIndex, search
from mediaretrieval.services.maintenance import DEMO_PAGES


def page(number, title, *blocks, tags=(), site=""):
    return Document(number, tags=tags, is_page=True, title=title, blocks=blocks, site=site)


FILLER = ["The council met again and put off the vote until the following week."] * 200
IMAGES = [
    Document(1, "A heron on its nest", ["marsh"]),
    Document(2, "A beach without people"),
    Document(3, "A grey kettle"),
]
PAGES = [
    page(10, "Herons", "The grey heron nests in tall trees.", tags=["Wading birds"], site="www.birds.example"),
    page(11, "Tides", "A heron waits by the sea wall.", "Grey mud lies below.", tags=["marsh"], site="a.birds.example"),
    page(12, "Minutes", *FILLER, "Lastly, the lighthouse will be painted.", tags=["C++"], site="seabirds.example"),
    page(13, "Baking", "Bread without gluten needs a hot oven.", tags=["C"]),
    page(14, "Ploughing", "The tractor turned at the wall by the sea."),
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("builds")
    return builds.read(folder / builds.write(folder, 1, LibraryIndex.of(IMAGES + PAGES)), LibraryIndex)


def found(index, text="", **options):
    return [hit.id for hit in search(index, text, **options).hits]


def highlighted(hit):
    return [text for text, marked in hit.snippet.pieces if marked]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("heron", {1, 10, 11}),
        ("tides", {11}),
        ('"sea wall"', {11}),
        ("heron -nest", {11}),
        ('wall -"sea wall"', {14}),
        ("wall -bird", {11, 14}),
        ("bread without gluten", {13}),
        ("tag:marsh", {1, 11}),
        ("heron -tag:MARSH", {10}),
        ('tag:"wading birds"', {10}),
        ("heron tag:“wading birds”", {10}),
        ("tag:c", {13}),
        ("tag:c++", {12}),
        ("tag:marsh tag:c", set()),
        ("heron tag:unknown", set()),
        ("site:birds.example", {10, 11}),
        ("heron site:https://A.birds.example/tides", {11}),
        ("site:a.birds.example site:seabirds.example", {11, 12}),
        ("heron -site:birds.example", {1}),
        ("site:/", set()),
        ("zzzz", set()),
        ("", set()),
    ],
)
def test_a_query_finds(index, text, expected):
    assert set(found(index, text)) == expected


def test_a_phrase_lies_within_one_block_and_holds_no_filter(index):
    assert search(index, '"wall grey"').note and search(index, '"heron tag:marsh"').note
    assert not search(index, '"sea wall"').note


def test_the_marks_in_pasted_prose_rule_nothing_out(index):
    results = search(index, 'I read that the tractor turned by the "sea wall" when it was ploughing there')
    assert results.hits[0].id == 14 and "plain words" in results.note
    pasted = "Our notes on what we saw there: -tractor turned at the wall -ploughing by the sea. " * 2
    assert found(index, pasted)[0] == 14


def test_a_page_with_a_stray_word_of_a_question_is_only_a_looser_match(index):
    assert found(index, "which oven temperature suits porcelain glazes") == []
    assert found(index, "which oven temperature suits porcelain glazes", looser=True) == [13]


def test_one_kind_can_be_asked_for(index):
    assert found(index, "heron", kind="image") == [1]
    assert found(index, "heron", kind="page") == [10, 11]


def test_whole_matches_of_either_kind_come_before_partial_ones(index):
    assert set(found(index, "heron nest")[:2]) == {1, 10}


def test_the_end_of_a_long_page_is_found_and_quoted(index):
    (hit,) = search(index, "painting lighthouses").hits
    assert hit.snippet.text == "Lastly, the lighthouse will be painted."
    assert highlighted(hit) == ["lighthouse", "painted"]


def test_a_kind_of_the_thing_asked_for_is_highlighted(index):
    (hit,) = search(index, "vehicle").hits
    assert highlighted(hit) == ["tractor"]


def test_only_pages_have_snippets_and_one_found_by_its_title_is_quoted_from_its_start(index):
    assert search(index, "kettle").hits[0].snippet is None
    assert search(index, "baking").hits[0].snippet.text == "Bread without gluten needs a hot oven."


def test_the_passage_with_the_phrase_is_quoted_though_another_has_its_words_more_often():
    documents = [page(1, "", "Wall and sea and wall and sea.", *FILLER, "They mended the sea wall."), PAGES[3]]
    assert highlighted(search(LibraryIndex.of(documents), '"sea wall"').hits[0]) == ["sea wall"]


def test_a_page_is_found_by_the_meaning_of_its_last_passage():
    class Upward:
        def texts(self, texts):
            return np.float32([[0, 1]])

    vectors = np.float32([[1, 0]] * sum(len(document.passages) for document in PAGES[1:3]))
    vectors[-1] = [0, 1]
    (hit,) = search(LibraryIndex.of(PAGES[1:3], passages=vectors), "decorate", encoders=TextEncoders(Upward())).hits
    assert (hit.id, hit.reasons) == (12, ["A passage is close in meaning"])


def test_more_like_a_page_gives_pages(index):
    assert found(index, like=10)[0] == 11
    assert 1 not in found(index, like=10)


def test_long_pages_are_not_alike_merely_for_being_long():
    files = sorted(DEMO_PAGES.glob("*.html"))
    index = LibraryIndex.of([page(at, "", segment(file.read_bytes()).text) for at, file in enumerate(files)])
    example = files.index(DEMO_PAGES / "finding-andromeda.html")
    assert [files[at].stem for at in found(index, like=example)] == ["telescopes-in-orbit"]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_a_page_by_its_content(index, method):
    assert found(index, "gluten", method=method)[0] == 13


@given(st.lists(st.sampled_from(["tag:", "site:", "-", '"', " ", "heron", "not ", "é", "\0", "."])).map("".join))
def test_any_query_is_answered_with_distinct_items(index, text):
    ids = found(index, text)
    assert len(ids) == len(set(ids))

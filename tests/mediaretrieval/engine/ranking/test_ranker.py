import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kxsite.engine import builds
from mediaretrieval.engine.ranking import METHODS, Document, LibraryIndex, search

ENTRIES = [
    Document(10, "A heron on its nest", ["heron", "nest"]),
    Document(11, "A heron in flight", ["heron"]),
    Document(12, "A red tractor in a field", ["farm"]),
    Document(13, "Geese on a field, red sky"),
    Document(14, "A beach without people"),
    Document(15, "Children on a beach", ["Tönning", "1932"]),
    Document(16, "No entry sign", ["sign", "entry"]),
    Document(17, name="lighthouse_04.jpg"),
    Document(18, "A couch by the beach"),
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """As the web process has it: read-only, from a build."""
    folder = tmp_path_factory.mktemp("builds")
    return builds.read(folder / builds.write(folder, 1, LibraryIndex.of(ENTRIES)), LibraryIndex)


def found(index, text="", **options):
    return [hit.id for hit in search(index, text, **options).hits]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("vehicle", {12}),
        ("birds", {10, 11, 13}),
        ("goose", {13}),
        ("sofa", {18}),
        ("tonning", {15}),
        ("lighthouse", {17}),
        ("heron without nests", {11}),
        ("heron -flight", {10}),
        ("field, no birds", {12}),
        ("beach -Tönning", {14, 18}),
        ('"red tractor"', {12}),
        ("red tractor", {12}),
        ("tracter", {12}),
        ("tractor, sofa or goose", {12, 13, 18}),
        ('"on a"', {13, 15}),
        ('"without people"', {14}),
        ("-animal -beach", {12, 16, 17}),
        ("xqzjv wfkpt", set()),
        ("submarine", set()),
        ("?!", set()),
        ("", set()),
    ],
)
def test_what_is_found(index, text, expected):
    assert set(found(index, text)) == expected


def test_an_item_that_denies_a_thing_is_first_without_it_and_last_with_it(index):
    assert found(index, "beach without people") == [14, 18]
    assert (found(index, "people"), found(index, "people", looser=True)) == ([15], [15, 14])
    assert found(index, "no entry sign")[0] == 16


def test_partial_matches_are_counted_apart_and_come_last(index):
    results = search(index, "heron nest", looser=True)
    assert [(hit.id, hit.is_likely) for hit in results.hits] == [(10, True), (11, False)]
    assert (results.total, results.looser) == (1, 1)


def test_if_nothing_has_a_phrase_the_nearest_are_shown_with_a_note(index):
    results = search(index, '"red field"')
    assert {hit.id for hit in results.hits} == {12, 13}
    assert results.note.startswith("Nothing has the quoted words")
    assert not any("phrase" in reason for hit in results.hits for reason in hit.reasons)


def test_typos_are_corrected_unless_quoted_or_asked_for_as_typed(index):
    results = search(index, "red Tracter tag:farm")
    assert (results.text, results.corrections) == ("red tractor tag:farm", [("Tracter", "tractor")])
    assert found(index, "vehicel") == [12]
    assert found(index, "tracter", correct=False) == found(index, '"tracter"') == found(index, "tag:farmm") == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("airplnae", "airplane"), ("aeroplnae", "aeroplane"), ("anmial", "animal"), ("tabe", "table"), ("shepe", "sheep")],
)
def test_a_library_without_words_corrects_typos_in_those_for_what_pictures_show(typed, meant):
    assert search(LibraryIndex.of([Document(0)]), typed).corrections == [(typed, meant)]


@pytest.mark.parametrize(
    ("texts", "meant"), [([""], "field"), (["felid", "field"], "field"), (["felid", "felid", "field"], "felid")]
)
def test_of_two_words_as_near_to_a_typo_the_commoner_in_the_library_wins_and_then_in_english(texts, meant):
    index = LibraryIndex.of([Document(row, text) for row, text in enumerate(texts)])
    assert search(index, "feild").corrections == [("feild", meant)]


def test_a_correction_gives_away_no_word_of_a_hidden_item(index):
    assert search(index, "tonnin").corrections == [("tonnin", "tonning")]
    assert search(index, "tonnin", visible=index.ids != 15).corrections == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [("animal", {"terrier", "pets"}), ("vehicle", {"bus"}), ("female", {"female"})],
)
def test_only_kinds_that_people_accept_count(text, expected):
    words = ["female", "male", "adult", "giant", "poster", "redhead", "terrier", "pets", "bus", "woman"]
    index = LibraryIndex.of([Document(row, word) for row, word in enumerate(words)])
    assert {words[row] for row in found(index, text, looser=True)} == expected


def test_an_item_that_meets_the_whole_query_comes_first(index):
    assert found(index, "bird field")[0] == 13


@pytest.mark.parametrize(
    ("text", "reasons"),
    [
        ("red vehicle", ["Mentions “red”", "“tractor” is a kind of “vehicle”"]),
        ("sofa", ["“couch” is another word for “sofa”"]),
        ("goose", ["Mentions “geese”"]),
    ],
)
def test_reasons(index, text, reasons):
    assert search(index, text).hits[0].reasons == reasons


def test_more_like_this_leaves_out_the_example_and_the_unlike(index):
    assert found(index, like=10)[0] == 11
    assert not {10, 14, 17} & set(found(index, like=10))
    assert found(index, like=17) == found(index, like=999) == []


def test_hidden_items_are_neither_shown_nor_counted(index):
    clusters = np.array([7, 7, -1, 3, -1, -1, -1, -1, -1])
    results = search(index, "bird", clusters=clusters, visible=index.ids != 10, limit=1)
    assert (len(results.hits), results.total) == (1, 2)


def test_by_default_a_matching_cluster_breaks_a_tie():
    index = LibraryIndex.of([Document(row, text) for row, text in enumerate(["cow", "lamp", "cow", "horse", "kettle"])])
    assert found(index, "cow") == [0, 2]
    assert found(index, "cow", clusters=np.array([1, 1, 2, 2, 3])) == [2, 0]


def test_as_published_the_heaviest_cluster_comes_whole_and_tags_do_not_count():
    documents = [
        Document(0, "polar bear"),
        Document(1, "poodle"),
        Document(2, "sloth bear"),
        Document(3, "", ["polar bear"]),
    ]
    results = search(LibraryIndex.of(documents), "polar bear", clusters=np.array([5, 6, 6, 7]), method="published")
    assert [hit.id for hit in results.hits] == [2, 1, 0]


def test_the_baseline_knows_only_the_words_themselves(index):
    assert found(index, "vehicle", method="keywords") == []
    assert set(found(index, "herons", method="keywords")) == {10, 11}


def test_an_unknown_method_is_refused(index):
    with pytest.raises(ValueError, match="default, published, keywords"):
        search(index, "heron", method="best")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("documents", [[], [Document(1)], [Document(1, "the", ["?"])]])
def test_a_library_without_words_finds_nothing(documents, method):
    assert found(LibraryIndex.of(documents), "heron -nest", method=method) == []


queries = st.lists(st.sampled_from([*'"-,(*', "no", "the", "heron", "beach", "red"]) | st.text(max_size=4))


@given(queries.map(" ".join), st.sampled_from(METHODS))
def test_any_query_gives_ordered_hits_with_reasons(index, text, method):
    hits = search(index, text, method=method, clusters=np.arange(len(index)) % 3 - 1, looser=True).hits
    scores = [hit.score for hit in hits]
    assert np.isfinite(scores).all() and scores == sorted(scores, reverse=True)
    assert all(hit.reasons and 0 <= hit.chance <= 1 for hit in hits)
    likely = search(index, text, method=method, clusters=np.arange(len(index)) % 3 - 1)
    assert likely.hits == hits[: likely.total] and len(hits) == likely.total + likely.looser

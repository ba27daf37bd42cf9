import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediaretrieval.engine.documents import MAX_PASSAGE_LENGTH, chunk
from mediaretrieval.engine.ranking.snippets import LENGTH, snippet

TEXTS = st.lists(st.sampled_from(["heron", " ", ". ", "\n", "ß", "鷺", "e\u0301", "x" * 300, "sea wall "])).map("".join)


@pytest.mark.parametrize(
    ("text", "sought", "expected"),
    [
        ("Die Straße in Tönning", ["strasse", "tonning"], ["Straße", "Tönning"]),
        ("The heron’s cafe\u0301", ["herons", "cafe"], ["heron’s", "cafe\u0301"]),
        ("<b>nests</b> & nesting", ["nest"], ["nests", "nesting"]),
        ("白い鷺がいる", ["鷺"], ["鷺"]),
    ],
)
def test_words_are_highlighted_as_they_are_written(text, sought, expected):
    quoted = snippet(text, sought)
    assert quoted.text == text
    assert [text[start:end] for start, end in quoted.highlights] == expected


def test_the_part_with_most_of_the_words_is_chosen():
    text = "Heron, heron, heron. " + "and so on " * 50 + "the heron left its nest " + "and so on " * 50
    quoted = snippet(text, ["heron", "nest"])
    assert [piece for piece, marked in quoted.pieces if marked] == ["heron", "nest"]
    assert quoted.text.startswith("… ")
    assert quoted.text.endswith(" …")


@given(TEXTS)
def test_a_snippet_is_short_and_its_pieces_make_it_up(text):
    quoted = snippet(text, ["heron"], ["sea wall"])
    assert len(quoted.text) <= LENGTH + 4
    assert "".join(piece for piece, _ in quoted.pieces) == quoted.text


@given(TEXTS)
def test_cutting_loses_nothing_and_no_passage_is_too_long(text):
    assert "".join(chunk(text)) == text
    assert max(map(len, chunk(text))) <= MAX_PASSAGE_LENGTH


def test_passages_end_with_sentences_and_are_of_like_length():
    sentence = "A sentence of just fifty characters, with spaces. "
    assert chunk(sentence * 22) == [sentence * 11] * 2

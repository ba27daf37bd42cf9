import pytest
from hypothesis import given
from hypothesis import strategies as st

from kxsite.engine.text.query import Query, SplitDescription, parse
from kxsite.engine.text.words import words


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("stork without nest", "stork", ["nest"]),
        ("stork -flight -Nest", "stork", ["flight", "nest"]),
        ('car -"red bus"', "car", ["red bus"]),
        ("green beetle, no spots", "green beetle", ["spots"]),
        ("white, not active by day, small", "white, small", ["active by day"]),
        ("a stork that isn’t in flight", "a stork that", ["flight"]),
        ("horse without a saddle or a rider in a field", "horse, in a field", ["saddle", "rider"]),
        ("beach WITHOUT cars and people", "beach", ["cars", "people"]),
        ("no tail and long legs", "and long legs", ["tail"]),
        ("neither cats nor dogs", "", ["cats", "dogs"]),
        ("no cats no dogs", "", ["cats", "dogs"]),
    ],
)
def test_what_is_ruled_out(text, wanted, unwanted):
    assert parse(text) == Query(wanted, (), tuple(unwanted))


@pytest.mark.parametrize(
    "text",
    [
        "black-headed gull",
        "gull - adult",
        "-5 degrees",
        "Study No. 5",
        "Study No 5",
        "forget-me-not",
        "why not",
        "a:b:42",
    ],
)
def test_what_only_looks_like_syntax(text):
    assert parse(text) == Query(text)


def test_quotes_of_any_style_make_a_phrase_and_disarm_a_negation():
    assert parse('sign “No Entry” "red car"') == Query("sign No Entry red car", ("no entry", "red car"))


@pytest.mark.parametrize(
    ("text", "wanted"), [('"darwins finch', "darwins finch"), ('5" nail 6" screw', "5 nail 6 screw"), ('a "" b', "a b")]
)
def test_a_stray_quote_is_passed_over(text, wanted):
    assert parse(text) == Query(wanted)


def test_a_description_is_parted_into_what_it_affirms_and_denies():
    assert SplitDescription.of("A stork without a nest on a roof") == SplitDescription("A stork, on a roof", "nest")
    assert SplitDescription.of('A "stork" -flying') == SplitDescription('A "stork" -flying')


@given(st.lists(st.sampled_from([*'"-,;.()“” \0\ud800', "not", "no", "or", "without", "cat"]) | st.text()).map("".join))
def test_any_text_parses_to_something_that_can_be_encoded(text):
    query = parse(text)
    assert b"\0" not in query.wanted.encode()
    assert all(words(part) for part in query.phrases + query.unwanted)

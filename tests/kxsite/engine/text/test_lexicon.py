import pytest

from kxsite.engine.text.terms import Terms, terms


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("geese", "goose"),
        ("Mice", "mouse"),
        ("children", "child"),
        ("people", "person"),
        ("wolves", "wolf"),
        ("running", "run"),
        ("polar bears", "polar bear"),
        ("Canada geese", "canada goose"),
        ("T-shirts", "t shirt"),
        ("boss", "boss"),
    ],
)
def test_the_likeliest_lemma(wordnet, word, lemma):
    assert wordnet.lemmas(word)[0] == lemma


def test_an_unknown_word_has_no_relations(wordnet):
    assert wordnet.lemmas("xqzjv") == wordnet.synonyms("xqzjv") == wordnet.broader("xqzjv") == wordnet.lemmas("") == []


def test_synonyms_leave_out_the_word_itself(wordnet):
    assert "couch" in wordnet.synonyms("sofas")
    assert "sofa" not in wordnet.synonyms("sofas")


def test_broader_words_come_nearest_first(wordnet):
    broader = wordnet.broader("polar bear")
    assert broader.index("bear") < broader.index("mammal") < broader.index("animal")


@pytest.mark.parametrize(
    ("word", "kind"), [("crane", "bird"), ("table", "furniture"), ("plant", "organism"), ("tiger", "animal")]
)
def test_a_word_is_taken_for_the_visible_thing(wordnet, word, kind):
    assert kind in wordnet.broader(word)


@pytest.mark.parametrize(("word", "kind"), [("man", "animal"), ("white", "person"), ("hot dog", "animal")])
def test_an_unlikely_sense_is_not_followed(wordnet, word, kind):
    assert kind not in wordnet.broader(word)


def test_broad_words_are_those_with_many_kinds(wordnet):
    assert [word for word in ["animals", "giraffe", "xqzjv"] if wordnet.is_broad(word)] == ["animals"]


def test_names_and_numbers_are_told_from_common_words(wordnet):
    assert [word for word in ["norway", "1932", "tonning", "church", "crane"] if wordnet.is_name(word)] == [
        "norway",
        "1932",
        "tonning",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Two polar bears on the ice", ["two", "polar bears", "ice"]),
        ("a bird of prey over Tönning", ["bird of prey", "tonning"]),
        ("Polar, bear", ["polar", "bear"]),
        ("a white horse and a black sheep", ["white", "horse", "black", "sheep"]),
        ("a blue whale", ["blue whale"]),
        ("... of the", []),
    ],
)
def test_terms_keep_compounds_whole(wordnet, text, expected):
    assert terms(wordnet, text) == expected


def test_a_compound_does_not_span_two_tags(wordnet):
    assert Terms.of(wordnet, [["sea", "lion"]]).names.unpacked == ["lion", "sea"]

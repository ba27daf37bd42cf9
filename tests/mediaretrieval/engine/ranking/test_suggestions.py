import numpy as np

from mediaretrieval.engine.ranking import Entry, Index, suggest_tags


def suggested(entries, **vectors):
    return {(suggestion.id, suggestion.tag) for suggestion in suggest_tags(Index.of(entries, **vectors))}


def test_a_description_suggests_the_librarys_own_word_for_what_it_names():
    entries = [
        Entry(1, "", ["Goose", "sofa"]),
        Entry(2, "Geese on a couch by a lake"),
        Entry(3, "A pond with no geese"),
    ]
    assert suggested(entries) == {(2, "Goose"), (2, "sofa")}


def test_a_tag_is_not_suggested_beside_another_spelling_of_it():
    entries = [Entry(1, "", ["goose"]), Entry(2, "", ["goose"]), Entry(3, "A goose", ["Geese"]), Entry(4, "A goose")]
    assert suggested(entries) == {(4, "goose")}


def test_lookalikes_lend_their_tags_also_to_an_item_that_has_others():
    tags = [["cat"]] * 5 + [["bus"]] * 5 + [[], ["blurred"], []]
    vectors = np.float32([[1, 0]] * 5 + [[0, 1]] * 5 + [[0, 1], [1, 0], [0, 0]])
    assert suggested([Entry(row, "", own) for row, own in enumerate(tags)], pictures=vectors) == {
        (10, "bus"),
        (11, "cat"),
    }


def test_a_library_without_tags_gets_none():
    assert suggested([Entry(1, "A goose")], pictures=np.float32([[1, 0]])) == suggested([]) == set()

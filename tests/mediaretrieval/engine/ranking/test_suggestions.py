import numpy as np

from mediaretrieval.engine.ranking import Document, LibraryIndex, suggest_tags

AXES = np.eye(2, 768, dtype=np.float32)


def suggested(documents, **vectors):
    return {(suggestion.id, suggestion.tag) for suggestion in suggest_tags(LibraryIndex.of(documents, **vectors))}


def test_a_description_suggests_the_librarys_own_word_for_what_it_names():
    documents = [
        Document(1, "", ["Goose", "sofa"]),
        Document(2, "Geese on a couch by a lake"),
        Document(3, "A pond with no geese"),
    ]
    assert suggested(documents) == {(2, "Goose"), (2, "sofa")}


def test_a_tag_is_not_suggested_beside_another_spelling_of_it():
    documents = [
        Document(1, "", ["goose"]),
        Document(2, "", ["goose"]),
        Document(3, "A goose", ["Geese"]),
        Document(4, "A goose"),
    ]
    assert suggested(documents) == {(4, "goose")}


def test_lookalikes_lend_their_tags_also_to_an_item_that_has_others():
    tags = [["cat"]] * 5 + [["bus"]] * 5 + [[], ["blurred"], []]
    vectors = np.float32([[1, 0]] * 5 + [[0, 1]] * 5 + [[0, 1], [1, 0], [0, 0]]) @ AXES
    assert suggested([Document(row, "", own) for row, own in enumerate(tags)], pictures=vectors) == {
        (10, "bus"),
        (11, "cat"),
    }


def test_a_library_without_tags_gets_none():
    assert suggested([Document(1, "A goose")], pictures=AXES[:1]) == suggested([]) == set()

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kxsite.engine.text import concepts
from kxsite.engine.text.concepts import ConceptIndex
from kxsite.engine.text.hierarchy import Hierarchy
from kxsite.engine.text.terms import Terms

WORDS = "dog puppy cats tractor the polar bear xqzjv running red geese , sofa".split()
texts = st.lists(st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join), min_size=1, max_size=5)


def collection(wordnet, texts):
    return Terms.of(wordnet, [[text] for text in texts])


def test_nearer_meanings_have_greater_cosines(wordnet):
    vectors = concepts.vectors(wordnet, collection(wordnet, ["sofa", "couch", "armchair", "tractor", "sadness"]))
    cosines = (vectors @ vectors.T).toarray()[0]
    assert np.all(np.diff(cosines) < 0)
    assert cosines[-1] == 0


def test_an_unknown_word_is_like_itself_alone(wordnet):
    vectors = concepts.vectors(wordnet, collection(wordnet, ["selfie", "Selfies", "wfkpt"]))
    assert (vectors @ vectors.T).toarray()[0] == pytest.approx([1, 1, 0])


@given(texts)
def test_the_index_gives_the_cosines_of_the_vectors(wordnet, texts):
    documents = collection(wordnet, texts)
    vectors = concepts.vectors(wordnet, documents)
    products = (vectors @ vectors.T).toarray()
    assert products.diagonal() == pytest.approx(1.0 * (documents.held.sizes > 0), abs=1e-5)
    assert ConceptIndex.of(wordnet, documents).similarities(wordnet, texts[:1]) == pytest.approx(products[0], abs=1e-5)


def test_wu_palmer_counts_depths_and_steps(wordnet):
    hierarchy = Hierarchy.of(wordnet, collection(wordnet, ["polar bear", "sloth bear", "xqzjv"]))
    # Both are one step below "bear", the thirteenth synset on the path from "entity".
    assert hierarchy.wu_palmer(wordnet, "polar bear") == pytest.approx([1, 26 / 28, 0])


def test_semsim_averages_best_matches_both_ways(wordnet):
    hierarchy = Hierarchy.of(wordnet, collection(wordnet, ["sloth bear and xqzjv", "", "polar bears"]))
    assert hierarchy.semsim(wordnet, ["polar bear"]) == pytest.approx([(26 / 28 + 13 / 28) / 2, 0, 1])


@given(texts)
def test_semsim_is_symmetric(wordnet, texts):
    documents = collection(wordnet, texts)
    hierarchy = Hierarchy.of(wordnet, documents)
    own = [[documents.names[term] for term in documents.held[row]] for row in range(len(texts))]
    table = np.array([hierarchy.semsim(wordnet, asked) for asked in own])
    assert table == pytest.approx(table.T, abs=1e-6)


def test_kinds_lie_below_a_word_and_never_above_or_beside(wordnet):
    documents = collection(wordnet, ["animal", "birds", "geese", "ostrich", "dog", "scooter"])
    hierarchy = Hierarchy.of(wordnet, documents)
    assert np.flatnonzero(documents.best_of(hierarchy.kinds_of(wordnet, "bird"))).tolist() == [1, 2, 3]
    assert not hierarchy.kinds_of(wordnet, "person").any()


@given(texts, st.data())
def test_a_document_gets_the_best_of_its_terms_values_whether_few_or_many_have_one(wordnet, texts, data):
    terms = collection(wordnet, [*texts, "one two three four five six seven eight"])
    valued = data.draw(st.dictionaries(st.sampled_from(terms.names.unpacked), st.sampled_from([0.25, 0.5, 1.0])))
    values = np.array([valued.get(name, 0) for name in terms.names.unpacked], np.float32)
    wanted = [max((valued.get(terms.names[at], 0) for at in terms.held[row]), default=0) for row in range(len(terms))]
    assert terms.best_of(values).tolist() == wanted

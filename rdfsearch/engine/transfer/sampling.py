"""Pairs that need no labels.

Entities are coupled with a near neighbour. A query says what the two have in common and one thing that holds for only
one of them: it is a hit for that one and a miss for the other. Each gets as many hits as misses, so neither a query nor
a graph tells the label by itself.
"""

import random
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from kxsite.engine.text.words import STOP_WORDS
from rdfsearch.engine.transfer.inputs import QUERY_WORDS
from rdfsearch.engine.transfer.pairs import Pair, query_key
from rdfsearch.engine.transfer.preprocessing import synonyms, token
from rdfsearch.engine.transfer.statements import MAX_PHRASE_LENGTH, Graphs, WordedStatement

PAIRS_PER_DRAW = 4
MAX_DRAWS = 20  # from one couple, where the entities are few
MAX_SHARED = 3  # phrases in a query that hold for both entities
WITH_PREDICATE = 0.5  # how often a value is given with its predicate
REWORDED = 0.4  # how often a word that has synonyms is replaced by one

Phrase = tuple[str, ...]


def sample_pairs(graphs: Graphs, entities: list[int], count: int, seed: int) -> list[Pair]:
    """At most `count` pairs, half of them hits. No entity is in two couples, and no query is asked twice."""
    rng = random.Random(seed)
    wanted = count // PAIRS_PER_DRAW
    couples = list(islice(_couples(graphs, entities), wanted))
    asked: set[str] = set()
    pairs: list[Pair] = []
    for one, other in couples * MAX_DRAWS:
        if len(pairs) == wanted * PAIRS_PER_DRAW:
            break
        ones, others = graphs.statements(one), graphs.statements(other)
        first, second = _query(ones, others, rng), _query(others, ones, rng)
        keys = {query_key(first), query_key(second)}
        if first and second and len(keys - asked) == 2:
            asked |= keys
            pairs += [Pair(first, one, True), Pair(first, other, False)]
            pairs += [Pair(second, other, True), Pair(second, one, False)]
    return pairs


def _couples(graphs: Graphs, entities: list[int]) -> Iterator[tuple[int, int]]:
    """Each entity in turn with the most similar of those still free, by the cosine of their TF-IDF vectors."""
    texts = [[word for statement in graphs.statements(entity) for word in statement.words] for entity in entities]
    if not any(texts):
        return
    by_entity = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(texts)
    by_word = by_entity.T.tocsr()
    is_free = np.ones(len(entities), bool)
    for place in range(len(entities)):
        if not is_free[place]:
            continue
        is_free[place] = False
        span = slice(by_entity.indptr[place], by_entity.indptr[place + 1])
        similarity = by_entity.data[span] @ by_word[by_entity.indices[span]]
        nearest = int(np.where(is_free, similarity, -1).argmax())
        if is_free[nearest]:
            is_free[nearest] = False
            yield entities[place], entities[nearest]


def _query(hit: list[WordedStatement], miss: list[WordedStatement], rng: random.Random) -> str:
    """Empty if the miss says all that the hit does."""
    said = [_tokens(statement.words) for statement in miss]
    own: list[Phrase] = []
    shared: list[Phrase] = []
    for phrase in dict.fromkeys(chain.from_iterable(_phrases(statement, rng) for statement in hit)):
        if tokens := _tokens(list(phrase)):
            (shared if any(tokens <= statement for statement in said) else own).append(phrase)
    if not own:
        return ""
    phrases = [rng.choice(own)]
    for phrase in rng.sample(shared, min(len(shared), rng.randint(1, MAX_SHARED))):
        if sum(map(len, phrases)) + len(phrase) <= QUERY_WORDS:
            phrases.append(phrase)
    rng.shuffle(phrases)
    return " ".join(_reworded(word, rng) for phrase in phrases for word in phrase)


def _phrases(statement: WordedStatement, rng: random.Random) -> list[Phrase]:
    if statement.is_prose:
        return [(word,) for word in statement.value]
    predicate = statement.predicate.split()[:MAX_PHRASE_LENGTH] if rng.random() < WITH_PREDICATE else []
    return [(*predicate, *statement.value)]


def _tokens(found: list[str]) -> set[str]:
    return {token(word, preprocess=True) for word in found if word not in STOP_WORDS}


def _reworded(word: str, rng: random.Random) -> str:
    others = synonyms(word) if rng.random() < REWORDED else ()
    return rng.choice(others) if others else word

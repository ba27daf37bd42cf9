"""Features in a sentence: by their names, or by WordNet's synonyms and broader terms."""

from collections.abc import Iterator

from kxsite.engine.text.lexicon import WordNet
from kxsite.engine.text.query import NEGATIONS
from kxsite.engine.text.words import STOP_WORDS
from rdfsearch.engine.features.clues import Trait
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.index.gazetteer import MAX_PHRASE_WORDS
from rdfsearch.engine.query.spelling import is_known
from rdfsearch.engine.query.tokens import Mention, WordToken, naming, widened

BROADER_STEPS = 2
USUAL_SENSES = 2


def traits(index: DatasetIndex, wordnet: WordNet, sentence: list[WordToken]) -> list[Mention]:
    """The longest phrase wins. Part of an entity's name, like "black" in "black bear", is no feature."""
    found, at = [], 0
    while at < len(sentence):
        length = 1
        for run in _runs(sentence, at):
            spoken = [token.word for token in run]
            if len(run) > 1 and len(index.texts.called(" ".join(spoken))):
                length = len(run)
                break
            if features := index.gazetteer.find(spoken) or _by_meaning(index, wordnet, spoken):
                found.append(_mention(index, features, run, sentence))
                length = len(run)
                break
        at += length
    return found


def _runs(sentence: list[WordToken], start: int) -> Iterator[list[WordToken]]:
    if sentence[start].word in STOP_WORDS or sentence[start].word in NEGATIONS:
        return
    for end in range(min(len(sentence), start + MAX_PHRASE_WORDS), start, -1):
        last = sentence[end - 1]
        if last.clause == sentence[start].clause and last.word not in STOP_WORDS:
            yield sentence[start:end]


def _by_meaning(index: DatasetIndex, wordnet: WordNet, spoken: list[str]) -> list[int]:
    if len(spoken) > 2 or not len(index.gazetteer.keys):
        return []
    term = " ".join(spoken)
    others = wordnet.lemmas(term)[:1]
    senses = wordnet.likely_senses(term)
    if senses and len(term) > 2:
        commonest = next(iter(senses))
        others += [wordnet.names[lemma] for lemma in wordnet.members[commonest]]
        # A word that the data itself uses says more than any broader one.
        if not all(is_known(index.texts, word) for word in spoken):
            above = zip(wordnet.ancestors.values_of(commonest).tolist(), wordnet.ancestors[commonest], strict=True)
            near = [synset for steps, synset in sorted(above) if 0 < steps <= BROADER_STEPS]
            others += [wordnet.names[lemma] for synset in near for lemma in wordnet.members[synset]]
    # "Cat" is also a word for a man, so the other word must itself usually mean the same or something broader.
    meanings = {*senses, *(wordnet.ancestors[next(iter(senses))].tolist() if senses else [])}
    for other in others:
        if features := index.gazetteer.find(other.split()):
            usual = list(wordnet.all_senses(other))[:USUAL_SENSES]
            if meanings.intersection(usual):
                return features
    return []


def _mention(index: DatasetIndex, candidates: list[int], run: list[WordToken], sentence: list[WordToken]) -> Mention:
    """Of features with one name, take the one whose facet is spoken of ("eats fish"), or else the commonest."""
    features = index.features
    nearby = [token for token in sentence if token.clause == run[0].clause and token not in run]
    named = {feature: naming(features.facets[features.facet[feature]], nearby) for feature in candidates}

    def preference(feature: int) -> tuple[bool, bool, int]:
        # A bare noun says what a thing is, and a thing is of one kind: "fish" is a class before it is a food.
        is_kind = bool(features.known.values_of(features.facet[feature]).mean() <= 1)
        return bool(named[feature]), is_kind, len(features.postings[feature])

    feature = max(candidates, key=preference) if len(candidates) > 1 else candidates[0]
    return Mention(
        Trait(int(features.facet[feature]), feature), *widened(run[0].start, run[-1].end, named[feature], sentence)
    )

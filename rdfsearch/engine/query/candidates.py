"""The features that a word may name, and whether a feature says what kind of thing its entities are."""

from dataclasses import dataclass, field, replace

import numpy as np

from kxsite.engine.text import wordnet
from kxsite.engine.text.words import folded, stems
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.spelling import is_known
from rdfsearch.engine.query.synonyms import BROADER, is_outside, is_word_for_colour, value_synonyms
from rdfsearch.engine.query.tokens import Tag, Token

PART_OF_NAME = 0.7  # "hooked" for "hooked at the tip"
MAX_HOMONYMS = 12
NAMES_SAMPLED = 8
KIND_SHARE = 0.6  # of its entities that WordNet must have as kinds of a value
_KIND_WORDS = ("kind", "type", "class", "category", "sort", "group")


@dataclass
class Candidates:
    whole: dict[int, float] = field(default_factory=dict)  # feature → how surely the word is its name
    partial: dict[int, float] = field(default_factory=dict)  # these count only where their facet is spoken of
    is_flipped: bool = False  # "legless"

    @classmethod
    def of(cls, index: DatasetIndex, token: Token) -> "Candidates":
        key = token.word, token.tag, token.is_capitalised
        return index.gazetteer.remembered(key, lambda: cls._look_up(index, token))

    @classmethod
    def _look_up(cls, index: DatasetIndex, token: Token) -> "Candidates":
        gazetteer, word = index.gazetteer, token.word
        if is_word_for_colour(word):
            return cls()
        found = cls(dict.fromkeys(gazetteer.find(word.split()), 1.0))
        found.partial = dict.fromkeys(gazetteer.containing(word), PART_OF_NAME)
        if len(entities := index.texts.called(word)[:MAX_HOMONYMS]):
            found.whole = found.whole or dict.fromkeys(_linking_to(index, entities), 1.0)
        elif not token.amount:
            found._add_synonyms(index, token)
        if not found.whole and len(found.partial) <= 2 and (token.is_capitalised or wordnet.load().is_name(word)):
            found.whole = dict(found.partial)  # a surname for the whole name
        if token.tag == Tag.VERB:  # "can't fly" is not the order Flies, but it denies "Adapted to flying"
            gerunds = (each for each in gazetteer.containing(word) if _ends_in_gerund(index, each, word))
            found.whole = dict.fromkeys(gerunds, PART_OF_NAME) | found.whole
            actions = (each for each in found.whole if gazetteer.is_flag[each] or _is_action(index, each, word))
            found.whole = {feature: found.whole[feature] for feature in actions}
        base = word.removesuffix("less") if word.endswith("less") else word.removeprefix("un")
        if not found.whole and base != word and base[2:]:
            return cls(cls.of(index, replace(token, word=base, tag=Tag.NOUN)).whole, is_flipped=True)
        return found

    def _add_synonyms(self, index: DatasetIndex, token: Token) -> None:
        # A noun that the data itself uses says more than any broader one.
        is_specific = token.tag == Tag.NOUN and all(is_known(index.texts, part) for part in token.word.split())
        has_own = bool(self.whole)
        for other, weight in value_synonyms(token.word).items():
            weight *= 0.5 if is_specific and weight <= BROADER else 1
            target = self.partial if has_own and weight < 1 else self.whole
            for feature in index.gazetteer.find(other.split()):
                if weight == 1 or not _is_proper_name(index, feature):
                    target[feature] = max(target.get(feature, 0.0), weight)
            for feature in index.gazetteer.containing(other) if weight >= BROADER and not is_outside(other) else []:
                if not _is_proper_name(index, feature):
                    self.partial[feature] = max(self.partial.get(feature, 0.0), PART_OF_NAME * weight)


def is_kind(index: DatasetIndex, feature: int) -> bool:
    """Of the features with one name, only one says what a thing is: fish is also a food."""

    def judge() -> bool:
        homonyms = index.gazetteer.find(folded(index.feature_name(feature)).split())[:MAX_HOMONYMS]
        return _kind_score(index, feature) >= max([KIND_SHARE, *(_kind_score(index, each) for each in homonyms)])

    return index.gazetteer.remembered(feature, judge)


def is_word_for_kind(index: DatasetIndex, token: Token) -> bool:
    return any(is_kind(index, feature) for feature in index.gazetteer.find(token.word.split())[:MAX_HOMONYMS])


def share_of_kind(index: DatasetIndex, entities: np.ndarray, name: str) -> float:
    """The share of some entities whose names WordNet has as kinds or members of this."""
    lexicon, sample = wordnet.load(), entities[:: len(entities) // NAMES_SAMPLED + 1]
    wanted, count = lexicon.likely_senses(name).keys(), 0
    for entity in sample if wanted else []:
        senses = lexicon.all_senses(folded(index.entity_name(entity)).rpartition(" ")[2])
        above = lexicon.ancestors.columns[lexicon.ancestors.gather(np.fromiter(senses, np.intp))[1]]
        groups = lexicon.groups.columns[lexicon.groups.gather(above)[1]]
        count += not wanted.isdisjoint([*above.tolist(), *groups.tolist()])
    return count / len(sample)


def _linking_to(index: DatasetIndex, entities: np.ndarray) -> list[int]:
    """The gazetteer leaves out most values that only one entity has."""
    return np.flatnonzero(np.isin(index.features.value, index.scope.entities[entities]))[:MAX_HOMONYMS].tolist()


def _kind_score(index: DatasetIndex, feature: int) -> float:
    features = index.features
    facet = features.facets[features.facet[feature]]
    if facet.paths[0] == [vocabulary.TYPE] or folded(facet.label).removeprefix("has ") in _KIND_WORDS:
        return 2.0
    return index.gazetteer.remembered(
        ("kind score", feature),
        lambda: share_of_kind(index, features.postings[feature], folded(index.feature_name(feature))),
    )


def _is_proper_name(index: DatasetIndex, feature: int) -> bool:
    """A winner is a victor, but not the given name Victor."""
    features, name = index.features, index.feature_name(feature)
    if "name" in index.gazetteer.facet_names[features.facet[feature]].split() or (" " in name and name.istitle()):
        return True
    is_entity = index.scope.entity_of(int(features.value[feature])) is not None
    return (is_entity and not is_kind(index, feature)) or (" " not in name and wordnet.load().is_name(folded(name)))


def _ends_in_gerund(index: DatasetIndex, feature: int, verb: str) -> bool:
    last = folded(index.feature_name(feature)).rpartition(" ")[2]
    return last.endswith("ing") and stems([last]) == stems([verb])


def _is_action(index: DatasetIndex, feature: int, verb: str) -> bool:
    """Whether a value's name can be what a verb says: "Flying", "Burrower", or the verb itself."""
    name = folded(index.feature_name(feature))
    return name.endswith(("ing", "ed", "er", "ers")) or (name == verb and not is_kind(index, feature))

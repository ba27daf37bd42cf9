"""The features and the facets by their names, in a form that ignores inflection and small words."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, TypeVar

import numpy as np

from kxsite.engine.arrays import Rows, Strings, distinct, pack, unpack
from kxsite.engine.text.units import is_everyday_unit
from kxsite.engine.text.words import STOP_WORDS, stems, words
from rdfsearch.engine.features.analysis import Analyzer, Tokenizer, Tokens
from rdfsearch.engine.features.matrix import Facet, Features
from rdfsearch.engine.features.numbers import BRACKETED_UNIT
from rdfsearch.engine.features.texts import Pairs, names_of

FEW_VALUES = 1000  # in a facet, for a single word to stand for a longer name
COVERAGE = 0.25  # of the entities, for a facet's values to be worth a name even if only one entity has each
LONG_NAME = 6  # words, beyond which none of them stands for it
MAX_REMEMBERED = 20_000
_DENIALS = frozenset("no not non cannot cant doesnt never without".split())
_REMARK = re.compile(r"\s*\([^()]*\)")
_UNSAID = STOP_WORDS | {"can", "like"}


T = TypeVar("T")


def phrase_key(found: list[str]) -> str:
    return " ".join(stems([word for word in found if word not in _UNSAID]))


@dataclass
class Lookup:
    keys: Strings  # sorted
    numbers: Rows

    @classmethod
    def of(cls, tokens: Tokens, named: Pairs, more: Sequence[tuple[str, int]] = ()) -> "Lookup":
        """Each feature under the tokens of its terms, and under `more` keys."""
        which, rows = tokens.of_terms(named[1])
        others = {key: at for at, key in enumerate({key for key, _ in more})}
        keys, places, other_places = tokens.vocabulary.merged(list(others))
        more_rows, more_features = np.array([(others[key], at) for key, at in more], np.int32).reshape(-1, 2).T
        pairs = np.concatenate([pack(places[rows], named[0][which]), pack(other_places[more_rows], more_features)])
        return cls(keys, Rows.of(len(keys), *unpack(distinct(pairs))))

    def __getitem__(self, key: str) -> list[int]:
        row = self.keys.find(key) if key else None
        return [] if row is None else self.numbers[row].tolist()


@dataclass
class Gazetteer:
    names: Lookup  # of features
    parts: Lookup  # the words in longer names of features
    is_flag: np.ndarray  # of each feature: it says yes, present or absent, and goes by its facet's name
    is_denial: np.ndarray  # and it denies what that name says: it is "Absent", or the yes of "Does not fly"
    facet_names: list[str]
    facet_units: list[str]

    @classmethod
    def of(cls, analyzer: Analyzer, features: Features) -> "Gazetteer":
        is_small = np.bincount(features.facet, minlength=len(features.facets)) <= FEW_VALUES
        is_covering = features.known.sizes >= COVERAGE * features.entity_count
        offered = np.flatnonzero(
            features.listed & ((is_small | is_covering)[features.facet] | (features.postings.sizes > 1))
        )
        offered = offered[~np.array([facet.is_description for facet in features.facets], bool)[features.facet[offered]]]
        which, terms = names_of(analyzer.labels, features.value[offered])
        named, in_small = (offered[which], terms), is_small[features.facet[offered[which]]]
        few = named[0][in_small], terms[in_small]
        phrase = cache(_phrase)  # a name's parts are made from its phrase, which is then stemmed once
        more = _spelled(analyzer.tokens("joined phrases", few[1], _joined), few)
        is_flag, is_denial = np.zeros((2, len(features.facet)), bool)
        states = _spelled(analyzer.tokens("states", terms, _state), named)
        for feature, says_absent in _presence_states(features, states):
            is_flag[feature], is_denial[feature] = True, says_absent
            label = features.facets[features.facet[feature]].label
            more += [(phrase_key(words(each)), feature) for each in (label, _REMARK.sub("", label))]
        for feature in (feature for state, feature in states if state == "yes"):
            said = words(features.facets[features.facet[feature]].label)
            is_flag[feature], is_denial[feature] = True, not _DENIALS.isdisjoint(said)
            more.append((phrase_key([word for word in said if word not in _DENIALS]), feature))
        names = Lookup.of(analyzer.tokens("phrases", terms, phrase), named, more)
        parts = Lookup.of(analyzer.tokens("parts of phrases", few[1], partial(_parts, phrase)), few)
        facet_names = [_spoken_name(facet) for facet in features.facets]
        return cls(names, parts, is_flag, is_denial, facet_names, [facet.unit for facet in features.facets])

    def find(self, found: list[str]) -> list[int]:
        return self.names[phrase_key(found)]

    def names_flag(self, name: str) -> bool:
        return bool(self.is_flag[self.find(name.split())].any())

    def containing(self, word: str) -> list[int]:
        """Also in the comparative: "long" is in "longer than wide"."""
        return [feature for form in (word, f"{word}er") for feature in self.parts[phrase_key([form])]]

    def is_unit(self, word: str) -> bool:
        """The data's own units need not be anybody else's, and "200 HP" is no horsepower where HP is a facet."""
        is_other = word.lower() in STOP_WORDS or word.lower() in self.facet_names
        return word in self.facet_units or (not is_other and is_everyday_unit(word))

    def facets_with(self, stem: str) -> list[int]:
        return self._facets_by_stem.get(stem, [])

    @cached_property
    def name_lengths(self) -> list[int]:
        """Of each facet, in words."""
        return [len(name.split()) for name in self.facet_names]

    @cached_property
    def spoken_words(self) -> list[str]:
        return sorted({word for name in self.facet_names for word in name.split()})

    def remembered(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """People use the same few words, and what they mean in one build does not change."""
        if (found := self._memo.get(key)) is None:
            if len(self._memo) >= MAX_REMEMBERED:
                self._memo.clear()
            found = self._memo[key] = work_out()
        return found

    @cached_property
    def _memo(self) -> dict[Hashable, Any]:
        return {}

    @cached_property
    def _facets_by_stem(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for facet, name in enumerate(self.facet_names):
            for stem in set(stems(name.split())):
                found.setdefault(stem, []).append(facet)
        return found


def _state(name: str, key: str) -> list[str]:
    """The word "yes", "present" or "absent", if the name is that. The last two may have a remark in brackets."""
    if not key.startswith(("true", "yes", "present", "absent")):
        return []
    if name.casefold() in ("true", "yes"):
        return ["yes"]
    plain = name.partition("(")[0].strip().casefold()
    return [plain] if plain in ("present", "absent") else []


def _phrase(name: str, key: str) -> list[str]:
    is_worded = name.casefold() not in ("true", "yes", "false", "no") and any(map(str.isalpha, name[1:]))
    return [phrase_key(_state(name, key) or key.split())] if is_worded else []


def _joined(name: str, key: str) -> list[str]:
    is_hyphenated = "-" in name and not _state(name, key) and _phrase(name, key)
    return [phrase_key([key.replace(" ", "")])] if is_hyphenated else []


def _parts(phrase: Tokenizer, name: str, key: str) -> list[str]:
    parts = "".join(phrase(name, key)).split()
    return parts if 1 < len(parts) <= LONG_NAME else []


def _spelled(tokens: Tokens, named: Pairs) -> list[tuple[str, int]]:
    """Each token of a feature's names, with the feature."""
    which, found = tokens.of_terms(named[1])
    return list(zip(tokens.vocabulary.at(found), named[0][which].tolist(), strict=True))


def _presence_states(features: Features, named: list[tuple[str, int]]) -> list[tuple[int, bool]]:
    """The feature that tells whether a part is there, and whether it says no. A part may be there in several ways."""
    states: dict[int, dict[str, int]] = defaultdict(dict)
    for state, feature in named:
        if state != "yes":
            states[int(features.facet[feature])][state] = feature
    sizes = np.bincount(features.facet[features.listed], minlength=len(features.facets))
    return [
        (found["present"], False) if "present" in found and sizes[facet] <= len(found) else (found["absent"], True)
        for facet, found in states.items()
        if "absent" in found or sizes[facet] == 1
    ]


def _spoken_name(facet: Facet) -> str:
    label = BRACKETED_UNIT.sub("", facet.label) if facet.scale else facet.label
    own = words(" ".join(facet.step_names))  # people may use the data's words as well as the label's
    spoken = [*own, *(word for word in words(label) if word not in own)]
    return " ".join(word for word in spoken if word not in STOP_WORDS) if facet.askable else ""

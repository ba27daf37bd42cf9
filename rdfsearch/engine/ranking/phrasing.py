"""Features as an English noun phrase, such as "A black bird from the mountains"."""

import re
from dataclasses import dataclass
from enum import IntEnum, auto

from kxsite.engine.text import wordnet
from kxsite.engine.text.colours import colours_in
from kxsite.engine.text.words import folded, words
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.spelling import is_english_word
from rdfsearch.engine.ranking.explain import within_sentence


class Role(IntEnum):
    """In the order of the phrase."""

    ADJECTIVE = auto()
    NOUN = auto()
    MAKER = auto()
    MATERIAL = auto()
    SUBJECT = auto()
    DETAIL = auto()
    LABELLED = auto()  # nothing shows how the value would be said, so its facet is named
    PLACE = auto()
    HABIT = auto()


@dataclass(frozen=True)
class Part:
    feature: int
    role: Role
    text: str


LISTED = (Role.DETAIL, Role.LABELLED)  # these follow "with", and there may be several
MAX_WORDS = 3

# By a facet's folded name.
_KIND = re.compile(r"class(ification)?|kind|type|category|group|(object|work) type|(growth|life) form")
_FORMS = [
    (re.compile(r"(.* )?(habitat|biome|environment)s?|lives in"), Role.PLACE, "from the {}"),
    (re.compile(r"(.* )?(region|country|continent|ecozone|realm|distribution|origin|place)s?"), Role.PLACE, "from {}"),
    (re.compile(r"diet|food|eats|prey"), Role.HABIT, "that eats {}"),
    (re.compile(r"(artist|author|creator|maker|painter|composer|director)s?|(made|created) by"), Role.MAKER, "by {}"),
    (re.compile(r"materials?|made (of|from)"), Role.MATERIAL, "made of {}"),
    (re.compile(r"(marking|pattern|feature)s?"), Role.DETAIL, "{}"),
    (re.compile(r"(subject|topic|theme)s?|depicts"), Role.SUBJECT, "about {}"),
]
_ASPECT = re.compile(r" ?\b(colou?r|shape|surface|texture|pattern|size|form|adaptation|behaviou?r)s?$")
_OPEN_COUNTRY = re.compile(r"^from the(?= .*( and |(land|water|ice|scrub)$))")  # which takes no article
_LACKING = ("no", "none", "absent", "absence", "unknown", "other")
_VAGUE = ("thing", "entity", "item", "row", "record", "resource", "concept", "taxon", "species", "object")


def part_for(index: DatasetIndex, feature: int) -> Part | None:
    label = folded(index.features.facets[index.features.facet[feature]].label)
    value = within_sentence(index.feature_name(feature))
    is_adjective = _part_of_speech(value) == "a" or (" " not in value and bool(colours_in(value)))
    if len(label.split()) > MAX_WORDS or len(value.split()) > MAX_WORDS or value in _LACKING:
        return None
    if value in ("yes", "present"):
        return Part(feature, Role.DETAIL, _one(label)) if _is_noun(label) else None
    if _KIND.fullmatch(label) and _is_noun(value):
        return Part(feature, Role.NOUN, _singular(value))
    for name, role, form in _FORMS:
        if name.fullmatch(label):
            if is_adjective and value.islower():
                return Part(feature, Role.ADJECTIVE, value)
            return Part(feature, role, _OPEN_COUNTRY.sub("found in", form.format(value)))
    if not is_adjective:
        is_plain = all(map(is_english_word, words(f"{label} {value}")))
        return Part(feature, Role.LABELLED, f"{label} {value}") if is_plain else None
    organ = _ASPECT.sub("", label)
    return Part(feature, Role.DETAIL, _one(f"{value} {organ}")) if organ else Part(feature, Role.ADJECTIVE, value)


def noun_phrase(index: DatasetIndex, parts: list[Part], superlative: str = "") -> str:
    """Empty where a superlative has no noun to go with."""
    texts = {part.role: part.text for part in parts if part.role not in LISTED}
    if details := [part.text for part in parts if part.role in LISTED]:
        texts[Role.DETAIL] = f"with {' and '.join(details)}"
    noun = texts.setdefault(Role.NOUN, _noun_for_all(index))
    phrase = " ".join(filter(None, (texts[role] for role in sorted(texts))))
    if superlative:
        return noun and f"The {superlative} {phrase}"
    return f"{_article(phrase).capitalize() if noun else 'Something'} {phrase}"


def _noun_for_all(index: DatasetIndex) -> str:
    """The name of the class that is searched, if it is an everyday word."""
    term = index.graph.terms.find(f"<{index.scope.chosen}>")
    name = "" if term is None else index.labels.name(index.graph, term).lower()
    return _singular(name) if _is_noun(name) and name not in _VAGUE else ""


def _singular(noun: str) -> str:
    return min([noun, *wordnet.load().lemmas(noun)], key=len) if noun.endswith("s") else noun


def _one(phrase: str) -> str:
    return phrase if phrase.endswith("s") else f"{_article(phrase)} {phrase}"


def _article(phrase: str) -> str:
    return "an" if re.match(r"(?!uni|eu|one)[aeiou]", phrase) else "a"


def _is_noun(term: str) -> bool:
    lexicon = wordnet.load()
    return term.islower() and any(lexicon.parts[sense] == "n" for sense in lexicon.likely_senses(term))


def _part_of_speech(term: str) -> str:
    """Of its commonest sense."""
    senses = wordnet.load().all_senses(term.lower())
    return wordnet.load().parts[max(senses, key=senses.__getitem__)] if senses else ""

"""What else a word may be called in a dataset, from WordNet. Each alternative has a weight of up to 1."""

import re
from functools import lru_cache

from kxsite.engine.text import wordnet
from kxsite.engine.text.lexicon import WordNet
from rdfsearch.engine.query.dimensions import GRADES, LENGTH, SIZE, dimensions_named

SYNONYM, DERIVED, BROADER, SIBLING = 0.9, 0.7, 0.7, 0.4
WHOLE_OR_PART = 0.65
BROADER_STEPS = 2
USUAL_SENSES = 3
PROPERTY_SENSES = 3
# Everyday verbs and the nouns that head columns, which WordNet does not link.
_PROPERTIES = {
    "diet food prey": "eat feed hunt prey graze",
    "habitat region range distribution location": "live inhabit dwell occur find",
    "birth": "bear born",
    "death": "die",
    "colour color": "colour color hue shade",
}


@lru_cache(8192)
def value_synonyms(word: str) -> dict[str, float]:
    """Words for the same value, a broader one or a like one: "crimson" is red, and "speckled" is near to spotted."""
    lexicon = wordnet.load()
    senses = lexicon.likely_senses(word)
    found = dict.fromkeys(lexicon.lemmas(word)[:1], 1.0)
    # In a description, a word that can be an adjective or a colour is one more often than in prose: "tan", "cream".
    adjectives = [synset for synset in lexicon.all_senses(word) if lexicon.parts[synset] == "a"][:2]
    colours = [synset for synset in lexicon.all_senses(word) if lexicon.is_under(synset, "colour")][:1]
    weights = {synset: senses[synset] for synset in list(senses)[:2]} | dict.fromkeys(adjectives + colours, 1.0)
    if colours and any(lexicon.is_under(synset, "chromatic", "achromatic") for synset in adjectives):
        weights = dict.fromkeys(colours, 1.0)  # purple is also grand, and green is young
    for synset, weight in weights.items() if len(word) > 2 else ():
        for other, nearness in _near(lexicon, synset).items():
            for name in _usual_names(lexicon, other):
                found[name] = max(found.get(name, 0.0), weight * nearness)
    if (stem := re.sub(r"(.)\1?(ish|y)$", r"\1", word)) != word and stem[2:] and (word.endswith("ish") or not senses):
        found |= dict.fromkeys([stem, f"{stem}e"], SYNONYM)  # "reddish", "pointy"
    if grade := GRADES.get(word):
        found[grade.base] = 1.0
        if SIZE in grade.dimensions:  # a small bill is a short one
            found[LENGTH.more if grade.is_more else LENGTH.less] = DERIVED
    return {name: weight for name, weight in found.items() if name != word}


def _near(lexicon: WordNet, synset: int) -> dict[int, float]:
    steps = dict(zip(lexicon.ancestors[synset].tolist(), lexicon.ancestors.values_of(synset).tolist(), strict=True))
    is_colour = lexicon.is_under(synset, "colour")
    near = dict.fromkeys(lexicon.derived[synset].tolist(), DERIVED)
    if lexicon.parts[synset] == "a" and not lexicon.is_under(synset, "chromatic", "achromatic"):
        heads = [head for head, step in steps.items() if step and not lexicon.is_under(head, "coloured")]
        near |= {other: SIBLING for head in heads for other in lexicon.kinds_of(head)}
    near |= {above: BROADER ** (1 if is_colour else step) for above, step in steps.items() if step <= BROADER_STEPS}
    return near | dict.fromkeys([synset, *lexicon.groups[synset].tolist()], SYNONYM)


@lru_cache(8192)
def property_synonyms(word: str) -> dict[str, float]:
    """Words that a facet's name may have if this word speaks of it: "beak" for Bill, "eats" for Diet."""
    lexicon = wordnet.load()
    lemmas = lexicon.lemmas(word)
    senses = list(lexicon.all_senses(word))
    # Visible parts are rare in prose, so they are taken whatever their rank.
    parts = [synset for synset in senses if lexicon.is_under(synset, "body part", "plant part")][:3]
    found: dict[str, float] = {}
    for synset in parts or senses[:PROPERTY_SENSES]:
        near = dict.fromkeys(lexicon.derived[synset].tolist(), DERIVED) | {synset: SYNONYM}
        if synset in parts:
            inner = lexicon.parts_of([synset, *lexicon.kinds_of(synset)])
            kin = [*lexicon.wholes[synset].tolist(), *inner, *lexicon.parts_of(inner)]
            kin += lexicon.ancestors[synset][lexicon.ancestors.values_of(synset) == 1].tolist()
            near = dict.fromkeys(kin, WHOLE_OR_PART) | near
        for other, weight in near.items():
            for name in map(lexicon.names.__getitem__, lexicon.members[other]):
                found[name] = max(found.get(name, 0.0), weight)
    if not senses:  # "wingbars" are on the wing
        found |= {word[:end]: DERIVED for end in range(3, len(word) - 2) if is_part(word[:end])}
    for nouns, verbs in _PROPERTIES.items():
        found |= dict.fromkeys(nouns.split(), SYNONYM) if {word, *lemmas} & set(verbs.split()) else {}
    for dimension in dimensions_named(word) if word not in GRADES else ():
        found |= dict.fromkeys(dimension.nouns.split()[:2], SYNONYM)
    return {name: weight for name, weight in found.items() if " " not in name} | dict.fromkeys([word, *lemmas[:2]], 1.0)


@lru_cache(8192)
def is_part(word: str) -> bool:
    lexicon = wordnet.load()
    return any(lexicon.is_under(synset, "body part", "plant part") for synset in lexicon.likely_senses(word))


@lru_cache(8192)
def is_outside(word: str) -> bool:
    """Whether a noun stands for the look of the whole thing, as "plumage", "body" and "colour" do."""
    lexicon = wordnet.load()
    senses = list(lexicon.all_senses(word))[:USUAL_SENSES]
    is_general = word in ("body", "overall", "appearance", "coat") or is_word_for_colour(word)
    return is_general or any(lexicon.is_under(synset, "body covering") for synset in senses)


def is_word_for_colour(word: str) -> bool:
    return re.fullmatch(r"colou?r(s|ed|ing|ation|ful)?", word) is not None


def _usual_names(lexicon: WordNet, synset: int) -> list[str]:
    """Only those that usually have this meaning, since even "cat" is a word for a man."""
    names = map(lexicon.names.__getitem__, lexicon.members[synset])
    part = lexicon.parts[synset]
    return [
        name
        for name in names
        if synset in [s for s in lexicon.all_senses(name) if lexicon.parts[s] == part][:USUAL_SENSES]
    ]

"""Grounding a phrase's words in features: softly, with the head or the verb choosing the facet."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kxsite.engine.arrays import contains
from rdfsearch.engine.features.clues import Trait, either, having
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.candidates import Candidates, is_kind, is_word_for_kind
from rdfsearch.engine.query.dimensions import GRADES
from rdfsearch.engine.query.facet_names import COVERAGE, best_named, coverage, is_recorded, named_by
from rdfsearch.engine.query.grammar import Phrase
from rdfsearch.engine.query.mentions import Findings, Mention, spans_of
from rdfsearch.engine.query.synonyms import BROADER, is_outside, is_part
from rdfsearch.engine.query.tokens import Tag, Token

# The chance that a word means a feature which has its name: where its facet is spoken of, where the word is said of
# the whole thing, and where it is said of a part that the data lacks.
NAMED, BARE, MISPLACED = 0.98, 0.95, 0.4
AS_OBJECT = 0.05  # what eats fish is seldom one
SECOND_CHOICE, UNLIKELY = 0.3, 0.02
MANY_FACETS = 3  # that share a value, as a thing's parts share colours
MAX_FEATURE_READINGS = 12


def ground_kinds(index: DatasetIndex, phrases: list[Phrase], findings: Findings) -> None:
    """Finds the kind of thing that is asked for, which decides what the other words can mean."""
    for phrase in phrases:
        is_other = phrase.is_oblique or phrase.is_part or phrase.is_denied or phrase.is_unsure
        for token in (token for token in phrase.words if token.tag == Tag.NOUN and not is_other):
            if findings.pool is not None and not phrase.alternative_to:
                break
            for mention in _mentions(index, phrase, token, Findings()):
                if mention.is_kind and mention.is_likely:
                    entities = having(index.features, mention.clue)
                    findings.pool = entities if findings.pool is None else np.union1d(findings.pool, entities)


def ground_values(index: DatasetIndex, phrases: list[Phrase], findings: Findings) -> None:
    measured, mentions = findings.used(), findings.mentions
    latest: dict[Phrase, range] = {}  # where the mentions of each phrase's latest word are
    for phrase in (phrase for phrase in phrases if not phrase.is_unsure):
        for token in (token for token in phrase.words if token.start not in measured):
            alternative = phrase if token.start in phrase.alternatives else phrase.alternative_to
            earlier, start = latest.get(alternative, range(0)) if alternative else range(0), len(mentions)
            for mention in _mentions(index, phrase, token, findings):
                if (at := next((at for at in earlier if _are_alternatives(mentions[at], mention)), None)) is None:
                    mentions.append(mention)
                else:
                    mentions[at], start = _either(index, mentions[at], mention), min(start, at)
            latest[phrase] = range(start, len(mentions)) or latest.get(phrase, range(0))


def _mentions(index: DatasetIndex, phrase: Phrase, token: Token, findings: Findings) -> list[Mention]:
    """One for each part that the word is said of."""
    found, facet_of = Candidates.of(index, token), index.features.facet
    facets = {
        at for at in set(facet_of[[*found.partial, *found.whole]].tolist()) if is_recorded(index, at, findings.pool)
    }
    # A flag is by nature recorded of few entities.
    whole = {each: w for each, w in found.whole.items() if facet_of[each] in facets or index.gazetteer.is_flag[each]}
    weights, mentions, found = found.partial | whole, [], replace(found, whole=whole)
    for words, named in _bindings(index, phrase, token, facets) if facets else []:
        chosen = {each: weight * named[facet_of[each]] for each, weight in weights.items() if facet_of[each] in named}
        mentions.append(_mention(index, phrase, token, found, chosen, NAMED, words))
    if mentions or not found.whole or _only_names_facet(index, phrase, token):
        return mentions
    return _unbound(index, phrase, token, found, findings)


def _unbound(index: DatasetIndex, phrase: Phrase, token: Token, found: Candidates, findings: Findings) -> list[Mention]:
    """For a word whose facet nothing names."""
    weights = {each: w * _plausibility(index, phrase, token, each, findings.pool) for each, w in found.whole.items()}
    if not (weights := {feature: weight for feature, weight in weights.items() if weight > UNLIKELY}):
        return []
    names = [index.gazetteer.facet_names[facet].split() for facet in index.features.facet[list(weights)].tolist()]
    if part := _unknown_part(index, phrase, token):
        is_named = _names_any_facet(index, part)
        findings.reasons[token.start] = (
            f"this data {'does not say that' if is_named else 'says nothing'} of “{part.word}”"
        )
        # A white rump is still some white, in a facet such as "Colour" or on one of many parts.
        counts = any(len(name) == 1 for name in names) or (len(names) >= MANY_FACETS and not is_named)
        return (
            [_mention(index, phrase, token, found, weights, MISPLACED)] if counts and token.word not in GRADES else []
        )
    # "A long bird" says little of the shape of its wings.
    is_of_part = len(names) < MANY_FACETS and all(any(map(is_part, name[:-1])) for name in names)
    mention = _mention(
        index, phrase, token, found, weights, MISPLACED if is_of_part and token.tag == Tag.ADJECTIVE else BARE
    )
    looks = [
        word for each in [phrase, *phrase.places, *phrase.subjects] for word in each.words if is_outside(word.word)
    ]
    return [replace(mention, used=mention.used + spans_of(looks))]


def _bindings(
    index: DatasetIndex, phrase: Phrase, token: Token, facets: set[int]
) -> list[tuple[list[Token], dict[int, float]]]:
    """The words that say which facet is meant, with the facets that they name. "White belly and breast" has two."""
    after, before = phrase.after(token), phrase.before(token)
    # "Yellow-bellied" and "fish-eating" bind their own word alone.
    own = after[:1] if after and after[0].word.endswith(("ed", "ing")) else []
    own = own if max(named_by(index, own, facets).values(), default=0) > BROADER else []
    heads = [word for word in after if word.tag == Tag.NOUN and not is_outside(word.word)]
    tried = [
        [own],
        [heads, *(each.words for each in phrase.sharers if heads)],
        [each.words[-2:] for each in phrase.places],
        [each.words[-2:] for each in phrase.subjects if not heads],
        [[word for word in before if word.tag != Tag.ADJECTIVE and not word.is_hyphenated][-1:]],
        [phrase.governor.words[-1:] if phrase.governor else []],
        [phrase.host.words[-1:] if phrase.host else []],
    ]
    for groups in tried:
        named = [(words, best_named(named_by(index, words, facets))) for words in groups if words]
        # A word in the names of many facets, such as "colour", chooses none of them.
        if named := [
            (words, found) for words, found in named if found and (len(found) < 4 or len(found) < len(facets) / 2)
        ]:
            return named
    return []


def _only_names_facet(index: DatasetIndex, phrase: Phrase, token: Token) -> bool:
    """Whether a word that could be a value only says what a modifier is about, as "eye" does in "red eye"."""
    is_modified = token is not phrase.words[0] and token.tag == Tag.NOUN
    return is_modified and not is_word_for_kind(index, token) and _names_any_facet(index, token)


def _names_any_facet(index: DatasetIndex, token: Token) -> bool:
    return bool(named_by(index, [token], range(len(index.features.facets))))


def _unknown_part(index: DatasetIndex, phrase: Phrase, token: Token) -> Token | None:
    """The noun that an adjective is said of, unless that is the thing itself or its look."""
    if token.tag != Tag.ADJECTIVE:
        return None
    owner = phrase if phrase.head.tag == Tag.NOUN else next(iter([*phrase.places, *phrase.subjects]), None)
    nouns = [word for word in owner.words if word.tag == Tag.NOUN and not is_outside(word.word)] if owner else []
    if owner is None or not nouns or is_word_for_kind(index, nouns[-1]):
        return None
    return nouns[-1] if is_part(nouns[-1].word) or (owner.is_part and owner not in phrase.places) else None


def _plausibility(index: DatasetIndex, phrase: Phrase, token: Token, feature: int, pool: np.ndarray | None) -> float:
    facet, is_flag = int(index.features.facet[feature]), index.gazetteer.is_flag[feature]
    is_object = phrase.is_oblique or phrase.is_part
    if token.tag == Tag.NOUN and not is_flag and is_kind(index, feature):
        is_object |= any(word.word.endswith("ing") and word.is_hyphenated for word in phrase.after(token)[:1])
        return AS_OBJECT if is_object else 1.0
    weight = 1.0 if is_flag else min(1.0, coverage(index, facet, pool) / COVERAGE)
    is_link = index.scope.entity_of(int(index.features.value[feature])) is not None
    if index.features.facets[facet].is_inverse or (is_link and pool is None and not phrase.is_oblique):
        weight *= SECOND_CHOICE  # a bare name means its owner before it means what is linked to that
    if token.tag == Tag.NOUN and not is_object and is_word_for_kind(index, token):
        weight *= SECOND_CHOICE  # and "a fish" is one before it eats one
    return weight


def _mention(
    index: DatasetIndex,
    phrase: Phrase,
    token: Token,
    found: Candidates,
    weights: dict[int, float],
    confidence: float,
    binding: Sequence[Token] = (),
) -> Mention:
    features = index.features
    confidence *= float(max(weights.values()))
    typical = _typicality(index, list(weights))
    # A word means a common feature more often than a rare one, or the one entity with the rare one would lead.
    sharpened = {
        feature: weight**4 * typical[feature] * features.postings.sizes[feature] for feature, weight in weights.items()
    }
    ordered = sorted(sharpened, key=lambda feature: -sharpened[feature])[:MAX_FEATURE_READINGS]
    ordered = [feature for feature in ordered if sharpened[feature] > UNLIKELY * sharpened[ordered[0]]]
    is_absent = phrase.is_denied != found.is_flipped
    is_inverted = index.gazetteer.is_denial[ordered] & (token.word != "absent")  # which is the value's own name
    traits = [
        Trait(int(features.facet[f]), f, is_absent != bool(flips))
        for f, flips in zip(ordered, is_inverted, strict=True)
    ]
    total = sum(sharpened[feature] for feature in ordered)
    likely = [trait for trait in traits if sharpened[trait.feature] > 0.5 * sharpened[ordered[0]]]
    linked = index.scope.entity_of(int(features.value[ordered[0]])) if binding or phrase.is_oblique else None
    return Mention(
        id=f"{token.start}-{binding[-1].start}" if binding else str(token.start),
        clue=either(likely),
        readings=tuple((trait, confidence * sharpened[trait.feature] / total) for trait in traits),
        statement=phrase.statement,
        used=spans_of([token, *binding]),
        runner_up=next(iter(traits[len(likely) :]), None),
        is_kind=token.tag == Tag.NOUN and not binding and is_kind(index, ordered[0]),
        references=() if linked is None else (linked,),
    )


def _typicality(index: DatasetIndex, candidates: list[int]) -> dict[int, float]:
    """How well each goes with the rest. A brown bird has a brown back and brown wings, whatever its eyes are."""
    if not 2 < len(candidates) <= 4 * MAX_FEATURE_READINGS:
        return dict.fromkeys(candidates, 1.0)
    features = index.features
    sample = np.arange(0, features.entity_count, features.entity_count // 2000 + 1)
    held = np.array([contains(features.postings[feature], sample) for feature in candidates], np.float32)
    held -= held.mean(axis=1, keepdims=True)
    rest = held.sum(axis=0) - held
    correlation = (held * rest).sum(axis=1) / (np.linalg.norm(held, axis=1) * np.linalg.norm(rest, axis=1) + 1e-9)
    return dict(zip(candidates, np.square(correlation.clip(0.1)).tolist(), strict=True))


def _are_alternatives(one: Mention, other: Mention) -> bool:
    is_same_facet = not {clue.facet for clue, _ in one.readings}.isdisjoint(clue.facet for clue, _ in other.readings)
    return is_same_facet and not (one.clue.absent or other.clue.absent)


def _either(index: DatasetIndex, one: Mention, other: Mention) -> Mention:
    """Weighted by how common each value is, the readings add up to "this or that"."""
    assert isinstance(one.clue, Trait) and isinstance(other.clue, Trait)
    readings = [(clue, weight) for each in (one, other) for clue, weight in each.readings if isinstance(clue, Trait)]
    sizes = [len(index.features.postings[clue.feature]) for clue, _ in readings]
    share = max(one.confidence, other.confidence) / sum(sizes)
    weighted = tuple((clue, size * share) for (clue, _), size in zip(readings, sizes, strict=True))
    return replace(
        one, clue=either([one.clue, other.clue]), readings=weighted, used=one.used + other.used, runner_up=None
    )

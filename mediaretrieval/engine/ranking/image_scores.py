"""How well each item matches some words, a photo or another item, before its cluster has any say."""

import re

import numpy as np
from scipy.special import expit

from kxsite.engine.encoders import TextEncoder, TextEncoders
from kxsite.engine.text import wordnet
from kxsite.engine.text.fusion import Signal
from kxsite.engine.text.terms import terms
from mediaretrieval.engine import vocabulary
from mediaretrieval.engine.ranking.index import LibraryIndex
from mediaretrieval.engine.ranking.like_tags import like_tags
from mediaretrieval.engine.ranking.match import (
    COVERED,
    COVERED_ALONE,
    FAINT,
    LIKELY,
    PICTURE_COVERAGE,
    SEMANTIC_COVERAGE,
    SURE,
    Curve,
    Match,
)
from mediaretrieval.engine.ranking.mentions import mentions, weighted_coverage
from mediaretrieval.engine.ranking.siglip_scores import PictureScorer

# Each signal's weight, and the least deviation that it is standardised by.
# Two people's captions of one photo agree far less than either agrees with the picture, hence its lead.
COVERAGE = (0.04, 0.25)
KEYWORDS = (0.02, 0.25)
CONCEPTS = (0.01, 0.1)
SENTENCE = (0.2, 0.1)
PICTURE = (1.0, 0.025)
PICTURE_LOG_ODDS = (1.3, 2.0)
TAGGED_ALIKE = (0.5, 0.25)
LOOKALIKE = (1.0, 0.15)
WORDED_ALIKE = (0.5, 0.1)

# From each measure to the chance that it gives on its own.
MEANT = Curve(0.5, 0.05)
DEPICTED = Curve(0.055, 0.008)
LOOKING_ALIKE = Curve(0.88, 0.06)
SAME_CONCEPTS = Curve(0.35, 0.07)
SAME_TERMS = Curve(0.11, 0.02)
SAME_MEANING = Curve(0.55, 0.06)
HAVING_A_QUALITY = Curve(0.04, 0.006)
FAINT_LEAD = 0.025  # from which a picture is a looser match, whatever its chance
MIN_MISSED = 0.05  # the share of the pictures of a thing whose words do not say so, however thorough those are
LIKE_TAG = 0.7  # the chance of an item that has a tag like the query
FITS = "The picture fits your words"
LOOSELY_WORDED = "Its words are loosely related"
MAX_ALTERNATIVES = 4  # each costs a pass through the models
_OR = re.compile(r"(?i),? or |, (?=.* or )")


def by_words(index: LibraryIndex, text: str, encoders: TextEncoders) -> Match:
    alternatives = _OR.split(text)
    are_things = all(len(terms(wordnet.load(), each)) == 1 for each in alternatives)
    if are_things and 1 < len(alternatives) <= MAX_ALTERNATIVES:
        return sum((by_words(index, each, encoders) for each in alternatives), Match(len(index)))
    match = Match(len(index), mentions=mentions(index, text))
    if not match.mentions:
        return match
    keywords, coverage = index.keywords.scores(text), weighted_coverage(index, match.mentions)
    worded = index.has_terms | (keywords > 0)
    match.signals += [
        Signal(coverage, worded, *COVERAGE),
        Signal(keywords / (keywords.max() or 1), worded, *KEYWORDS),
        Signal(index.concepts.similarities(wordnet.load(), [text]), worded, *CONCEPTS),
    ]
    match.hints.append(("Has your words, but after a negation", (index.denials.scores(text) > 0) & (keywords == 0)))
    match.chances.append(SURE * match.met)
    # The chance of an item whose words meet only some of the query, or none. A picture says more, if there is one.
    chances = COVERED_ALONE(coverage) * match.is_specific
    if is_intelligible(text, encoders):
        if index.sentences is not None and encoders.sentences and index.has_sentence.any():
            cosines = index.sentences @ encoders.sentences.texts([text])[0]
            match.signals.append(Signal(cosines, index.has_sentence, *SENTENCE))
            match.explain(MEANT(cosines), "Its words are close in meaning", LOOSELY_WORDED, SEMANTIC_COVERAGE)
            chances = np.maximum(chances, MEANT(cosines))
        if index.picture_scorer and encoders.pictures:
            looking = _depicted if match.is_specific else _showing
            seen = looking(index, index.picture_scorer, match, text, encoders.pictures)
            chances = np.where(index.has_picture, seen, chances)
            if encoders.sentences and len(match.mentions) == 1:
                _add_like_tags(index, match, encoders.sentences)
    (match.chances_if_close if match.is_specific else match.chances).append(chances)
    return match


def is_intelligible(text: str, encoders: TextEncoders) -> bool:
    """Whether an encoder can be trusted with a text. They score "zzzz" as highly as a real word, so no floor would do.

    Nearly any letter, pair of letters or number is in the dictionary, so these vouch only for themselves.
    """
    english = wordnet.load()
    found = terms(english, text)
    telling = [term for term in found if len(term) > 2 and not term.isdigit()]
    known = [
        bool(english.all_senses(term) or (encoders.pictures and encoders.pictures.knows(term)))
        for term in telling or found
    ]
    return any(known) if telling else bool(known) and all(known)


def by_photo(index: LibraryIndex, photo: np.ndarray, reason: str = "Looks like your photo") -> Match:
    match = Match(len(index))
    if index.picture_scorer:
        similarity = index.picture_scorer.resembling(photo)
        match.signals.append(Signal(similarity, index.has_picture, *LOOKALIKE))
        match.chances.append(LOOKING_ALIKE(similarity))
        match.explain(match.chances[-1], reason, "Looks a little alike")
    return match


def by_example(index: LibraryIndex, row: int) -> Match:
    match = Match(len(index))
    if index.pictures is not None and index.has_picture[row]:
        match += by_photo(index, index.pictures[row], "Looks alike")
    if index.has_terms[row]:
        if index.is_page[row]:  # long texts all have much the same concepts
            chances = SAME_TERMS(cosines := index.sharing_terms(row))
        else:
            chances = SAME_CONCEPTS(cosines := index.concepts.similarities(wordnet.load(), index.terms_of(row)))
        match.signals.append(Signal(cosines, index.has_terms, *WORDED_ALIKE))
        if index.sentences is not None and index.has_sentence[row]:
            cosines = index.sentences @ index.sentences[row]
            chances = np.where(index.has_sentence, SAME_MEANING(cosines), chances)
            match.signals.append(Signal(cosines, index.has_sentence, *WORDED_ALIKE))
        match.chances_if_close.append(chances)
        match.explain(chances, "Is described in a similar way", LOOSELY_WORDED)
    return match


def _showing(index: LibraryIndex, scorer: PictureScorer, match: Match, topic: str, encoder: TextEncoder) -> np.ndarray:
    """Add what the pictures say of a word or two to the match, and return their chances."""
    # In "dog 2012", the picture answers for the dog and the item's words for the year.
    names = [name for name in match.names if name.spelt.any()]
    things = [mention for mention in match.mentions if all(mention is not name for name in names)]
    if names and things:
        topic, named = things[0].term, names[0].spelt
    else:
        things, named = match.mentions, np.ones(len(index), bool)
    kinds = vocabulary.load().kinds_of(things[0].term) if len(things) == 1 else []
    evidence = scorer.evidence(encoder.texts([vocabulary.prompt(topic)])[0], kinds)
    log_odds = evidence.log_odds
    match.signals.append(Signal(log_odds, scorer.known, *PICTURE_LOG_ODDS))
    seen = expit(log_odds) * evidence.presence
    if len(things) == 1 and _is_quality(things[0].term):  # which never beats the word for the subject
        seen = np.maximum(seen, HAVING_A_QUALITY(evidence.lead - max(np.median(evidence.lead[scorer.known]), 0)))
    seen *= scorer.known
    _explain_pictures(match, seen, faint=scorer.known & (evidence.lead >= FAINT_LEAD))
    # Where the plain pictures of a thing nearly all say so in their words, an item that does not say so lacks it.
    plain, said = index.has_terms & (seen > 0.5), np.all([thing.strength > 0 for thing in things], axis=0)
    missed = max(1 - np.sum(plain & said) / (np.sum(plain) + 1), MIN_MISSED)
    return np.where(index.has_terms & ~said, seen * missed / (seen * missed + 1 - seen), seen) * named


def _depicted(index: LibraryIndex, scorer: PictureScorer, match: Match, text: str, encoder: TextEncoder) -> np.ndarray:
    """The same for a description."""
    cosines = scorer.depicting(encoder.texts([text])[0])
    match.signals.append(Signal(cosines, scorer.known, *PICTURE))
    chances = DEPICTED(cosines) * scorer.known
    _explain_pictures(match, chances, faint=False)
    if names := match.names:  # which no picture shows, so the words of an item that has them count as well
        named = np.all([name.spelt for name in names], axis=0)
        chances = np.maximum(chances, named * COVERED(weighted_coverage(index, match.mentions)))
    return chances


def _add_like_tags(index: LibraryIndex, match: Match, encoder: TextEncoder) -> None:
    plain = dict(match.grounds)[FITS]
    for tag, items in like_tags(index, match.mentions[0].term, plain, encoder).items():
        match.chances.append(LIKE_TAG * items)
        match.signals.append(Signal(items.astype(np.float32), index.has_terms, *TAGGED_ALIKE))
        match.grounds.append((f"Is tagged “{tag}”, which is close in meaning", items & (match.met == 0)))
        match.coverages.append(SEMANTIC_COVERAGE * items)


def _explain_pictures(match: Match, chances: np.ndarray, faint: np.ndarray | bool) -> None:
    match.grounds.append((FITS, chances >= 0.5))
    match.coverages.append((chances >= LIKELY) * PICTURE_COVERAGE)
    match.hints.append(("The picture may fit your words", faint | (chances >= FAINT)))


def _is_quality(term: str) -> bool:
    """Whether a term is commonly an adjective, as "red" and "wooden" are."""
    english = wordnet.load()
    return any(english.parts[sense] == "a" for sense in english.likely_senses(term))

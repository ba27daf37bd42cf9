"""The evidence in a sentence's mentions, summed over what each of them may mean."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from kxsite.engine.arrays import contains, distinct
from kxsite.engine.text.words import words
from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.classifiers.visitors import Visitor, affirmation
from rdfsearch.engine.features.clues import Clue, Trait
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.mentions import Mention, Superlative
from rdfsearch.engine.query.values import MANY_FACETS

# What a mention counts for if it repeats a value for another part, and if it is said of all the parts at once.
REPEATED, OF_WHOLE = 0.6, 1.3
SLIP = 0.03  # the chance of naming a feature that the thing lacks, beside that of naming one that it may have
UNKNOWN = 0.7  # beside the average entity, for one that has no value for the facet
COMPETITION = 0.5  # the exponent of the number of values that compete for being named
NOTICING = 0.8  # below 1, as people name what they see only in part
SILENCE, RAREST = 2.5, 0.01
REFERENCE_LOG_ODDS = -6.0
# The first by a superlative is the likeliest, the later ones fall off by a power law, and the rest are behind them.
SUPERLATIVE_LEAD, SUPERLATIVE_FALL = 3.0, 4.0
MAX_READINGS_TIMES_ENTITIES = 3_000_000


def mention_log_odds(index: DatasetIndex, model: Classifier, mentions: Sequence[Mention]) -> np.ndarray:
    features, rates = index.features, index.error_rates
    total, repeats = -SILENCE * _unmentioned(index, mentions), Counter[int]()
    for mention in mentions:
        weight, visitor = 1.0, rates.careful_visitor  # nobody is unsure whether they meant a river
        if isinstance(mention.clue, Trait) and not (mention.is_kind or mention.references):
            value, facets = int(features.value[mention.clue.feature]), {clue.facet for clue, _ in mention.readings}
            weight = REPEATED ** repeats[value] * (OF_WHOLE if len(facets) > MANY_FACETS else 1)
            visitor, repeats[value] = rates.careless_visitor, repeats[value] + 1
        total += weight * _mixture(features, model, visitor, mention.readings)
        total[list(mention.references)] += REFERENCE_LOG_ODDS * mention.confidence
    return total


def either_log_odds(index: DatasetIndex, model: Classifier, clue: Trait) -> np.ndarray:
    """For a picked clue that any of several features satisfies."""
    features, visitor = index.features, index.error_rates.careful_visitor
    sizes = features.postings.sizes[list(clue.features)]
    traits = [Trait(int(features.facet[feature]), feature, clue.absent) for feature in clue.features]
    return _mixture(features, model, visitor, list(zip(traits, (sizes / sizes.sum()).tolist(), strict=True)))


def order_by_superlative(
    features: Features, superlative: Superlative, fitting: np.ndarray, log_odds: np.ndarray
) -> None:
    """Puts the entities that fit the rest of the description first, in the order of their numbers."""
    entities, numbers = features.numbers[superlative.facet], features.numbers.values_of(superlative.facet)
    is_fitting = contains(fitting, entities)
    if not is_fitting.any():
        return
    keys = -numbers[is_fitting] if superlative.is_highest else numbers[is_fitting]
    order = np.argsort(keys, kind="stable")[::-1]  # so that an entity with two numbers keeps the better place
    fall = SUPERLATIVE_FALL * np.log1p(np.sort(keys).searchsorted(keys[order]))
    log_odds -= log_odds.max() + fall.max() + SUPERLATIVE_LEAD
    log_odds[entities[is_fitting][order]] = -fall


def _mixture(
    features: Features, model: Classifier, visitor: Visitor, readings: Sequence[tuple[Clue, float]]
) -> np.ndarray:
    """The log of the readings' mean likelihood ratio, against an average entity. The rest of the weight has ratio 1."""
    readings = readings[: max(MAX_READINGS_TIMES_ENTITIES // features.entity_count, 2)]
    ratio = np.full(features.entity_count, max(1 - sum(weight for _, weight in readings), 1e-6), np.float32)
    for clue, weight in readings:
        if isinstance(clue, Trait):
            likelihood = _chance_of_saying(features, clue, visitor)
        else:
            scores = model.log_odds(features, [clue])
            likelihood = np.exp(scores - scores.max())
        ratio += likelihood * np.float32(weight / likelihood.mean())
    return np.log(ratio)


def _chance_of_saying(features: Features, trait: Trait, visitor: Visitor) -> np.ndarray:
    """Where the facet is unknown it is the mean over all entities, so a flag that few have still says much."""
    seen = affirmation(features, trait.feature, visitor)
    if not trait.absent:  # a thing of three colours is less often called by any one of them
        seen = (seen / np.maximum(features.known.values_of(trait.facet), 1) ** COMPETITION) ** NOTICING
    mean = float(seen.sum()) / features.entity_count
    chance = np.full(features.entity_count, mean if trait.absent else UNKNOWN * mean, np.float32)
    chance[features.known[trait.facet]] = seen
    return 1 + SLIP - chance if trait.absent else chance + SLIP * mean


def _unmentioned(index: DatasetIndex, mentions: Sequence[Mention]) -> np.ndarray:
    """How much of each entity stands out and was not spoken of, among parts that share their values, such as colours.

    It is the surprisal of the values that no mention names, averaged over those parts. Squaring the shares leaves out
    what is seldom seen.
    """
    features, total = index.features, np.zeros(index.features.entity_count, np.float32)
    named = [clue.feature for each in mentions for clue, _ in each.readings if isinstance(clue, Trait)]
    values, facets = distinct(features.value[named]), set()
    for value in values.tolist():
        if len(sharing := index.gazetteer.find(words(index.labels.name(index.graph, value)))) >= MANY_FACETS:
            facets.update(features.facet[sharing].tolist())
    for facet in facets:
        others = features.offered_in(facet)
        others = others[~contains(values, features.value[others])]
        which, cells = features.postings.gather(others)
        surprisal = -np.log(features.resemblance.prevalence[others].clip(RAREST))
        summed = np.bincount(
            features.postings.columns[cells], surprisal[which] * features.shares[cells] ** 2, len(total)
        )
        known = features.known[facet]
        total[known] += summed[known] / np.maximum(features.known.values_of(facet), 1)
    return total / max(len(facets), 1)

"""Grounding amounts, comparisons, superlatives and words such as "tiny" in numeric facets."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kxsite.engine.arrays import best, contains
from kxsite.engine.text import units
from rdfsearch.engine.features.clues import Measure
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.amounts import Amount
from rdfsearch.engine.query.dimensions import EXTREME, GRADES, MIDDLING, SIZE, Dimension, dimensions_named
from rdfsearch.engine.query.grammar import Phrase
from rdfsearch.engine.query.mentions import Findings, Mention, Superlative, spans_of
from rdfsearch.engine.query.numeric_facets import Axis, NumericFacets, rounded
from rdfsearch.engine.query.synonyms import is_outside, is_part
from rdfsearch.engine.query.tokens import Tag, Token

STATED, GUESSED, GRADED = 0.98, 0.85, 0.9  # the chance of a reading, by how its facet was found
ORDINARY, FAR_OUT = 0.35, 0.15  # the share of its kind that counts as small, and as tiny
LIKE = 2.0  # the factor within which two things are "the same size"
FEW = 2  # of a kind, below which there is nothing to compare
MAX_NUMERIC_READINGS, MAX_REFERENCES = 3, 20
_SIZED = ("size", "sized")


class MeasureReader:
    def __init__(self, index: DatasetIndex, phrases: list[Phrase], findings: Findings) -> None:
        self.index, self.features, self.phrases, self.findings = index, index.features, phrases, findings
        self.facets = NumericFacets(index, findings.pool)

    def read(self) -> None:
        for phrase, following in zip(self.phrases, [*self.phrases[1:], None], strict=False):
            for token in [] if phrase.is_unsure else phrase.words:
                grade, before = GRADES.get(token.word), phrase.before(token)[-1:]
                if token.amount:
                    self._amount(phrase, token, token.amount)
                elif following and token is phrase.head and _compares(phrase, following):
                    self._comparison(phrase, token, following.words)
                elif token.word in _SIZED and before and before[0].tag == Tag.NOUN and self._entities_called(before):
                    self._comparison(phrase, token, before)
                elif grade and grade.degree == 2:
                    self._superlative(phrase, token)
                elif token.word in MIDDLING or (grade and grade.dimensions):
                    self._gradable(phrase, token)

    def _amount(self, phrase: Phrase, token: Token, amount: Amount) -> None:
        is_open = math.isinf(amount.low) or math.isinf(amount.high)
        measures = self.facets.measures(amount.opposite() if phrase.is_denied and is_open else amount)
        noun = phrase.head if token is not phrase.head and phrase.head.tag == Tag.NOUN else None
        if amount.is_bare and noun and noun.word.endswith("s"):  # "8 eggs" is no egg mass
            measures = {at: each for at, each in measures.items() if not units.is_unit(self.features.facets[at].unit)}
        own = [word for word in phrase.words if word is not token]
        linked = [each.words[-2:] for each in [*phrase.subjects, phrase.governor, *phrase.places] if each]
        contexts = (
            [own + [word for words in linked for word in words]] if len(own) == 1 and own[0].word in GRADES else []
        )
        named, words = self._first_named([*contexts, own, *linked], list(measures))
        if not named and amount.grade and (axis := self.facets.of_dimension(GRADES[amount.grade].dimensions, measures)):
            named = [axis.facet]
        # "3 cm tusks" is no body length, and "10 in the morning" no mass.
        is_typed = (amount.may_be_years or not amount.is_bare) and not (noun and is_part(noun.word))
        if not (options := named or [facet for facet in measures if is_typed and self.facets.suits(amount, facet)]):
            self.findings.reasons |= {} if amount.is_bare else {token.start: "no measurement in this data fits it"}
            return
        is_absent = phrase.is_denied and not is_open
        readings = [(replace(measures[at], absent=is_absent), self.facets.fit(measures[at])) for at in options]
        self._add(phrase, [token, *words], readings, STATED if named or amount.unit else GUESSED)

    def _comparison(self, phrase: Phrase, token: Token, name: list[Token]) -> None:
        if not (axis := self._axis_for(phrase, token, dimensions_named(token.word) or (SIZE,))):
            return
        facet, entities, grade = axis.facet, self._entities_called(name), GRADES.get(token.word)
        if not (numbers := [each for entity in entities for each in self.features.numbers_of(entity).get(facet, [])]):
            self.findings.reasons[token.start] = f"this data has no “{name[-1].word}” to compare with"
            return
        middle, values = float(np.median(numbers)), self.features.numbers.values_of(facet)
        if grade is None or grade.degree == 0:
            factor = LIKE if self.features.scale(facet).logarithmic and not self.facets.is_years(facet) else 1
            measure = replace(rounded(facet, middle / factor, middle * factor), absent=phrase.is_denied)
        elif (grade.is_more != axis.is_reversed) != phrase.is_denied:  # from the next number that any entity has
            measure = rounded(facet, values[values > middle].min(initial=abs(middle) + values.max()), math.inf)
        else:
            measure = rounded(facet, -math.inf, values[values < middle].max(initial=min(values.min(), middle / 2)))
        self._add(phrase, [token, *name], [(measure, 1.0)], STATED, entities)

    def _superlative(self, phrase: Phrase, token: Token) -> None:
        grade, after, used = GRADES[token.word], phrase.after(token), [token]
        is_more, dimensions = grade.is_more, grade.dimensions
        if not dimensions and after and (graded := GRADES.get(after[0].word)):  # "least heavy"
            is_more, dimensions, used = graded.is_more == is_more, graded.dimensions, [token, after[0]]
        contexts = [after[:1] if after and after[0].tag == Tag.ADJECTIVE else after[:2]]  # "most populated area"
        contexts += [each.words for each in self.phrases if each.is_led_by("by") and each.statement == phrase.statement]
        contexts += [each.words[-2:] for each in [*phrase.places, phrase.governor] if each and not after]
        named, words = self._first_named(contexts)
        axis = self.facets.of_dimension(dimensions, named or None) or (Axis(named[0]) if named else None)
        if axis is None:
            self._explain_lack(token, dimensions)
        else:
            found = Superlative(str(token.start), axis.facet, is_more != axis.is_reversed, spans_of(used + words))
            self.findings.superlatives.append(found)

    def _gradable(self, phrase: Phrase, token: Token) -> None:
        grade, after = GRADES.get(token.word), phrase.after(token)
        is_shade = token.word == "light" and after and after[0].tag == Tag.ADJECTIVE
        if is_shade or self.index.gazetteer.find([token.word]) or any(word.amount for word in phrase.words):
            return
        if not (axis := self._axis_for(phrase, token, grade.dimensions if grade else (SIZE,))):
            return
        facet, values = axis.facet, self._numbers_of_kind(phrase, axis.facet)
        # Two ranges, one within the other, make the smallest the likeliest to be called small.
        share = FAR_OUT if token.word in EXTREME else ORDINARY
        shares = [1 - ORDINARY] if phrase.is_denied else [share, share / 2]
        if grade is None:
            ranges = [np.quantile(values, [0.25, 0.75]).tolist()]
        elif (grade.is_more != axis.is_reversed) != phrase.is_denied:
            ranges = [(np.quantile(values, 1 - each, method="higher"), math.inf) for each in shares]
        else:
            ranges = [(-math.inf, np.quantile(values, each, method="lower")) for each in shares]
        readings = [(rounded(facet, *bounds), 1 / rank) for rank, bounds in enumerate(ranges, 1)]
        named = [word for word in after if word.word in _SIZED or self.facets.spoken_of([word], [facet])]
        self._add(phrase, [token, *named], readings, GRADED)

    def _first_named(
        self, contexts: list[list[Token]], among: list[int] | None = None
    ) -> tuple[list[int], list[Token]]:
        """The facets that the first telling group of words names, and those of its words that do."""
        for words in contexts:
            if named := self.facets.spoken_of(words, among):
                return named, [word for word in words if self.facets.spoken_of([word], named)]
        return [], []

    def _axis_for(self, phrase: Phrase, token: Token, dimensions: tuple[Dimension, ...]) -> Axis | None:
        """Of the part that a word is said of, or else of the whole thing."""
        owner = phrase if phrase.after(token) else next(iter(phrase.subjects), phrase)
        nouns = [word for word in owner.words if word.tag == Tag.NOUN or word.word.endswith("ed")]
        nouns = [word for word in nouns if word is not token and word.word not in _SIZED]
        if named := self.facets.spoken_of(nouns):
            return self.facets.of_dimension(dimensions, named) or Axis(named[0])
        noun = nouns[-1].word if nouns and not is_outside(nouns[-1].word) else ""
        self._explain_lack(token, dimensions)
        is_of_part = noun and (owner.is_part or owner.is_oblique or is_part(noun))
        return None if is_of_part else self.facets.of_dimension(dimensions)

    def _numbers_of_kind(self, phrase: Phrase, facet: int) -> np.ndarray:
        """A large wren is no large bird."""
        entities, values = self.features.numbers[facet], self.features.numbers.values_of(facet)
        kinds = [] if self.findings.pool is None else [contains(self.findings.pool, entities)]
        kinds += [self.index.texts.keywords.have_any(entities, phrase.head.word)] if phrase.head.tag == Tag.NOUN else []
        return next((values[kind] for kind in kinds if kind.sum() >= FEW), values)

    def _entities_called(self, name: list[Token]) -> list[int]:
        """By their whole name, or else by its last word, or else by any of their words."""
        texts, noun = self.index.texts, name[-1].word
        for start in range(len(name)):
            words = " ".join(token.word for token in name[start:])
            if found := [*texts.called(words).tolist(), *texts.called(words.removesuffix("s")).tolist()]:
                return list(dict.fromkeys(found))
        scores = texts.keywords.scores(noun)
        likeliest = best(scores, min(int(np.count_nonzero(scores)), MAX_REFERENCES)).tolist()
        return [entity for entity in likeliest if self.index.entity_name(entity).lower().endswith(noun)] or likeliest

    def _explain_lack(self, token: Token, dimensions: tuple[Dimension, ...]) -> None:
        if dimensions and not self.facets.of_dimension(dimensions):
            self.findings.reasons[token.start] = f"this data has no {dimensions[0].plural}"

    def _add(
        self,
        phrase: Phrase,
        used: list[Token],
        readings: list[tuple[Measure, float]],
        confidence: float,
        references: Sequence[int] = (),
    ) -> None:
        readings = sorted(readings, key=lambda reading: -reading[1])[:MAX_NUMERIC_READINGS]
        clue, total = readings[0][0], sum(weight for _, weight in readings)
        mention = Mention(
            id=str(used[0].start),
            clue=clue,
            readings=tuple((each, confidence * weight / total) for each, weight in readings),
            statement=phrase.statement,
            used=spans_of(used),
            runner_up=next(
                (each for each, weight in readings if each.facet != clue.facet and weight > total / 20), None
            ),
            references=tuple(references),
        )
        self.findings.mentions.append(mention)


def _compares(phrase: Phrase, following: Phrase) -> bool:
    """As in "heavier than a lion", "as tall as a horse" and "the size of a cat"."""
    word = phrase.head.word
    if any(token.amount for token in following.words) or following.follows(Tag.COMMA, Tag.STOP, Tag.AND):
        return False
    if word in GRADES:
        return following.is_led_by("than") or (following.is_led_by("as") and phrase.is_led_by("as"))
    return bool(dimensions_named(word)) and following.is_led_by("of", "as") and following.is_led_by("a", "an", "as")

"""Numbers in a sentence, matched to the facet that they measure and converted to its unit."""

import math
import re

from kxsite.engine.text import units
from kxsite.engine.text.words import STOP_WORDS
from rdfsearch.engine.features.clues import Measure
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.query.lookup import NUMBER, amount_in
from rdfsearch.engine.query.tokens import Mention, WordToken, naming, widened

FACETS_TRIED = 200
_AT_MOST = "under|below|up to|at most|not? (?:more than|over|above)|(?:less|fewer|lighter|shorter|smaller) than|<=?"
_AT_LEAST = "over|above|at least|not? (?:less than|under|below)|(?:more|heavier|longer|taller|larger|bigger) than|>=?"
_UNIT = r"(?:[^\W\d_]|[°%]){1,24}(?:/[^\W\d_]{1,12})?"
_AMOUNT = re.compile(
    rf"(?<![\w:.,/-])(?:(?P<most>{_AT_MOST}|before) ?|(?P<least>{_AT_LEAST}|after|since) ?"
    r"|(?:about|around|roughly|approximately|nearly|almost|between|from|ca\.?|~) ?)?"
    rf"(?P<low>{NUMBER})(?: ?(?P<low_unit>{_UNIT})?? ?(?:[-–]|to\b|and\b) ?(?P<high>{NUMBER}))?"
    rf"(?![\d:]|[.,]\d)(?P<tail> ?(?P<unit>{_UNIT}))?",
    re.IGNORECASE,
)


def amounts(features: Features, text: str, sentence: list[WordToken]) -> list[Mention]:
    numeric = [at for at, facet in enumerate(features.facets[:FACETS_TRIED]) if facet.scale and facet.askable]
    found: list[Mention] = []
    for match in _AMOUNT.finditer(text) if numeric else ():
        free = [facet for facet in numeric if all(facet != earlier.clue.facet for earlier in found)]
        if mention := _read(features, free, match, sentence):
            found.append(mention)
    return found


def _read(features: Features, facets: list[int], match: re.Match[str], sentence: list[WordToken]) -> Mention | None:
    bounds = amount_in(f"{match['low']} to {match['high']}" if match["high"] else match["low"])
    clause = next((token.clause for token in sentence if token.end > match.start("low")), None)
    nearby = [token for token in sentence if token.clause == clause]
    word = match["unit"] or ""
    is_unit = word.lower() not in STOP_WORDS and units.is_unit(word)
    unit = word if is_unit or any(word == features.facets[facet].unit for facet in facets) else ""
    end = match.start("tail") if match["tail"] and not unit else match.end()
    choices = []
    for facet in facets:
        about = features.facets[facet]
        named = naming(about, nearby)
        rule = units.conversion(unit, about.unit) if unit and about.unit else None if unit and not named else (1.0, 0.0)
        is_year = about.is_year and re.fullmatch(r"\d{4}", match["low"]) and not match["tail"]
        if rule and (unit or named or is_year):
            distance = min((abs(token.start - match.start()) for token in named), default=0)
            choices.append((-len(named), distance, facet, rule, named))
    if bounds is None or not choices:
        return None
    *_, facet, (factor, offset), named = min(choices, key=lambda choice: choice[:3])
    low, high = _in_one_unit(bounds, match, unit)
    low, high = (float(f"{bound * factor + offset:.6g}") for bound in (low, high))
    measure = Measure(facet, -math.inf if match["most"] else low, math.inf if match["least"] else high)
    return Mention(measure, *widened(match.start(), end, named, sentence))


def _in_one_unit(bounds: tuple[float, float], match: re.Match[str], unit: str) -> tuple[float, float]:
    """The ends of "500 g to 2 kg" in kilograms."""
    rule = units.conversion(match["low_unit"], unit) if match["low_unit"] and unit else None
    first, second = amount_in(match["low"]), amount_in(match["high"] or "")
    if rule is None or first is None or second is None:
        return bounds
    ends = first[0] * rule[0] + rule[1], second[0]
    return min(ends), max(ends)

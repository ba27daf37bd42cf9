"""Turn what a request names, by terms or by ids, into clues."""

import math
import re

from kxsite.engine.text.words import folded
from rdfsearch.engine.features.clues import Clue, Measure, Trait, either
from rdfsearch.engine.features.numbers import LARGEST
from rdfsearch.engine.graph.terms import node_term
from rdfsearch.engine.index.dataset_index import DatasetIndex

MAX_CLUES = 100
MAX_HOMONYMS = 200
NUMBER = r"[+-]?(?:[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?|[0-9]*\.?[0-9]+(?:e[+-]?[0-9]+)?|[0-9]+,[0-9]+)"
# A whole value, with no unit. `amounts` finds these within a sentence, with their units.
_AMOUNT = re.compile(
    rf"(?:(?:about|around|ca\.?|~) ?)?(?P<about>{NUMBER})"
    rf"|(?P<low>{NUMBER}) ?(?:to|[-–]|\.\.) ?(?P<high>{NUMBER})"
    rf"|(?:under|below|up to|at most|<=?) ?(?P<most>{NUMBER})"
    rf"|(?:over|above|from|at least|>=?) ?(?P<least>{NUMBER})"
)


def trait_by_id(index: DatasetIndex, feature_id: str, absent: bool = False) -> Trait | None:
    """Several ids that are joined by `~` mean any of those features."""
    traits = []
    for each in feature_id.split("~")[:MAX_CLUES]:
        facet_key, _, value_key = each.partition(".")
        facet, term = index.features.facet_by_key.get(facet_key), index.graph.with_key(value_key)
        if facet is not None and term is not None and (feature := index.features.find(facet, term)) is not None:
            traits.append(Trait(facet, feature, absent))
    return either(traits) if traits else None


def clue_by_value(index: DatasetIndex, facet: int, value: str | float | bool, absent: bool = False) -> Clue | None:
    """The value is an IRI, a literal's text or a number as the data has it, or else a value's name."""
    text = str(value).lower() if isinstance(value, bool) else f"{value:.15g}" if isinstance(value, float) else value
    if index.features.facets[facet].scale is not None:
        bounds = _year(text) if index.features.facets[facet].is_year else None
        bounds = bounds or amount_in(text)
        return None if bounds is None else Measure(facet, *bounds, absent)
    terms = index.graph.terms
    quoted = '"' + text.translate({ord("\\"): "\\\\", ord('"'): '\\"', ord("\n"): "\\n"}) + '"'
    candidates = [terms.find(node_term(text)), terms.find(node_term(text.replace(" ", "%20"))), *terms.starting(quoted)]
    found = (index.features.find(facet, term) for term in candidates if term is not None)
    feature = next((feature for feature in found if feature is not None), None)
    if feature is None:
        return next((Trait(facet, t.feature, absent) for t in traits_called(index, text) if t.facet == facet), None)
    return Trait(facet, feature, absent)


def traits_called(index: DatasetIndex, name: str) -> list[Trait]:
    """The offered features with exactly this name, commonest first."""
    features, wanted = index.features, folded(name)
    found = index.completions.complete(features, name, MAX_HOMONYMS).tolist() if wanted else []
    return [Trait(int(features.facet[at]), at) for at in found if folded(index.feature_name(at)) == wanted]


def amount_in(text: str) -> tuple[float, float] | None:
    """Read "12", "10 to 20", "under 5" or "over 5" as a low and a high bound."""
    match = _AMOUNT.fullmatch(" ".join(text.lower().replace("−", "-").split()))
    if match is None:
        return None
    given = {name: _number(digits) for name, digits in match.groupdict().items() if digits}
    if any(abs(number) > LARGEST for number in given.values()):
        return None
    low = given.get("about", given.get("low", given.get("least", -math.inf)))
    high = given.get("about", given.get("high", given.get("most", math.inf)))
    return min(low, high), max(low, high)


def _number(digits: str) -> float:
    """A comma before groups of three digits separates thousands. Any other is a decimal comma."""
    in_thousands = re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits)
    return float(
        digits.replace(",", "")
        if in_thousands or digits.count(",") + digits.count(".") > 1
        else digits.replace(",", ".")
    )


def _year(text: str) -> tuple[float, float] | None:
    date = re.fullmatch(r"(-?[0-9]{4})-[0-9]{2}-[0-9]{2}.*", text)
    return (float(date[1]), float(date[1])) if date else None

"""Turn what a request names, by terms or by ids, into clues."""

import math
import re

from kxsite.engine.text.words import folded
from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.features.numbers import LARGEST
from rdfsearch.engine.graph.terms import node_term
from rdfsearch.engine.index.dataset_index import Catalogue

MAX_CLUES = 100
MAX_TEXT = 2000
NAMESAKES = 200
NUMBER = r"[+-]?(?:[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?|[0-9]*\.?[0-9]+(?:e[+-]?[0-9]+)?|[0-9]+,[0-9]+)"
_AMOUNT = re.compile(
    rf"(?:(?:about|around|ca\.?|~) ?)?(?P<about>{NUMBER})"
    rf"|(?P<low>{NUMBER}) ?(?:to|[-–]|\.\.) ?(?P<high>{NUMBER})"
    rf"|(?:under|below|up to|at most|<=?) ?(?P<most>{NUMBER})"
    rf"|(?:over|above|from|at least|>=?) ?(?P<least>{NUMBER})"
)


def trait_by_id(catalogue: Catalogue, feature_id: str, absent: bool = False) -> Trait | None:
    facet_key, _, value_key = feature_id.partition(".")
    facet, term = catalogue.features.facet_by_key.get(facet_key), catalogue.graph.with_key(value_key)
    feature = None if facet is None or term is None else catalogue.features.find(facet, term)
    return None if facet is None or feature is None else Trait(facet, feature, absent)


def clue_by_value(catalogue: Catalogue, facet: int, value: str | float | bool, absent: bool = False) -> Clue | None:
    """The value is an IRI, a literal's text or a number as the data has it, or else a value's name."""
    text = str(value).lower() if isinstance(value, bool) else f"{value:.15g}" if isinstance(value, float) else value
    if catalogue.features.facets[facet].scale is not None:
        bounds = _year(text) if catalogue.features.facets[facet].is_year else None
        bounds = bounds or amount_in(text)
        return None if bounds is None else Measure(facet, *bounds, absent)
    terms = catalogue.graph.terms
    quoted = '"' + text.translate({ord("\\"): "\\\\", ord('"'): '\\"', ord("\n"): "\\n"}) + '"'
    candidates = [terms.find(node_term(text)), terms.find(node_term(text.replace(" ", "%20"))), *terms.starting(quoted)]
    found = (catalogue.features.find(facet, term) for term in candidates if term is not None)
    feature = next((feature for feature in found if feature is not None), None)
    if feature is None:
        return next((Trait(facet, t.feature, absent) for t in traits_called(catalogue, text) if t.facet == facet), None)
    return Trait(facet, feature, absent)


def traits_called(catalogue: Catalogue, name: str) -> list[Trait]:
    """The offered features with exactly this name, commonest first."""
    features, wanted = catalogue.features, folded(name)
    found = catalogue.completions.complete(features, name, NAMESAKES).tolist() if wanted else []
    return [Trait(int(features.facet[at]), at) for at in found if folded(catalogue.feature_name(at)) == wanted]


def entity_called(catalogue: Catalogue, name: str) -> int | None:
    """By its IRI, its name or the start of one, or else the best match for the words."""
    if (term := catalogue.graph.terms.find(node_term(name))) is not None:
        return catalogue.scope.entity_of(term)
    for entity in (*catalogue.texts.called(name).tolist(), *catalogue.texts.starting(name, NAMESAKES)):
        if entity not in catalogue.echoes:
            return entity
    scores = catalogue.texts.keywords.scores(name)
    scores[catalogue.echoes] = 0
    return int(scores.argmax()) if scores.any() else None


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

"""Clues in words."""

import math

from rdfsearch.catalogue import Catalogue
from rdfsearch.features.numbers import written
from rdfsearch.ranking.description import Clue, Measure


def clue_name(catalogue: Catalogue, clue: Clue) -> str:
    facet = catalogue.features.facets[clue.facet].label
    if isinstance(clue, Measure):
        return f"{facet} {amount_text(clue)}"
    name = catalogue.feature_name(clue.feature)
    if name in ("True", "False", "Yes", "No"):
        name = f"{facet}: {name.lower()}"
    return f"Not {name}" if clue.absent else name


def amount_text(measure: Measure, exact: bool = False) -> str:
    low, high = (f"{bound:.15g}" if exact else written(bound) for bound in (measure.low, measure.high))
    if measure.is_estimate:
        return low if exact else f"about {low}"
    if math.isinf(measure.low):
        return f"up to {high}"
    return f"at least {low}" if math.isinf(measure.high) else f"{low} to {high}"

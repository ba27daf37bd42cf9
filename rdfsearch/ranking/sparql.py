"""The SPARQL query that finds a description's exact matches."""

import math
from collections.abc import Sequence

from rdfsearch.catalogue import Catalogue
from rdfsearch.features.matrix import Facet
from rdfsearch.features.numbers import YEAR_PATTERN
from rdfsearch.graph.classes import EVERYTHING
from rdfsearch.graph.vocabulary import RDFS
from rdfsearch.ranking.description import Clue, Measure, Trait

XSD = "http://www.w3.org/2001/XMLSchema#"


def exact_query(catalogue: Catalogue, clues: Sequence[Clue]) -> str:
    chosen = catalogue.scope.chosen
    lines = [] if chosen == EVERYTHING else [f"?entity a/rdfs:subClassOf* <{chosen}> ."]
    for number, clue in enumerate(clues, 1):
        lines += _pattern(catalogue, clue, f"?v{number}")
    body = "".join(f"  {line}\n" for line in lines)
    return f"PREFIX rdfs: <{RDFS}>\nPREFIX xsd: <{XSD}>\nSELECT DISTINCT ?entity WHERE {{\n{body}}}"


def _pattern(catalogue: Catalogue, clue: Clue, variable: str) -> list[str]:
    facet = catalogue.features.facets[clue.facet]
    path = " | ".join("/".join(steps) for steps in facet.paths)
    match = [f"?entity {path} {variable} .", _condition(catalogue, facet, clue, variable)]
    if not clue.absent:
        return match
    return [f"?entity {path} {variable}_known .", "FILTER NOT EXISTS {", *(f"  {line}" for line in match), "}"]


def _condition(catalogue: Catalogue, facet: Facet, clue: Clue, variable: str) -> str:
    if isinstance(clue, Trait):
        terms = (catalogue.graph.terms[term] for term in catalogue.features.spellings[clue.feature])
        return f"VALUES {variable} {{ {' '.join(terms)} }}"
    return f"FILTER({_comparison(catalogue, facet, clue, variable)})"


def _comparison(catalogue: Catalogue, facet: Facet, clue: Measure, variable: str) -> str:
    text = f'REPLACE(STR({variable}), "{YEAR_PATTERN}", "$2$3", "s")' if facet.is_year else f"STR({variable})"
    sides = zip((">=", "<="), clue.bounds(catalogue.features), strict=True)
    return " && ".join(f"xsd:double({text}) {sign} {bound!r}" for sign, bound in sides if math.isfinite(bound))

"""The SPARQL query that finds a description's exact matches."""

import json
import math
from collections.abc import Sequence

from rdflib.namespace import RDFS, XSD

from rdfsearch.engine.features.clues import Clue, Trait
from rdfsearch.engine.features.matrix import Facet
from rdfsearch.engine.features.numbers import LARGEST, WITH_UNIT_PATTERN, YEAR_PATTERN
from rdfsearch.engine.graph.classes import EVERYTHING
from rdfsearch.engine.index.dataset_index import DatasetIndex


def exact_query(index: DatasetIndex, clues: Sequence[Clue]) -> str:
    chosen = index.scope.chosen
    lines = [] if chosen == EVERYTHING else [f"?entity a/rdfs:subClassOf* <{chosen}> ."]
    for number, clue in enumerate(clues, 1):
        lines += _pattern(index, clue, f"?v{number}")
    body = "".join(f"  {line}\n" for line in lines)
    return f"PREFIX rdfs: <{RDFS}>\nPREFIX xsd: <{XSD}>\nSELECT DISTINCT ?entity WHERE {{\n{body}}}"


def _pattern(index: DatasetIndex, clue: Clue, variable: str) -> list[str]:
    facet = index.features.facets[clue.facet]
    if isinstance(clue, Trait):
        terms = dict.fromkeys(
            index.graph.terms[term] for each in clue.features for term in index.features.spellings[each]
        )
        facets = dict.fromkeys(index.features.facet[list(clue.features)].tolist())
        match = [
            _link([path for each in facets for path in index.features.facets[each].paths], variable),
            f"VALUES {variable} {{ {' '.join(terms)} }}",
        ]
        known = [_link(facet.paths, f"{variable}_known")]
    else:
        low, high = clue.bounds(index.features)
        match = _within(facet, variable, low, high)
        if facet.has_spans:
            match = _within(facet, variable, max(low, -LARGEST), math.inf)
            match += _within(facet, f"{variable}_low", -LARGEST, high)
        known = _within(facet, f"{variable}_known", -LARGEST, math.inf)
    return [*known, "FILTER NOT EXISTS {", *(f"  {line}" for line in match), "}"] if clue.absent else match


def _link(paths: list[list[str]], variable: str, subject: str = "?entity") -> str:
    return f"{subject} {' | '.join('/'.join(steps) for steps in paths)} {variable} ."


def _within(facet: Facet, variable: str, low: float, high: float) -> list[str]:
    lines, text = [_link(facet.paths, variable)], f"STR({variable})"
    if facet.is_year:
        text = f'REPLACE({text}, "{YEAR_PATTERN}", "$2$3", "s")'
    if facet.unit_predicates:
        node, unit = f"{variable}_node", f'COALESCE(STR({variable}_unit), "")'
        long_paths = [steps for steps in facet.paths if len(steps) > 1]
        lines = [
            _link([steps[:-1] for steps in long_paths], node),
            _link([steps[-1:] for steps in long_paths], variable, node),
            f"OPTIONAL {{ {node} {' | '.join(facet.unit_predicates)} {variable}_unit }}",
        ]
    elif facet.conversions:
        unit = f'IF(REGEX({text}, "{WITH_UNIT_PATTERN}"), REPLACE({text}, "{WITH_UNIT_PATTERN}", "$3"), "")'
        text = f'REPLACE({text}, "{WITH_UNIT_PATTERN}", "$1")'
    number = f"xsd:double({text})"
    conditions = []
    if facet.conversions:
        rows = " ".join(
            f"({json.dumps(c.written, ensure_ascii=False)} {c.factor!r} {c.offset!r})" for c in facet.conversions
        )
        lines.append(f"VALUES ({variable}_written {variable}_factor {variable}_offset) {{ {rows} }}")
        number = f"{number} * {variable}_factor + {variable}_offset"
        conditions.append(f"{unit} = {variable}_written")
    conditions += [f"{number} {sign} {bound!r}" for sign, bound in ((">=", low), ("<=", high)) if math.isfinite(bound)]
    return [*lines, f"FILTER({' && '.join(conditions)})"]

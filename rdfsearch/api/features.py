"""Features and facets as the API names them."""

import math
from typing import Any

from rdfsearch.api import schemas
from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query import lookup
from rdfsearch.engine.ranking.explain import clue_name


def facets_called(index: DatasetIndex, name: str) -> list[int]:
    features = index.features
    return (
        [features.facet_by_key[name]] if name in features.facet_by_key else features.facets_by_predicate.get(name, [])
    )


def clue_of(index: DatasetIndex, given: schemas.FeatureIn) -> Clue | None:
    if given.id and "." in given.id:
        return lookup.trait_by_id(index, given.id, given.absent)
    facets = facets_called(index, given.id or given.predicate or "")
    if given.value is not None:
        return next(filter(None, (lookup.clue_by_value(index, f, given.value, given.absent) for f in facets)), None)
    numeric = [facet for facet in facets if index.features.facets[facet].scale]
    if not numeric or (given.min is None and given.max is None):
        return None
    low, high = -math.inf if given.min is None else given.min, math.inf if given.max is None else given.max
    return Measure(numeric[0], low, high, given.absent)


def understood(index: DatasetIndex, clue: Clue) -> dict[str, Any]:
    label = clue_name(index, clue)
    if isinstance(clue, Trait):
        return {"id": index.clue_id(clue), "label": label, "absent": clue.absent}
    bounds = {name: bound for name, bound in (("min", clue.low), ("max", clue.high)) if math.isfinite(bound)}
    return {"id": index.features.facets[clue.facet].key, "label": label, "absent": clue.absent, **bounds}

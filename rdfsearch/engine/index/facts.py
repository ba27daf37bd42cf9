"""Which of an entity's facets and values are worth showing to a visitor."""

import numpy as np

from rdfsearch.engine.features.matrix import Facet
from rdfsearch.engine.graph.labels import NONE
from rdfsearch.engine.graph.terms import is_code, is_literal, web_address
from rdfsearch.engine.index.dataset_index import DatasetIndex


def is_shown_facet(facet: Facet) -> bool:
    return facet.is_informative and not is_code(facet.label)


def is_shown_value(index: DatasetIndex, feature: int) -> bool:
    term = int(index.features.value[feature])
    if index.features.listed[feature] or index.scope.entity_of(term) is not None:
        return True
    if is_literal(spelling := index.graph.terms[term]):
        return not web_address(spelling)
    # An unlabelled node with statements of its own only leads to values, which have their own rows.
    is_stepping_stone = index.labels.label[term] == NONE and len(index.graph.about(np.array([term]))[1])
    return index.labels.is_worded(index.graph, term) and not is_stepping_stone

"""The paper's matrix as CSV."""

from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from kxsite.engine.formats.csv_writer import Verbatim, csv_chunks
from rdfsearch.engine.features.paper_matrix import MISSING, coded_values, combinations, paper_facets
from rdfsearch.engine.graph.terms import iri_of, is_literal, text_of
from rdfsearch.engine.index.dataset_index import DatasetIndex


def matrix_csv(index: DatasetIndex, as_codes: bool) -> Iterator[str]:
    """The entity, then a column for each facet. The rows are the same with values as with their codes."""
    features = index.features
    facets = paper_facets(features)
    table = combinations(features, facets, np.arange(features.entity_count), seed=0)
    spellings = [Verbatim if as_codes else _speller(index, facet) for facet in facets]
    header = ["Entity", "Name", *(features.facets[facet].label for facet in facets)]
    rows = (
        [index.entity_iri(entity), index.entity_name(entity)]
        + [spell(code) for spell, code in zip(spellings, codes.tolist(), strict=True)]
        for entity, codes in zip(table.entities.tolist(), table.codes, strict=True)
    )
    return csv_chunks(chain([header], rows))


def _speller(index: DatasetIndex, facet: int) -> Callable[[int], str]:
    values = coded_values(index.features, facet)

    def spell(code: int) -> str:
        if code == MISSING:
            return ""
        if index.features.facets[facet].scale:
            return Verbatim.number(float(values[code - 1]))
        term = index.graph.terms[values[code - 1]]
        return text_of(term) if is_literal(term) else iri_of(term)

    return spell

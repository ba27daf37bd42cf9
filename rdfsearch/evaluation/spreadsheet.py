"""The paper's matrix as CSV."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from rdfsearch.catalogue import Catalogue
from rdfsearch.features.rows import MISSING, coded_values, combinations, paper_facets
from rdfsearch.graph.terms import iri_of, is_literal, text_of

ROWS_A_CHUNK = 500
# Where the list separator is not a comma, a spreadsheet starts cells and rows inside these ones.
_INNER_FORMULA = re.compile(r'([;\t\r\n][ "]*)(?=[=+@-])')
_MONTH = re.compile(r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ./-]*\d", re.IGNORECASE)


def matrix_csv(catalogue: Catalogue, as_codes: bool) -> Iterator[str]:
    """The entity, then a column for each facet. The rows are the same with values as with their codes."""
    features = catalogue.features
    facets = paper_facets(features)
    table = combinations(features, facets, np.arange(features.entity_count), seed=0)
    spellings = [str if as_codes else _speller(catalogue, facet) for facet in facets]
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    yield "\ufeff" + _lines([["Entity", "Name", *(as_text(features.facets[facet].label) for facet in facets)]])
    for start in range(0, len(table), ROWS_A_CHUNK):
        chunk = slice(start, start + ROWS_A_CHUNK)
        yield _lines(
            [as_text(catalogue.entity_iri(entity)), as_text(catalogue.entity_name(entity))]
            + [spell(code) for spell, code in zip(spellings, codes, strict=True)]
            for entity, codes in zip(table.entities[chunk].tolist(), table.codes[chunk].tolist(), strict=True)
        )


def as_text(text: str) -> str:
    """An apostrophe goes before whatever a spreadsheet might run as a formula, or turn into a number or a date."""
    text = _INNER_FORMULA.sub(r"\1'", text)
    is_plain = text[:1].isalpha() and text.upper() not in ("TRUE", "FALSE") and not _MONTH.match(text)
    return text if is_plain else f"'{text}"


def _speller(catalogue: Catalogue, facet: int) -> Callable[[int], str]:
    values = coded_values(catalogue.features, facet)

    def spell(code: int) -> str:
        if code == MISSING:
            return ""
        if catalogue.features.facets[facet].scale:
            return repr(float(values[code - 1])).removesuffix(".0")
        term = catalogue.graph.terms[values[code - 1]]
        return as_text(text_of(term) if is_literal(term) else iri_of(term))

    return spell


def _lines(rows: Iterable[list[str]]) -> str:
    text = io.StringIO()

    csv.writer(text).writerows(rows)
    return text.getvalue()

"""Find the numeric facets, and bring each one's numbers into one unit."""

import re
from collections import Counter

import numpy as np

from kxsite.engine.arrays import Rows
from kxsite.engine.text import units
from rdfsearch.engine.features.matrix import Conversion, Facet
from rdfsearch.engine.features.numbers import (
    BRACKETED_UNIT,
    WITH_UNIT_PATTERN,
    Scale,
    names_identifier,
    number_in,
    with_unit,
)
from rdfsearch.engine.features.paths import Facts
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.curation import CATEGORICAL, UNIT, Curation
from rdfsearch.engine.graph.labels import NONE, Labels
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import iri_of, is_code, is_literal, local_name, text_of

NUMERIC_SHARE = 0.8
_WITH_UNIT = re.compile(WITH_UNIT_PATTERN)
_STATE_CODE = re.compile(r'"\d\d?"')


def measure(graph: Graph, labels: Labels, facets: list[Facet], facts: Facts, curation: Curation) -> np.ndarray:
    """Give the numeric facets a scale and a unit: the curated one, if any. Returns each fact's number, or NaN."""
    reader = _QuantityReader(graph, labels, facts)
    numbers = np.full(len(facts.values), np.nan)
    candidates = np.flatnonzero(~np.isnan(reader.number[facts.values]))
    by_facet = Rows.of(len(facets), facts.paths[candidates], candidates)
    needed = NUMERIC_SHARE * np.bincount(facts.paths, minlength=len(facets))
    for number in np.flatnonzero(by_facet.sizes >= needed).tolist():
        facet, rows = facets[number], by_facet[number]
        rows = rows[reader.is_amount(facts.values[rows])]
        is_categorical = curation.of_facet(facet.keys, CATEGORICAL) or reader.are_states(facet, facts.values[rows])
        if len(rows) < needed[number] or names_identifier(facet.label) or is_categorical:
            continue
        numbers[rows] = reader.converted(facet, facts.where(rows), curation.of_facet(facet.keys, UNIT))
        facet.scale = Scale.of(numbers[rows][~np.isnan(numbers[rows])])
        facet.is_year = bool(reader.is_year[facts.values[rows]].mean() > 0.5)
        _name_unit(facet)
    return numbers


class _QuantityReader:
    """A unit is written beside its number ("12 cm"), or stated of the node that holds the number."""

    def __init__(self, graph: Graph, labels: Labels, facts: Facts) -> None:
        self.graph, self.labels = graph, labels
        terms = graph.terms
        self.number, self.is_year = np.full(len(terms), np.nan), np.zeros(len(terms), bool)
        self.suffixes: dict[int, str] = {}
        literals = np.flatnonzero(graph.mask(facts.values)[: graph.literal_count]).tolist()
        for term, literal in zip(literals, terms.at(literals), strict=True):
            self.number[term], self.is_year[term] = number_in(literal)
            if literal[1] in "0123456789-" and (match := _WITH_UNIT.match(text_of(literal))):
                self.number[term], self.suffixes[term] = float(match[1]), match[3]
        self.has_suffix = graph.mask(list(self.suffixes))
        stating = np.flatnonzero(graph.using(filter(vocabulary.is_unit, graph.used_predicates.values())))
        self.unit_statement = np.full(len(terms), NONE)
        self.unit_statement[graph.subjects[stating]] = stating

    def is_amount(self, values: np.ndarray) -> np.ndarray:
        """Tells "12 cm" from "3 Musketeers"."""
        amount = ~self.has_suffix[values]
        amount[~amount] = [units.is_unit(self.suffixes[term]) for term in values[~amount].tolist()]
        return amount

    def are_states(self, facet: Facet, values: np.ndarray) -> bool:
        """A table gives its amounts a datatype, so its bare "1" and "3" are numbered states, with no 2 between them."""
        is_column = all(len(path) == 1 and vocabulary.is_column(path[0]) for path in facet.paths)
        return is_column and all(_STATE_CODE.fullmatch(self.graph.terms[term]) for term in values.tolist())

    def converted(self, facet: Facet, facts: Facts, wanted: str) -> np.ndarray:
        """In the wanted unit, or else the commonest. A number that cannot be put into it is unknown."""
        numbers = self.number[facts.values]
        stated = self.unit_statement[facts.subjects] if len(facet.paths[0]) > 1 else np.full(len(numbers), NONE)
        if (stated != NONE).any():
            facet.unit_predicates = [
                self.graph.terms[at] for at in np.unique(self.graph.predicates[stated[stated != NONE]])
            ]
            written = [self._stated_unit(statement) for statement in stated.tolist()]
        elif self.has_suffix[facts.values].any():
            written = [(self.suffixes.get(term, ""),) * 2 for term in facts.values.tolist()]
        else:
            facet.unit = wanted
            return numbers
        counts = Counter(name for _, name in written if name)
        usual = counts.most_common(1)[0][0] if counts else wanted
        facet.unit = wanted if wanted and units.conversion(usual, wanted) else usual
        is_only_unit = len({units.symbol(name) for name in counts}) <= 1
        found = {text: units.conversion(name or usual * is_only_unit, facet.unit) for text, name in set(written)}
        facet.conversions = [Conversion(text, *rule) for text, rule in sorted(found.items()) if rule]
        factor, offset = np.array([found[text] or (np.nan, np.nan) for text, _ in written]).T
        return numbers * factor + offset

    def _stated_unit(self, statement: int) -> tuple[str, str]:
        """The unit as the data spells it, and as `units` may know it."""
        if statement == NONE:
            return "", ""
        term = int(self.graph.objects[statement])
        spelling = self.graph.terms[term]
        if is_literal(spelling):
            return text_of(spelling), text_of(spelling).strip()
        name = local_name(spelling)
        is_known = units.is_unit(name) and not is_code(name)
        return iri_of(spelling), name if is_known else self.labels.name(self.graph, term)


def _name_unit(facet: Facet) -> None:
    facet.label = with_unit(facet.label)
    named = BRACKETED_UNIT.search(facet.label)
    if not facet.unit:
        facet.unit = named[1] if named else ""
    elif not is_code(facet.unit):
        facet.label = f"{facet.label[: named.start()] if named else facet.label} ({units.symbol(facet.unit)})"

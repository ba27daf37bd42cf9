"""A search as its URL holds it: `q` for words, `has` and `not` for features, `n.<facet>` for numbers."""

import math
from dataclasses import dataclass, field, replace
from urllib.parse import urlencode

from django.http import QueryDict

from rdfsearch.catalogue import Catalogue
from rdfsearch.features.numbers import written
from rdfsearch.ranking import lookup
from rdfsearch.ranking.description import Clue, Measure, Trait

PAGE = 20
MOST_RESULTS = 200


@dataclass(frozen=True)
class SearchState:
    catalogue: Catalogue = field(repr=False, compare=False)
    clues: tuple[Clue, ...] = ()
    text: str = ""
    limit: int = PAGE

    @classmethod
    def read(cls, catalogue: Catalogue, query: QueryDict) -> tuple["SearchState", list[str]]:
        """The state, and what to tell the visitor about the parts that could not be used."""
        problems = []
        ids = [(name, given) for name in ("has", "not") for given in query.getlist(name)][: lookup.MAX_CLUES]
        traits = [lookup.trait_by_id(catalogue, given, absent=name == "not") for name, given in ids]
        if None in traits:
            problems.append("A feature in this link is no longer in the data, so it was left out.")
        clues: list[Clue] = [trait for trait in traits if trait]
        for name in query:
            facet = catalogue.features.facet_by_key.get(name.removeprefix("n."))
            typed = query.get(name, "").strip()[:100]
            if facet is None or not typed or not catalogue.features.facets[facet].scale:
                continue
            if measure := lookup.clue_by_value(catalogue, facet, typed):
                clues.append(measure)
            else:
                problems.append(f"“{typed}” is not a number. Try 12, 10 to 20, or under 5.")
        limit = query.get("show", "")
        shown = min(int(limit[:4]), MOST_RESULTS) if limit.isdecimal() else PAGE
        state = cls(
            catalogue, tuple(dict.fromkeys(clues)), query.get("q", "").strip()[: lookup.MAX_TEXT], shown or PAGE
        )
        return state.with_typed(query.get("typed", "")[: lookup.MAX_TEXT]), problems

    def with_typed(self, typed: str) -> "SearchState":
        """Each comma-separated part that is the name of exactly one feature becomes it. The rest are words."""
        state, rest = self, []
        for part in filter(None, map(str.strip, typed.split(",", lookup.MAX_CLUES))):
            traits = lookup.traits_called(self.catalogue, part)
            if len(traits) == 1 and not len(self.catalogue.texts.called(part)):
                state = state.adding(traits[0])
            else:
                rest.append(part)
        return replace(state, text=", ".join(rest)) if rest else state

    def adding(self, clue: Clue) -> "SearchState":
        kept = [old for old in self.clues if not _contradicts(old, clue)]
        return replace(self, clues=(*kept, clue), limit=PAGE)

    def without(self, clue: Clue) -> "SearchState":
        return replace(self, clues=tuple(old for old in self.clues if old != clue), limit=PAGE)

    def denying(self, trait: Trait) -> "SearchState":
        """The same search with "is" turned into "is not", or back."""
        return self.adding(replace(trait, absent=not trait.absent))

    @property
    def is_empty(self) -> bool:
        return not self.clues and not self.text

    @property
    def parameters(self) -> list[tuple[str, str]]:
        return [*map(self._parameter, self.clues), *([("q", self.text)] if self.text else [])]

    @property
    def query(self) -> str:
        return "?" + urlencode(self.parameters + ([("show", str(self.limit))] if self.limit != PAGE else []))

    def name_of(self, clue: Clue) -> str:
        if isinstance(clue, Measure):
            return f"{self.catalogue.features.facets[clue.facet].label} {amount_text(clue)}"
        name = self.catalogue.feature_name(clue.feature)
        return f"Not {name}" if clue.absent else name

    def _parameter(self, clue: Clue) -> tuple[str, str]:
        if isinstance(clue, Trait):
            return "not" if clue.absent else "has", self.catalogue.feature_id(clue.feature)
        return f"n.{self.catalogue.features.facets[clue.facet].key}", amount_text(clue, exact=True)


def amount_text(measure: Measure, exact: bool = False) -> str:
    low, high = (f"{bound:.15g}" if exact else written(bound) for bound in (measure.low, measure.high))
    if measure.is_estimate:
        return low if exact else f"about {low}"
    if math.isinf(measure.low):
        return f"up to {high}"
    return f"at least {low}" if math.isinf(measure.high) else f"{low} to {high}"


def _contradicts(old: Clue, new: Clue) -> bool:
    if isinstance(old, Trait) and isinstance(new, Trait):
        return old.feature == new.feature
    return old.facet == new.facet

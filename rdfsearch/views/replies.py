"""The replies to the key's questions, as an address holds them.

Each is a `reply` parameter: features' ids and `:pick`, `:yes` or `:no`; a facet's key, a colon and an amount; or either
kind of id and `:unsure`.
"""

from dataclasses import dataclass, replace

from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query import lookup
from rdfsearch.engine.query.numeric_facets import measure_in
from rdfsearch.engine.ranking.explain import amount_text
from rdfsearch.engine.ranking.key import ticked

MAX_AMOUNT_LENGTH = 100


@dataclass(frozen=True)
class Reply:
    facet: int
    clues: tuple[Clue, ...] = ()  # none for "not sure"
    doubted: Trait | None = None  # what "not sure" was said of, unless it was the whole facet

    @classmethod
    def read(cls, index: DatasetIndex, given: str) -> "Reply | None":
        name, _, said = given.partition(":")
        if (facet := index.features.facet_by_key.get(name)) is not None:
            return cls(facet) if said == "unsure" else cls.of_amount(index, facet, said)
        if said == "pick":
            return cls.of_picks(index, name.split("~"))
        if (trait := lookup.trait_by_id(index, name, absent=said == "no")) is None:
            return None
        return cls(trait.facet, doubted=trait) if said == "unsure" else cls(trait.facet, (replace(trait, asked=True),))

    @classmethod
    def of_picks(cls, index: DatasetIndex, ids: list[str]) -> "Reply | None":
        picks = [trait for given in ids[: lookup.MAX_CLUES] if (trait := lookup.trait_by_id(index, given))]
        return cls(picks[0].facet, tuple(ticked(index.features, picks))) if picks else None

    @classmethod
    def of_amount(cls, index: DatasetIndex, facet: int, typed: str) -> "Reply | None":
        measure = amount_in(index, facet, typed)
        return cls(facet, (replace(measure, asked=True),)) if measure else None

    def written(self, index: DatasetIndex) -> str:
        key = index.features.facets[self.facet].key
        if not self.clues:
            return f"{index.clue_id(self.doubted) if self.doubted else key}:unsure"
        if isinstance(first := self.clues[0], Measure):
            return f"{key}:{amount_text(first, exact=True)}"
        ids = "~".join(index.clue_id(clue) for clue in self.clues if isinstance(clue, Trait))
        return f"{ids}:{'pick' if first.picked else 'no' if first.absent else 'yes'}"


def amount_in(index: DatasetIndex, facet: int, typed: str) -> Clue | None:
    """What is typed into a facet's own box, with any unit of the right kind or none."""
    typed = typed.strip()[:MAX_AMOUNT_LENGTH]
    if not index.features.facets[facet].scale:
        return None
    return lookup.clue_by_value(index, facet, typed) or measure_in(index, facet, typed)

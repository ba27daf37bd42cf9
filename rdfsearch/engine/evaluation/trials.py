"""What the two protocols have in common: each is a list of trials that can run anywhere, in any order."""

from dataclasses import dataclass
from typing import Any

from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.selection import Selection

Outcome = dict[str, Any]  # as JSON, since it travels between processes


class NothingToTestError(Exception):
    """The data gives a protocol no cases. The message is for the curator."""


@dataclass
class ModelTrial:
    protocol: str
    kind: str  # "holdout" or "fold" for the paper's protocol, "repeat" for the user's
    number: int
    models: list[str]


@dataclass
class RankedFacet:
    label: str
    is_kept: bool


@dataclass
class FacetRanking:
    """A selection, in words that outlast the build that it was made from."""

    eigenvalues: list[float]
    elbow: int
    facets: list[RankedFacet]

    @classmethod
    def of(cls, features: Features, selection: Selection) -> "FacetRanking":
        facets = [
            RankedFacet(features.facets[facet].label, place < selection.elbow)
            for place, facet in enumerate(selection.facets)
        ]
        return cls(selection.eigenvalues.tolist(), selection.elbow, facets)

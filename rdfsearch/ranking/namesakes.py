"""Other entities that have an entity's name inside their own, as the clouded leopard has the leopard's."""

from collections.abc import Sequence

from kxsite.files.arrays import best
from kxsite.language.words import folded
from rdfsearch.catalogue import Catalogue

ENTITIES_READ = 40


def namesakes(catalogue: Catalogue, entity: int, names: Sequence[str]) -> list[str]:
    own = {f" {folded(name)} " for name in names}
    scores = catalogue.texts.keywords.scores(" ".join(names))
    found = []
    for other in best(scores, ENTITIES_READ).tolist():
        if other != entity and scores[other] > 0:
            found.append(catalogue.entity_name(other))
            found += catalogue.labels.other_names(catalogue.graph, catalogue.node(other))
    padded = {name: f" {folded(name)} " for name in found}
    return [name for name, text in padded.items() if text not in own and any(part in text for part in own)]

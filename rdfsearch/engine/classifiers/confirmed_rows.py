"""People's own descriptions among a network's simulated ones."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from rdfsearch.engine.classifiers.input_layout import InputLayout
from rdfsearch.engine.features.clues import Clue
from rdfsearch.engine.features.matrix import Features

MAX_SHARE = 0.5  # of an entity's rows
MAX_REPEATS = 5

Confirmed = tuple[int, Sequence[Clue]]  # an entity, and what someone said of it


def with_confirmed(
    features: Features,
    layout: InputLayout,
    inputs: sparse.csr_array,
    entities: np.ndarray,
    confirmed: Sequence[Confirmed],
) -> sparse.csr_array:
    """They take the place of simulated rows of their entity, so that its prior stays the same."""
    real: list[sparse.csr_array] = []
    of_entity = defaultdict(list)
    for entity, clues in confirmed:
        if covered := [clue for clue in clues if layout.covers(clue)]:
            of_entity[entity].append(len(entities) + len(real))
            real.append(sparse.csr_array(layout.encode(features, covered)[None]))
    if not real:
        return inputs
    taken = np.arange(len(entities))
    for entity, rows in of_entity.items():
        places = np.flatnonzero(entities == entity)
        count = min(int(MAX_SHARE * len(places)), MAX_REPEATS * len(rows))
        taken[places[:count]] = np.resize(rows, count)
    return sparse.vstack([inputs, *real], format="csr")[taken]

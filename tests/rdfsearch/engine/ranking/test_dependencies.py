from dataclasses import replace

import numpy as np
import pytest

from rdfsearch.engine.ranking.questions import next_choice, next_question
from tests.rdfsearch.graphs import clue, upload_of

ROWS = [f"Insect {at},yes,colour {at % 2}" for at in range(6)] + [f"Insect {at},no," for at in range(6, 8)]
FILES = {"insects.csv": "\n".join(["Name,Wings,Wing colour", *ROWS])}
RULE = {"about.csv": "column,only if,ease\nWing colour,Wings,1\n"}


@pytest.mark.parametrize("choose", [next_question, next_choice])
def test_a_facet_is_asked_only_once_its_condition_holds(choose):
    def asked(index, probabilities, *replies):
        question = choose(index.features, np.array(probabilities) / sum(probabilities), replies)
        return question and index.features.facets[question.facet].label

    free, bound = upload_of(FILES | {"about.csv": "column,ease\nWing colour,1\n"})[0], upload_of(FILES | RULE)[0]
    yes, no = (replace(clue(bound, "Wings", value), asked=True) for value in (True, False))
    assert asked(free, [1] * 8) == "Wing colour"
    assert asked(bound, [1] * 8) == "Wings"
    assert asked(bound, [1] * 8, yes) == "Wing colour"
    assert asked(bound, [1] * 8, no) is None
    assert asked(bound, [1] * 6 + [0.01] * 2) == "Wing colour"  # all the likely ones have wings

"""The second stage of a search by words: a dataset's GRU puts the best candidates in a new order."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from rdfsearch.engine.features.clues import Clue
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.sentence import Sentence
from rdfsearch.engine.ranking.explain import clue_name
from rdfsearch.engine.ranking.search import Answer

if TYPE_CHECKING:
    from rdfsearch.engine.transfer.finetuning import SecondStage

OUT_OF_REACH = 1e6  # a score that no GRU's log odds make up for


def in_words(index: DatasetIndex, picked: Sequence[Clue], sentence: Sentence) -> str:
    """A whole search as the one text that judgments name and the GRU reads."""
    english = index.in_english()
    return ", ".join(filter(None, [*(clue_name(english, clue) for clue in picked), sentence.text]))


def first_scores(index: DatasetIndex, found: Answer) -> np.ndarray:
    """The log probabilities of the entities found. Those that lead by their exact name are put out of reach."""
    probabilities = found.probabilities[found.entities].astype(float)
    is_named = np.logical_and.accumulate(np.isin(found.entities, index.texts.called(found.sentence.text)))
    return np.log(np.maximum(probabilities, np.finfo(float).tiny)) + OUT_OF_REACH * is_named


def reranked(index: DatasetIndex, stage: "SecondStage", query: str, found: Answer, limit: int) -> Answer:
    """Each place keeps its probability, so that they stay in order, above the rest, and with the same sum."""
    top = slice(stage.candidates)
    bonuses = stage.weight * stage.reranker.log_odds(index.in_english(), query, found.entities[top])
    order = np.arange(len(found.entities))
    order[top] = np.argsort(-(first_scores(index, found)[top] + bonuses), kind="stable")
    probabilities = found.probabilities.copy()
    probabilities[found.entities[order]] = found.probabilities[found.entities]
    shown = order[:limit]
    return replace(found, entities=found.entities[shown], statuses=found.statuses[shown], probabilities=probabilities)

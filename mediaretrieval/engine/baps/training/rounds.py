"""Stacked generalisation in three rounds. Each learns from the last one's out-of-fold predictions, folded by site."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from scipy import sparse
from sklearn.model_selection import GroupKFold

from mediaretrieval.engine.baps.classifier import BlockClassifier
from mediaretrieval.engine.baps.context import prediction_context, wording_context
from mediaretrieval.engine.baps.features import measure
from mediaretrieval.engine.baps.layout import Layout
from mediaretrieval.engine.baps.markup import decode
from mediaretrieval.engine.baps.training.corpus import CorpusError, KnownPage, label, tokens
from mediaretrieval.engine.baps.training.learners import fit_forest, fit_wording, wording_rows
from mediaretrieval.engine.baps.vocabulary import BlockVocabulary
from mediaretrieval.engine.baps.walk import walk

FOLDS = 4
_SAMPLE = 110  # passages drawn from a page, about
_MIN_FOUND = 0.6  # a page that holds less of its true text was saved before its scripts ran, and would mislead

Model = TypeVar("Model")


@dataclass(frozen=True)
class Example:
    page: KnownPage
    layout: Layout
    vocabulary: BlockVocabulary
    measures: np.ndarray
    is_content: np.ndarray
    weights: np.ndarray  # 0 for a passage that is not in the sample


def prepare(pages: list[KnownPage]) -> list[Example]:
    """An example of each page that has any text."""
    random = np.random.default_rng(0)
    examples = []
    for page in pages:
        if (outline := walk(decode(page.html))).passages:
            layout = Layout(outline)
            shares = label([passage.text for passage in outline.passages], page.text)
            weights = _sample(layout.sizes, shares, len(tokens(page.text)), random)
            examples.append(Example(page, layout, BlockVocabulary.of(layout), measure(layout), shares > 0.5, weights))
    return examples


def train(examples: list[Example]) -> tuple[BlockClassifier, list[np.ndarray]]:
    """The classifier, and each example's probabilities from forests that did not see its site."""
    if len({example.page.site for example in examples}) < FOLDS:
        raise CorpusError(f"Training needs pages from at least {FOLDS} sites.")
    words = [wording_rows(example.vocabulary) for example in examples]
    wording, out_of_fold = _fit_by_site(fit_wording, sparse.vstack, words, examples)
    rows = [
        np.hstack([example.measures, wording_context(example.layout, example.vocabulary.scores(weights))])
        for example, weights in zip(examples, out_of_fold, strict=True)
    ]
    first, forests = _fit_by_site(fit_forest, np.vstack, rows, examples)
    rows = [
        np.hstack([own, prediction_context(example.layout, forest.probabilities(own))])
        for example, own, forest in zip(examples, rows, forests, strict=True)
    ]
    second, forests = _fit_by_site(fit_forest, np.vstack, rows, examples)
    return BlockClassifier(wording, first, second), [
        forest.probabilities(own) for own, forest in zip(rows, forests, strict=True)
    ]


def _sample(sizes: np.ndarray, shares: np.ndarray, true_size: int, random: np.random.Generator) -> np.ndarray:
    """Importance sampling. A weight is what a mistake costs the page, over the probability of being drawn."""
    if not true_size or shares @ sizes < _MIN_FOUND * true_size:
        return np.zeros(len(sizes))
    costs = np.minimum((sizes + 2) / (true_size + 100), 0.15)
    drawn = np.minimum(_SAMPLE * np.sqrt(costs) / np.sqrt(costs).sum(), 1)
    return np.where(random.random(len(sizes)) < drawn, 50 * costs / drawn, 0)


def _fit_by_site(
    fit: Callable[..., Model], stack: Callable[..., Any], rows: list[Any], examples: list[Example]
) -> tuple[Model, list[Model]]:
    """A model of all the examples, and for each example one that was fitted without its site."""

    def fitted(chosen: np.ndarray) -> Model:
        weights = np.concatenate([examples[index].weights for index in chosen])
        is_content = np.concatenate([examples[index].is_content for index in chosen])
        sampled = stack([rows[index][examples[index].weights > 0] for index in chosen])
        return fit(sampled, is_content[weights > 0], weights[weights > 0])

    everything = np.arange(len(examples))
    out_of_fold: dict[int, Model] = {}
    for seen, held_out in GroupKFold(FOLDS).split(everything, groups=[example.page.site for example in examples]):
        out_of_fold |= dict.fromkeys(held_out, fitted(seen))
    return fitted(everything), [out_of_fold[index] for index in range(len(examples))]

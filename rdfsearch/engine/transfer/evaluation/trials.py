"""The evaluation as trials that can run anywhere, in any order. Each takes its models through both tasks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.decomposition import PCA
from torch import nn

from kxsite.engine.progress import Progress
from rdfsearch.engine.evaluation.trials import Outcome
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.transfer import networks, train
from rdfsearch.engine.transfer.evaluation.baselines import baselines
from rdfsearch.engine.transfer.evaluation.tasks import FOLDS, MAX_ENTITIES, SEED, Task, tasks_of
from rdfsearch.engine.transfer.finetuning import STEPS
from rdfsearch.engine.transfer.inputs import Matches
from rdfsearch.engine.transfer.pairs import Pair, TooLittleDataError
from rdfsearch.engine.transfer.pretraining import Pretrained, Settings, pretrain
from rdfsearch.engine.transfer.statements import Graphs
from rdfsearch.engine.transfer.vocabulary import Vocabulary

SAMPLED_PAIRS = 6000
JUDGED_PAIRS = 16_000
PLOTTED_WORDS = 400
UNTRANSFERRED = {"scratch": networks.cnn_and_gru, "cnn": networks.cnn, "lstm": networks.lstm}

Predictor = Callable[[np.ndarray], np.ndarray]  # trains on the chosen pairs, and predicts the others


@dataclass
class TransferTrial:
    kind: str  # "transfer", "classical" or one of UNTRANSFERRED
    preprocess: bool = True
    sampled_pairs: int = SAMPLED_PAIRS
    judged_pairs: int = JUDGED_PAIRS
    steps: int = STEPS  # for each network in each fold


def plan(
    sampled_pairs: int = SAMPLED_PAIRS, judged_pairs: int = JUDGED_PAIRS, steps: int = STEPS
) -> list[TransferTrial]:
    ablation = [(kind, preprocess) for preprocess in (True, False) for kind in ("transfer", "scratch")]
    others = [(kind, True) for kind in ("cnn", "lstm", "classical")]
    return [
        TransferTrial(kind, preprocess, sampled_pairs, judged_pairs, steps) for kind, preprocess in ablation + others
    ]


def run(
    source: DatasetIndex,
    index: DatasetIndex,
    judged: list[Pair],
    trial: TransferTrial,
    progress: Progress = lambda *_: None,
) -> Outcome:
    """Pre-trains on `source`, which may be `index` itself, and tests on `index`."""
    progress("Sampling queries", 0.0)
    graphs = Graphs(index, trial.preprocess)
    tasks = tasks_of(graphs, judged, trial.sampled_pairs, trial.judged_pairs)
    if not tasks:
        raise TooLittleDataError(
            f"Ten folds need at least {4 * FOLDS} entities that are described in different words, "
            f"or right and wrong results for {FOLDS} queries."
        )
    outcome: Outcome = {"sizes": [_size(task) for task in tasks], "results": [], "words": []}
    progress("Learning word vectors", 0.1)
    learnt = _pretrained(source, index, tasks, trial) if trial.kind == "transfer" else _own_vocabulary(graphs)
    if isinstance(learnt, Pretrained) and trial.preprocess:
        outcome["words"] = _word_map(learnt.vocabulary)
    for at, task in enumerate(tasks):
        for model, predict in _predictors(graphs, learnt, task, trial):
            counts = []
            for fold in range(FOLDS):
                progress(f"Testing on {task.name} pairs", 0.3 + 0.7 * (at + fold / FOLDS) / len(tasks))
                counts.append(_confusion(task.labels[task.folds == fold], predict(task.folds != fold)))
            outcome["results"].append({"task": task.name, "model": model, "folds": counts})
    return outcome


def _pretrained(source: DatasetIndex, index: DatasetIndex, tasks: list[Task], trial: TransferTrial) -> Pretrained:
    """A stored model will not do: it may have been trained on the very entities that the sampled task tests."""
    tested = {index.entity_iri(pair.entity) for task in tasks if task.name == "sampled" for pair in task.pairs}
    return pretrain(source, Settings(preprocess=trial.preprocess), left_out=tested)


def _own_vocabulary(graphs: Graphs) -> Vocabulary:
    return Vocabulary.of(graphs, graphs.some(MAX_ENTITIES, SEED))


def _predictors(
    graphs: Graphs, learnt: Pretrained | Vocabulary, task: Task, trial: TransferTrial
) -> Iterator[tuple[str, Predictor]]:
    name = trial.kind if trial.preprocess else f"{trial.kind}-raw"
    if isinstance(learnt, Pretrained):
        yield name, partial(_network, networks.RecurrentHead, learnt.encode(graphs, task.pairs), task.labels, trial)
        return
    matches = Matches.of(graphs, learnt, task.pairs)
    if trial.kind in UNTRANSFERRED:
        make = partial(UNTRANSFERRED[trial.kind], learnt.vectors)
        yield name, partial(_network, make, train.inputs_of(matches), task.labels, trial)
        return
    for name, (classifier, rows) in baselines(graphs, task.pairs, matches).items():
        yield name, partial(_classical, classifier, rows, task.labels)


def _network(
    make: Callable[[], nn.Module],
    inputs: train.Inputs,
    labels: np.ndarray,
    trial: TransferTrial,
    is_training: np.ndarray,
) -> np.ndarray:
    network = train.trained(make, inputs, labels, is_training.astype(float), trial.steps)
    return train.log_odds(network, [part[np.flatnonzero(~is_training).tolist()] for part in inputs]) > 0


def _classical(make: Callable[[], Any], rows: Any, labels: np.ndarray, is_training: np.ndarray) -> np.ndarray:
    return make().fit(rows[is_training], labels[is_training]).predict(rows[~is_training])


def _confusion(labels: np.ndarray, predicted: np.ndarray) -> list[int]:
    """True negatives, false positives, false negatives and true positives."""
    return np.bincount(2 * labels + predicted, minlength=4).tolist()


def _size(task: Task) -> dict[str, Any]:
    return {
        "name": task.name,
        "pairs": len(task.pairs),
        "hits": int(task.labels.sum()),
        "queries": len({pair.query for pair in task.pairs}),
        "entities": len({pair.entity for pair in task.pairs}),
    }


def _word_map(vocabulary: Vocabulary) -> list[dict[str, Any]]:
    """The commonest tokens on their first two principal components."""
    places = PCA(2, svd_solver="full").fit_transform(vocabulary.vectors[1 : PLOTTED_WORDS + 1])
    return [{"token": vocabulary.tokens[at], "x": x, "y": y} for at, (x, y) in enumerate(places.tolist())]

"""Train any model for a dataset's features: choose the facets, fit the network, calibrate it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from kxsite.engine.progress import Progress
from rdfsearch.engine.classifiers.confirmed_rows import Confirmed, with_confirmed
from rdfsearch.engine.classifiers.input_layout import InputLayout
from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.classifiers.neural import TrainedNetwork
from rdfsearch.engine.classifiers.noisy_channel import NoisyChannel
from rdfsearch.engine.classifiers.simulation import fitting_queries
from rdfsearch.engine.classifiers.training_set import FactPool, synthetic_rows
from rdfsearch.engine.classifiers.validation import ValidationSet
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.selection import select

if TYPE_CHECKING:
    from rdfsearch.engine.classifiers.networks.estimator import NetworkEstimator

SECONDS = 30.0  # of CPU that a network is given, unless even the fewest training rows take longer
MAX_SECONDS = 600.0
MAX_BYTES = 2 * 2**30
ROWS_PER_ENTITY = (400, 300, 200, 140, 100, 70, 50, 35, 25, 15, 10)
ROW_BYTES = 200
MAX_ENTITIES = 50_000  # calibration scores every entity on each of its descriptions
TOLERATED_LOSS = 0.002  # of MRR, for the sake of fewer facets


class DoesNotFitError(Exception):
    """A model cannot be trained on a dataset. The message is for the curator."""


@dataclass
class Feasibility:
    reason: str = ""  # why the model does not fit
    rows: int = 0
    seconds: float = 0.0
    bytes: int = 0

    @property
    def fits(self) -> bool:
        return not self.reason


def train(name: str, features: Features, seed: int, progress: Progress = lambda *_: None) -> Classifier:
    """The noisy-channel model, or a network by its name."""
    require_fit(name, features)
    noisy_channel = NoisyChannel.fit(features, fitting_queries(features, seed))
    return (
        noisy_channel if name == noisy_channel.name else Trainer(features, noisy_channel, seed).network(name, progress)
    )


def require_fit(name: str, features: Features | None) -> Feasibility:
    plan = feasibility(name, features) if features else Feasibility("The dataset has to be imported first.")
    if not plan.fits:
        raise DoesNotFitError(plan.reason)
    return plan


def feasibility(name: str, features: Features) -> Feasibility:
    """An estimate that allocates next to nothing, for the widest input that the selection could choose."""
    if name == NoisyChannel.name:
        return Feasibility()
    classes = int(np.count_nonzero(features.detail))
    if classes < 2:
        return Feasibility("A network needs at least two entities with features to tell apart.")
    if features.entity_count > MAX_ENTITIES:
        return Feasibility(
            f"A network has an output for each entity. There are {features.entity_count:,}, "
            f"and the limit is {MAX_ENTITIES:,}."
        )
    if name not in _networks():
        return Feasibility(f"There is no model called {name!r}.")
    askable = [number for number, facet in enumerate(features.facets) if facet.askable]
    return _plan(name, InputLayout.of(features, askable).width, classes)


@dataclass
class Trainer:
    """Holds what the networks of one dataset share."""

    features: Features
    noisy_channel: NoisyChannel
    seed: int

    def network(self, name: str, progress: Progress, confirmed: Sequence[Confirmed] = ()) -> TrainedNetwork:
        plan = require_fit(name, self.features)
        progress("Choosing features", 0)
        facts = self._facts
        inputs, entities = synthetic_rows(facts, plan.rows, self.seed)
        inputs = with_confirmed(self.features, facts.layout, inputs, entities, confirmed)
        estimator = _estimator(name, *inputs.shape, len(facts.entities)).set_params(random_state=self.seed)
        stage = f"Training: {estimator.title}"
        estimator.fit(inputs, entities, progress=lambda done: progress(stage, 0.05 + 0.85 * done))
        progress("Calibrating", 0.9)
        network = TrainedNetwork(name, facts.layout, facts.entities, estimator.weights(), self.noisy_channel)
        (inverse_temperature,) = self.for_tuning.only(facts.layout.covers).shares(network)
        return replace(network, inverse_temperature=inverse_temperature)

    @cached_property
    def for_tuning(self) -> ValidationSet:
        return ValidationSet.of(self.features, np.random.default_rng([self.seed, 1]))

    @cached_property
    def for_comparing(self) -> ValidationSet:
        return ValidationSet.of(self.features, np.random.default_rng([self.seed, 2]))

    @cached_property
    def _facts(self) -> FactPool:
        """Over the fewest of the selection's facets that lose nothing: the elbow's, or twice as many, and so on.

        The noisy-channel model judges each count, since it needs no training.
        """
        selection = select(self.features, self.seed)
        ranked, count = selection.facets.tolist(), selection.elbow
        wanted = self._mrr(ranked) - TOLERATED_LOSS
        while count < len(ranked) and self._mrr(ranked[:count]) < wanted:
            count *= 2
        facts = FactPool.of(self.features, InputLayout.of(self.features, ranked[:count]))
        if len(facts.entities) < 2:
            raise DoesNotFitError("The selected features describe fewer than two entities.")
        return facts

    def _mrr(self, facets: list[int]) -> float:
        return float(np.mean(1 / self.for_tuning.only(lambda clue: clue.facet in facets).ranks(self.noisy_channel)))


def _plan(name: str, inputs: int, classes: int) -> Feasibility:
    """The most training rows that the time allows. Estimating, rather than timing, makes training repeatable."""
    for rows in (classes * each for each in ROWS_PER_ENTITY):
        cost = _estimator(name, rows, inputs, classes).cost(rows, inputs, classes)
        plan = Feasibility("", rows, cost.seconds, cost.bytes + rows * ROW_BYTES)
        if plan.seconds <= SECONDS and plan.bytes <= MAX_BYTES:
            break
    if plan.bytes > MAX_BYTES:
        plan.reason = f"It would need {plan.bytes / 2**30:,.1f} GB of memory, and the limit is {MAX_BYTES >> 30} GB."
    elif plan.seconds > MAX_SECONDS:
        plan.reason = f"It would train for {plan.seconds / 60:,.0f} minutes, and the limit is {MAX_SECONDS / 60:g}."
    return plan


def _estimator(name: str, rows: int, inputs: int, classes: int) -> "NetworkEstimator":
    return _networks()[name].search(rows, inputs, classes)


def _networks() -> "dict[str, type[NetworkEstimator]]":
    from rdfsearch.engine.classifiers.networks.registry import NETWORKS  # scikit-learn takes a second to import

    return NETWORKS

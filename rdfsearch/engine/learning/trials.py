"""Trying each learner in turn on held-back confirmations, on top of those that have passed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from kxsite.engine.arrays import best
from kxsite.engine.progress import Progress, between
from rdfsearch.engine.classifiers.gate import MIN_QUERIES
from rdfsearch.engine.classifiers.replies import reply_log_odds
from rdfsearch.engine.classifiers.trainer import DoesNotFitError, Trainer
from rdfsearch.engine.classifiers.visitors import ErrorRates
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.learning.confirmations import FOLDS, Confirmation, Folds
from rdfsearch.engine.learning.descriptions import Description
from rdfsearch.engine.learning.error_rates import fit_error_rates
from rdfsearch.engine.learning.held_back import SEEN, UNSEEN, HeldBack, Trial
from rdfsearch.engine.learning.lessons import Learner, Lesson
from rdfsearch.engine.learning.term_counts import TermCounts
from rdfsearch.engine.learning.weighting import Prediction, Weighting

CANDIDATES = 300
MAX_QUERIES = 3000  # that are held back and searched for; all are trained on

FirstStage = Callable[[Description], np.ndarray]  # every entity's probability
Fit = Callable[[Sequence[Confirmation], Progress], Learner]


@dataclass
class Trials:
    index: DatasetIndex
    confirmations: Sequence[Confirmation]
    folds: Folds
    tested: np.ndarray  # the confirmations that are the rows of `held`
    held: HeldBack
    results: list[Trial] = field(default_factory=list)
    lessons: list[Lesson] = field(default_factory=list)
    error_rates: ErrorRates | None = None

    @classmethod
    def of(cls, index: DatasetIndex, confirmations: Sequence[Confirmation], first_stage: FirstStage) -> "Trials":
        folds = Folds.of(confirmations)
        tested = np.sort(np.random.default_rng(0).permutation(len(confirmations))[:MAX_QUERIES])
        answers = np.concatenate([found.entities for found in confirmations])
        most_confirmed = best(np.bincount(answers), min(CANDIDATES // 3, len(set(answers.tolist()))))
        rows = [_row(confirmations[at], first_stage, most_confirmed) for at in tested]
        candidates, is_right, first = map(np.array, zip(*rows, strict=True))
        right_counts = np.array([len(confirmations[at].entities) for at in tested])
        held = HeldBack(candidates, is_right, right_counts, folds.seen[tested], first, np.array([first, first]))
        return cls(index, confirmations, folds, tested, held)

    def try_error_rates(self, progress: Progress) -> None:
        """This comes first, because the rates change the first stage itself."""
        if sum(bool(found.description.replies) for found in self.confirmations) < MIN_QUERIES:
            return
        features, scores = self.index.features, self.held.scores.copy()
        for fold in range(FOLDS):
            progress("Fitting the error rates", fold / (FOLDS + 1))
            rates = fit_error_rates(self.index, self.folds.training_set(self.confirmations, fold))
            for way, row in self.held_back_in(fold):
                replies = self.confirmations[self.tested[row]].description.replies
                old, new = (reply_log_odds(features, replies, each) for each in (self.index.error_rates, rates))
                scores[way, row] += (new - old)[self.held.candidates[row]]
        if self.admits(self.held.calibration_trial("rates", scores), scores):
            self.error_rates = fit_error_rates(self.index, self.confirmations)

    def try_counts(self, progress: Progress) -> None:
        self._try("counts", lambda training, _: Learner(*_tally(training), counts=TermCounts.of(training)), progress)

    def try_network(self, name: str, progress: Progress) -> None:
        """One of paper 1's, trained on the confirmed descriptions beside simulated ones, if it fits the dataset."""
        if sum(bool(found.description.volunteered) for found in self.confirmations) < MIN_QUERIES:
            return
        trainer = Trainer(self.index.features, self.index.model, seed=0)

        def fit(training: Sequence[Confirmation], progress: Progress) -> Learner:
            real = [(entity, found.description.volunteered) for found in training for entity in found.entities]
            return Learner(*_tally(training), network=trainer.network(name, progress, real))

        try:
            self._try("network", fit, progress)
        except DoesNotFitError:
            return

    def admits(self, trial: Trial, scores: np.ndarray) -> bool:
        """Records the trial of a challenger's cross-fitted scores, which serve from now on if it passes."""
        self.results.append(trial)
        if trial.passes:
            self.held = self.held.serving(scores)
        return trial.passes

    def held_back_in(self, fold: int) -> list[tuple[int, int]]:
        """The places in `held.scores` that a learner of this fold fills."""
        ways = (SEEN, self.folds.seen), (UNSEEN, self.folds.unseen)
        return [(way, row) for way, folds in ways for row in np.flatnonzero(folds[self.tested] == fold).tolist()]

    def _try(self, name: str, fit: Fit, progress: Progress) -> None:
        held, steps = self.held, FOLDS + 1
        prediction = Prediction(np.zeros(held.scores.shape, np.float32), np.zeros(held.scores.shape, np.float32))
        for fold in range(FOLDS):
            training = self.folds.training_set(self.confirmations, fold)
            learner = fit(training, between(progress, fold / steps, (fold + 1) / steps))
            for way, row in self.held_back_in(fold):
                if found := learner.predict(self.index, self.confirmations[self.tested[row]].description):
                    prediction.log_odds[way, row] = found.log_odds[held.candidates[row]]
                    prediction.popularity[way, row] = found.popularity[held.candidates[row]]
        scores = held.cross_fitted(
            lambda others, rows: held.scores + Weighting.fit(others, prediction.rows(rows))(prediction)
        )
        if self.admits(held.trial(name, scores), scores):
            learner = fit(self.confirmations, between(progress, FOLDS / steps, 1))
            self.lessons.append(Lesson(learner, Weighting.fit(held, prediction)))


def _row(found: Confirmation, first_stage: FirstStage, most_confirmed: np.ndarray) -> tuple[np.ndarray, ...]:
    """The candidates are the right answers, the entities that learning is likeliest to lift, and the best others."""
    probabilities = first_stage(found.description)
    priority = probabilities.astype(float)
    priority[most_confirmed] += 2
    priority[found.entities] += 4
    candidates = np.sort(best(priority, CANDIDATES))
    with np.errstate(divide="ignore"):
        return candidates, np.isin(candidates, found.entities), np.log(probabilities[candidates].astype(float))


def _tally(confirmations: Sequence[Confirmation]) -> tuple[np.ndarray, np.ndarray]:
    answers = np.array([entity for found in confirmations for entity in found.entities], int)
    return np.unique(answers, return_counts=True)

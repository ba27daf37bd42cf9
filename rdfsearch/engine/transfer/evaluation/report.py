"""The trials summed up. A report is plain data: `asdict` gives JSON that a template can show."""

from dataclasses import astuple, dataclass
from statistics import fmean, stdev

from rdfsearch.engine.evaluation.trials import Outcome

TITLES = {
    "transfer": "Transfer learning (frozen CNN + GRU)",
    "cnn": "CNN",
    "lstm": "LSTM",
    "svm": "SVM",
    "bayes": "Naive Bayes",
    "logistic": "Logistic regression",
    "forest": "Random forest",
    "mlsearch": "MLSearch",
    "grsearch": "GRSearch",
    "overlap": "Word overlap",
    "synonyms": "Word overlap with synonyms",
    "random": "Random",
    "majority": "Majority class",
}
ABLATION = {
    "transfer": "Preprocessing and transfer",
    "transfer-raw": "Transfer alone",
    "scratch": "Preprocessing alone",
    "scratch-raw": "Neither",
}


@dataclass
class Measures:
    accuracy: float
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, true_negatives: int, false_positives: int, false_negatives: int, true_positives: int) -> "Measures":
        """A measure with nothing to divide by is 0."""
        wrong = false_positives + false_negatives
        return cls(
            accuracy=1 - wrong / (wrong + true_positives + true_negatives),
            precision=true_positives / max(true_positives + false_positives, 1),
            recall=true_positives / max(true_positives + false_negatives, 1),
            f1=2 * true_positives / max(2 * true_positives + wrong, 1),
        )


@dataclass
class TransferResult:
    model: str
    title: str
    mean: Measures  # over the folds
    deviation: float  # of the folds' accuracies
    f1_by_fold: list[float]

    @classmethod
    def of(cls, model: str, title: str, confusions: list[list[int]]) -> "TransferResult":
        folds = [Measures.of(*confusion) for confusion in confusions]
        mean = Measures(*map(fmean, zip(*map(astuple, folds), strict=True)))
        return cls(model, title, mean, stdev(fold.accuracy for fold in folds), [fold.f1 for fold in folds])


@dataclass
class TaskReport:
    name: str  # "sampled" or "judged"
    pairs: int
    hits: int
    queries: int
    entities: int
    results: list[TransferResult]
    ablation: list[TransferResult]


@dataclass
class Word:
    token: str
    x: float
    y: float


@dataclass
class TransferReport:
    tasks: list[TaskReport]  # without a task that had too few pairs for ten folds
    words: list[Word]  # commonest first

    @classmethod
    def of(cls, outcomes: list[Outcome]) -> "TransferReport":
        tasks = [
            TaskReport(
                **size,
                results=_results(outcomes, size["name"], TITLES),
                ablation=_results(outcomes, size["name"], ABLATION),
            )
            for size in outcomes[0]["sizes"]
        ]
        return cls(tasks, [Word(**word) for outcome in outcomes for word in outcome["words"]])


def _results(outcomes: list[Outcome], task: str, titles: dict[str, str]) -> list[TransferResult]:
    found = {row["model"]: row["folds"] for outcome in outcomes for row in outcome["results"] if row["task"] == task}
    return [TransferResult.of(model, title, found[model]) for model, title in titles.items() if model in found]

"""How well extracted text matches the true text."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from mediaretrieval.engine.baps.training.corpus import KnownPage, shingles, tokens


@dataclass(frozen=True)
class ExtractionScore:
    """Precision and recall of four-word shingles, each a mean over pages."""

    pages: int
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)

    def __str__(self) -> str:
        return f"{self.pages:4} pages, precision {self.precision:.3f}, recall {self.recall:.3f}, F1 {self.f1:.3f}"


def score_by_type(pages: list[KnownPage], extracted: list[str]) -> dict[str, ExtractionScore]:
    """A score for each type of page, and one for "all"."""
    counts: dict[str, list[tuple[int, int, int]]] = {"all": []}
    for page, text in zip(pages, extracted, strict=True):
        wanted, got = Counter(shingles(tokens(page.text))), Counter(shingles(tokens(text)))
        for name in ("all", page.page_type):
            counts.setdefault(name, []).append(((wanted & got).total(), got.total(), wanted.total()))
    return {name: _score(counts[name]) for name in sorted(counts)}


def _score(counts: list[tuple[int, int, int]]) -> ExtractionScore:
    precisions = [shared / got for shared, got, _ in counts if got]
    recalls = [shared / wanted for shared, _, wanted in counts if wanted]
    return ExtractionScore(len(counts), fmean(precisions or [0]), fmean(recalls or [0]))

"""A report's plots, as SVG."""

import io

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rdfsearch.engine.evaluation import paper, user
from rdfsearch.engine.evaluation.metrics import FPR_GRID
from rdfsearch.engine.evaluation.trials import FacetRanking

# Okabe and Ito's colours, which colour-blind readers can tell apart, with grey for their yellow.
COLOURS = ["#000000", "#e69f00", "#56b4e9", "#009e73", "#888888", "#0072b2", "#d55e00", "#cc79a7"]
MARKERS = "os^vDP*X"
ACCENT = "#1d6b53"


def scree(ranking: FacetRanking) -> str:
    axes = _axes("Patterns in the data, strongest first", "Strength (eigenvalue)", height=3.2)
    axes.plot(range(1, len(ranking.eigenvalues) + 1), ranking.eigenvalues, "o-", color=ACCENT, markersize=4)
    axes.axvline(ranking.elbow + 0.5, color="#888888", linestyle="--", label=f"The elbow, after {ranking.elbow}")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_ylim(bottom=0)
    return _svg(axes)


def roc(report: paper.PaperReport) -> str:
    axes = _axes("Other entities' rows mistaken for it", "An entity's own rows recognised")
    axes.plot([0, 1], [0, 1], ":", color="#888888")
    for result in report.results:
        if result.holdout:
            axes.plot([0, *FPR_GRID], [0, *result.holdout.roc], markevery=10, **_style(result))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    return _svg(axes)


def wrong_answers(report: user.UserReport) -> str:
    """For the longest descriptions that the data allows."""
    stated = max((case.stated for result in report.results for case in result.cases), default=0)
    axes = _axes(f"Wrong answers, of {stated} given", "Found first")
    for result in report.results:
        if cases := [case for case in result.cases if case.stated == stated]:
            axes.plot([case.wrong for case in cases], [case.score.top1 for case in cases], **_style(result))
    axes.set_xticks(range(stated // 2 + 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_ylim(bottom=0)
    return _svg(axes)


def _style(result: paper.PaperResult | user.UserResult) -> dict:
    """A model looks the same in every plot."""
    at = user.MODELS.index(result.model)
    return {"color": COLOURS[at], "marker": MARKERS[at], "markersize": 5, "label": result.title}


def _axes(across: str, up: str, height: float = 4.8) -> Axes:
    axes = Figure(figsize=(5.6, height), layout="constrained").add_subplot(xlabel=across, ylabel=up)
    axes.grid(color="#eeeeee")
    return axes


def _svg(axes: Axes) -> str:
    figure = axes.get_figure(root=True)
    assert figure is not None
    if axes.get_legend_handles_labels()[0]:
        figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize="small")
    return svg_of(figure)


def svg_of(figure: Figure) -> str:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    text = io.StringIO()
    figure.savefig(text, format="svg")
    return text.getvalue()

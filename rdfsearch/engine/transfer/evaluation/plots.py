"""The paper's two plots, as SVG."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rdfsearch.engine.evaluation.plots import ACCENT, COLOURS, MARKERS, svg_of
from rdfsearch.engine.transfer.evaluation.report import TransferReport, Word

PLOTTED = ["transfer", "cnn", "lstm", "forest", "logistic", "overlap"]
LABEL_ROOM = (0.13, 0.04)  # the share of the plot's width and height that a word needs to be legible


def f1_by_fold(report: TransferReport) -> str:
    figure = Figure(figsize=(5.6, 1.2 + 2.4 * len(report.tasks)), layout="constrained")
    for task, axes in zip(report.tasks, figure.subplots(len(report.tasks), squeeze=False)[:, 0], strict=True):
        for result in task.results:
            if result.model in PLOTTED:
                at, folds = PLOTTED.index(result.model), range(1, len(result.f1_by_fold) + 1)
                style = {"color": COLOURS[at], "marker": MARKERS[at], "markersize": 4, "label": result.title}
                axes.plot(folds, result.f1_by_fold, **style)
                axes.set_xticks(folds)
        axes.set(title=f"{task.name.capitalize()} pairs", xlabel="Fold", ylabel="F1")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=2, frameon=False, fontsize="small")
    return svg_of(figure)


def embeddings(report: TransferReport) -> str:
    figure = Figure(figsize=(5.6, 4.8), layout="constrained")
    axes = figure.add_subplot(xlabel="First principal component", ylabel="Second principal component")
    axes.scatter([word.x for word in report.words], [word.y for word in report.words], s=6, color=ACCENT, alpha=0.4)
    for word in _legible(report.words):
        axes.annotate(word.token, (word.x, word.y), fontsize=7, ha="center", va="bottom", parse_math=False)
    return svg_of(figure)


def _legible(words: list[Word]) -> list[Word]:
    """The commonest words whose labels do not cover each other."""
    places = np.array([(word.x, word.y) for word in words])
    chosen: list[int] = []
    for at, place in enumerate(places):
        if not (np.abs(places[chosen] - place) <= np.ptp(places, axis=0) * LABEL_ROOM).all(axis=1).any():
            chosen.append(at)
    return [words[at] for at in chosen]

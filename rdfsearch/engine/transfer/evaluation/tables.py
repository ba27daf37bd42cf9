"""A report as Markdown, for the terminal."""

from dataclasses import astuple

from kxsite.engine.formats import markdown
from rdfsearch.engine.transfer.evaluation.report import TransferReport, TransferResult

COLUMNS = ["Accuracy", "Precision", "Recall", "F1", "Deviation"]


def text(report: TransferReport) -> str:
    parts = []
    for task in report.tasks:
        parts.append(
            f"The {task.name} task: {task.pairs:,} pairs, {task.hits:,} of them hits, of {task.queries:,} queries and "
            f"{task.entities:,} entities. Means over ten folds, and the deviation of their accuracies, in percent."
        )
        parts += [_table("Model", task.results), _table("Ablation", task.ablation)]
    return "\n\n".join(parts)


def _table(heading: str, results: list[TransferResult]) -> str:
    rows = [[heading, *COLUMNS]]
    for result in results:
        rows.append([result.title, *(f"{100 * figure:.2f}" for figure in (*astuple(result.mean), result.deviation))])
    return markdown.table(rows)

"""A report as Markdown, for the terminal."""

from kxsite.engine.formats import markdown
from rdfsearch.engine.evaluation import paper, user
from rdfsearch.engine.evaluation.trials import FacetRanking

MEASURES = {"top1": "Top-1", "top5": "Top-5", "mrr": "MRR", "calibration_error": "Calibration error"}


def of_paper(report: paper.PaperReport) -> str:
    performance = [["Model", "Sensitivity", "Specificity", "AUC"]]
    errors = [["Model", "Holdout error", "Deviation", "5-fold error", "Training (CPU s)"]]
    for result in report.results:
        if mean := result.holdout:
            name = result.model.upper()
            performance.append([name, *_figures(mean.sensitivity, mean.specificity, mean.auc)])
            errors.append([name, *_figures(mean.error, result.deviation, result.fold_error), f"{result.seconds:.1f}"])
    summary = (
        f"{report.entities:,} entities, {report.rows:,} rows, {report.repeats} holdout repeats. "
        f"The splits kept from {report.kept[0]} to {report.kept[1]} features."
    )
    return "\n\n".join(
        [summary, _ranking(report.ranking), markdown.table(performance), markdown.table(errors), *_refusals(report)]
    )


def of_user(report: user.UserReport) -> str:
    scored = [result for result in report.results if result.overall]
    overall = [["Model", *MEASURES.values(), "Training (CPU s)"]]
    for result in scored:
        figures = _figures(*(getattr(result.overall, measure) for measure in MEASURES))
        overall.append([result.model.upper(), *figures, f"{result.seconds:.1f}"])
    summary = f"{report.entities:,} entities; repeats: {report.repeats}."
    by_case = [_by_case(scored, measure) for measure in MEASURES if scored]
    return "\n\n".join([summary, _ranking(report.ranking), markdown.table(overall), *by_case, *_refusals(report)])


def _by_case(results: list[user.UserResult], measure: str) -> str:
    rows = [[f"{MEASURES[measure]}; stated, wrong:", *(f"{case.stated}, {case.wrong}" for case in results[0].cases)]]
    for result in results:
        rows.append([result.model.upper(), *_figures(*(getattr(case.score, measure) for case in result.cases))])
    return markdown.table(rows)


def _ranking(ranking: FacetRanking) -> str:
    kept = ", ".join(facet.label for facet in ranking.facets if facet.is_kept)
    return f"Over all rows, the elbow is at {ranking.elbow} of {len(ranking.facets)} features: {kept}."


def _refusals(report: paper.PaperReport | user.UserReport) -> list[str]:
    return [f"{result.model.upper()} was left out. {result.refusal}" for result in report.results if result.refusal]


def _figures(*figures: float | None) -> list[str]:
    return ["" if figure is None else f"{figure:.3f}" for figure in figures]

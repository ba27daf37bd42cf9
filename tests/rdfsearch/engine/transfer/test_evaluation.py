import json
from dataclasses import asdict
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest

from rdfsearch.engine.transfer.evaluation import plots, tables, trials
from rdfsearch.engine.transfer.evaluation.baselines import Threshold
from rdfsearch.engine.transfer.evaluation.report import ABLATION, TITLES, Measures, TransferReport
from rdfsearch.engine.transfer.evaluation.tasks import tasks_of
from rdfsearch.engine.transfer.pairs import Pair, TooLittleDataError
from rdfsearch.engine.transfer.pretraining import Settings
from rdfsearch.engine.transfer.statements import Graphs

# Lot 10 to lot 29, each judged against itself and the lot after it.
JUDGED = [Pair(f"lot {at}", at + step, step == 0) for at in range(10, 30) for step in (0, 1)]


def test_measures_of_a_confusion_table():
    assert asdict(Measures.of(50, 10, 20, 20)) == pytest.approx(
        {"accuracy": 0.7, "precision": 2 / 3, "recall": 0.5, "f1": 4 / 7}
    )
    assert Measures.of(3, 0, 1, 0) == Measures(0.75, 0, 0, 0)


def test_a_threshold_is_set_where_it_is_right_most_often():
    assert (
        Threshold().fit(np.array([0.1, 0.4, 0.5, 0.5, 0.5, 0.9]), np.array([0, 0, 1, 1, 0, 1], bool)).threshold == 0.5
    )


def test_no_query_is_in_two_folds_nor_a_sampled_entity(shop):
    sampled, judged = tasks_of(Graphs(shop), JUDGED, 200, 200)
    for task, part in ((sampled, "query"), (sampled, "entity"), (judged, "query")):
        parts = [getattr(pair, part) for pair in task.pairs]
        assert len(set(zip(parts, task.folds, strict=True))) == len(set(parts))
        assert set(task.folds) == set(range(10))


def test_judgments_that_are_all_hits_make_no_task(shop):
    assert [task.name for task in tasks_of(Graphs(shop), JUDGED[::2], 200, 200)] == ["sampled"]


def test_a_dataset_too_small_for_ten_folds_is_refused(birds):
    with pytest.raises(TooLittleDataError, match="Ten folds"):
        trials.run(birds, birds, [], trials.plan()[0])


def test_every_model_is_reported_on_both_tasks(shop, monkeypatch):
    monkeypatch.setattr(trials, "Settings", partial(Settings, pairs=80, epochs=1))
    outcomes = [trials.run(shop, shop, JUDGED, trial) for trial in trials.plan(sampled_pairs=80, steps=1)]
    report = TransferReport.of(json.loads(json.dumps(outcomes)))
    assert [(task.name, task.pairs, task.hits) for task in report.tasks] == [("sampled", 80, 40), ("judged", 40, 20)]
    for task in report.tasks:
        assert [result.model for result in task.results] == list(TITLES)
        assert [result.model for result in task.ablation] == list(ABLATION)
    judged = {result.model: result.mean for result in report.tasks[1].results}
    assert judged["overlap"] == Measures(1, 1, 1, 1)
    assert judged["majority"].accuracy == 0.5
    assert "| 100.00 | 100.00 | 100.00 | 100.00 | 0.00 |" in " ".join(tables.text(report).split())
    for plot, shown in ((plots.f1_by_fold, "Judged pairs"), (plots.embeddings, report.words[0].token)):
        svg = plot(report)
        assert ElementTree.fromstring(svg).tag.endswith("svg")
        assert f"<!-- {shown} -->" in svg

import io
import json
import tarfile

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from sklearn.ensemble import HistGradientBoostingClassifier

from mediaretrieval.engine.baps.classifier import BlockClassifier
from mediaretrieval.engine.baps.layout import Layout
from mediaretrieval.engine.baps.training import learners
from mediaretrieval.engine.baps.training.corpus import KnownPage, label
from mediaretrieval.engine.baps.training.metrics import ExtractionScore, score_by_type
from mediaretrieval.engine.baps.vocabulary import BUCKETS, FIELDS, BlockVocabulary
from mediaretrieval.engine.baps.walk import walk


def site_page(number):
    lines = [f"On day {number} the keeper counted {count} seals on the rocks" for count in range(20)]
    menu = "".join(f"<div><a href='/{count}'>Section {count}</a></div>" for count in range(20))
    return f"<nav>{menu}</nav><div class=log>{''.join(f'<p>{line}</p>' for line in lines)}</div>", "\n".join(lines)


def write_corpus(path, sites):
    pages = {str(number): site_page(number) for number in range(sites)}
    files = {f"{name}.html": html for name, (html, _) in pages.items()}
    files["truth.json"] = json.dumps({name: {"text": text, "site": name} for name, (_, text) in pages.items()})
    with tarfile.open(path, "w") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content.encode()))
    return path


def test_the_command_learns_content_from_a_corpus(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(learners, "TREES", 30)
    call_command("train_blocks", write_corpus(tmp_path / "pages.tar", 12), tmp_path / "weights.npz")
    assert "12 pages, precision 1.000, recall 1.000" in capsys.readouterr().out
    probabilities = BlockClassifier.load(tmp_path / "weights.npz").probabilities(Layout(walk(site_page(99)[0])))
    assert (probabilities > 0.5).tolist() == [False] * 20 + [True] * 20


def test_an_unusable_corpus_is_refused_with_the_cause(tmp_path):
    with pytest.raises(CommandError, match="at least 4 sites"):
        call_command("train_blocks", write_corpus(tmp_path / "pages.tar", 2), tmp_path / "weights.npz")
    with pytest.raises(CommandError, match="could not be read"):
        call_command("train_blocks", tmp_path / "missing.tar", tmp_path / "weights.npz")
    assert not (tmp_path / "weights.npz").exists()


def test_a_forest_gives_the_probabilities_of_the_model_that_it_came_from():
    rows = np.random.default_rng(0).normal(size=(600, 5)).astype(np.float32)
    model = HistGradientBoostingClassifier(max_iter=10, max_depth=learners.DEPTH, min_samples_leaf=3)
    model.fit(rows, rows[:, 0] * rows[:, 1] > 0.2)
    assert learners.as_forest(model).probabilities(rows) == pytest.approx(model.predict_proba(rows)[:, 1], abs=1e-5)


def test_wording_is_scored_as_it_is_trained():
    vocabulary = BlockVocabulary.of(Layout(walk(site_page(1)[0])))
    weights = np.random.default_rng(0).normal(size=(FIELDS, BUCKETS))
    assert learners.wording_rows(vocabulary) @ weights.ravel() == pytest.approx(vocabulary.scores(weights).sum(axis=0))


def test_a_heading_is_labelled_content_where_it_stands_and_not_in_the_menu():
    passages = ["Seals", "Contact us", "Seals", "They haul out at low tide.", "Print this page"]
    assert label(passages, "Seals\n\nThey haul out at low tide.").tolist() == [0, 0, 1, 1, 0]


def test_scores_count_shingles_of_four_words():
    page = KnownPage(b"", "a b c d e f g", "site", "forum")
    assert score_by_type([page], ["a b c d x"])["forum"] == ExtractionScore(1, precision=1 / 2, recall=1 / 4)

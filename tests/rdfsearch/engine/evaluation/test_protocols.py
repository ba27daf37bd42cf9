import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rdfsearch.engine.evaluation import paper, splits, user
from rdfsearch.engine.evaluation.descriptions import descriptions
from rdfsearch.engine.evaluation.trials import NothingToTestError
from rdfsearch.engine.features.clues import having
from rdfsearch.engine.features.paper_matrix import Normaliser
from tests.rdfsearch.graphs import index_of
from tests.rdfsearch.warblers import WARBLERS


@pytest.fixture(scope="module")
def warblers():
    return index_of(WARBLERS).features


def report(protocol, features, models, repeats=1):
    trials = protocol.plan(features, models, repeats)
    return protocol.report(features, [protocol.run(features, trial, lambda *_: None) for trial in trials])


@given(st.lists(st.integers(1, 12), min_size=1, max_size=8))
def test_folds_test_each_row_once_and_every_split_trains_on_every_entity(counts):
    entities = np.repeat(np.arange(len(counts)), counts)
    folds = [splits.fold(entities, number) for number in range(5)]
    assert sorted(np.concatenate(folds)) == [row for row, entity in enumerate(entities) if counts[entity] > 1]
    for tested in [*folds, splits.holdout(entities, 0)]:
        assert set(np.delete(entities, tested)) == set(entities)


def test_each_holdout_is_another_fifth():
    entities = np.repeat([0, 1], [50, 10])
    assert np.bincount(entities[splits.holdout(entities, 0)]).tolist() == [10, 2]
    assert splits.holdout(entities, 0).tolist() != splits.holdout(entities, 1).tolist()


def test_selection_and_scaling_never_see_a_tested_row(warblers, monkeypatch):
    table, fitted = paper.matrix(warblers), []
    tested = splits.holdout(table.entities, 0)
    table.codes[tested] = 999
    fit = Normaliser.of
    monkeypatch.setattr(paper, "matrix", lambda features: table)
    monkeypatch.setattr(Normaliser, "of", lambda codes: fitted.append(codes.max()) or fit(codes))
    paper.run(warblers, paper.plan(warblers, ["perlc"], 1)[0], lambda *_: None)
    assert len(fitted) == 2
    assert max(fitted) < 999


def test_rows_with_a_column_that_names_their_entity_are_all_recognised(warblers):
    found = report(paper, warblers, ["rnnc"], repeats=2)
    [result] = found.results
    assert (found.rows, found.repeats, found.ranking.facets[0].label) == (36, 2, "Song")
    assert (result.holdout.error, result.holdout.auc, result.deviation, result.fold_error) == (0, 1, 0, 0)


def test_a_network_that_would_not_fit_is_left_out_with_the_reason(warblers, monkeypatch):
    monkeypatch.setattr(paper, "MAX_BYTES", 1)
    [result] = report(paper, warblers, ["lmnc"]).results
    assert result.holdout is None
    assert "would take about" in result.refusal


def test_entities_of_one_row_leave_the_papers_protocol_nothing_to_hold_back(birds):
    with pytest.raises(NothingToTestError, match="several rows"):
        paper.plan(birds.features, paper.MODELS, 30)


@pytest.mark.parametrize(("stated", "wrong"), user.CASES)
def test_a_description_has_exactly_so_many_wrong_features(warblers, stated, wrong):
    queries = descriptions(warblers, stated, wrong, 20, seed=0)
    assert len(queries) == 20
    for query in queries:
        assert len(set(query.clues)) == stated
        assert sum(query.entity not in having(warblers, clue) for clue in query.clues) == wrong


def test_wrong_answers_lower_the_noisy_channel_from_a_perfect_score(warblers, monkeypatch):
    monkeypatch.setattr(user, "DESCRIPTIONS", 30)
    [result] = report(user, warblers, ["witness"]).results
    top1 = {(case.stated, case.wrong): case.score.top1 for case in result.cases}
    assert top1[6, 0] == 1 > top1[6, 2] > top1[6, 3]
    assert result.overall.descriptions == 30 * len(user.CASES)


def test_a_stub_is_neither_described_nor_ranked(monkeypatch):
    monkeypatch.setattr(user, "DESCRIPTIONS", 30)
    index = index_of("""<Fox#species> a :T ; rdfs:label "Fox" ; :colour "red" ; :call "bark" .
        <Fox#class> a :T ; rdfs:label "Fox" ; :colour "red" .
        :hare a :T ; :colour "brown" ; :call "none" . :crow a :T ; :colour "black" ; :call "caw" .""")
    [trial] = user.plan(index.features, ["witness"], 1)
    outcome = user.run(index.features, trial, lambda *_: None, index.stubs.tolist())
    [result] = user.report(index.features, [outcome]).results
    assert [case.score.top1 for case in result.cases if not case.wrong] == [1, 1]

import numpy as np
import pytest
import torch

from kxsite.engine import builds
from rdfsearch.engine.transfer import train
from rdfsearch.engine.transfer.cross_validation import Comparison, JudgedQuery, compare
from rdfsearch.engine.transfer.finetuning import Reranker, fine_tune
from rdfsearch.engine.transfer.pairs import Pair, TooLittleDataError
from rdfsearch.engine.transfer.pretraining import Settings, pretrain
from tests.rdfsearch.engine.transfer.conftest import GOODS, TOWNS
from tests.rdfsearch.graphs import index_of

# The four things that each query finds differ in colour and state.
FOUND = {f"{GOODS[at % 5]} {TOWNS[at // 5]}": np.arange(4 * at, 4 * at + 4) for at in range(20)}


def is_stocked(entity):
    return bool((entity + entity // 4) % 2)


def judgments(queries):
    return [Pair(query, entity, is_stocked(entity)) for query in queries for entity in FOUND[query].tolist()]


def test_fine_tuning_changes_the_gru_and_no_frozen_weight(pretrained, shop):
    before = {name: value.clone() for name, value in pretrained.encoder.state_dict().items()}
    stored = pretrained.weights.copy()
    plain, tuned = fine_tune(pretrained, shop, []), fine_tune(pretrained, shop, judgments(FOUND))
    after = tuned.pretrained.encoder.state_dict()
    assert {"words.vectors", "focus", "graph_cnn.filters.weight", "query_cnn.filters.weight"} <= after.keys()
    assert all(torch.equal(value, after[name]) for name, value in before.items())
    assert np.array_equal(tuned.pretrained.weights, stored)
    assert not np.allclose(plain.weights, tuned.weights)


def test_a_model_serves_another_dataset_and_survives_saving(pretrained, birds, tmp_path):
    reranker = fine_tune(pretrained, birds, [])
    odds = reranker.log_odds(birds, "blue, eats fish", np.arange(6))
    assert birds.entity_name(odds.argmax()) == "Kingfisher"
    saved = builds.read(tmp_path / builds.write(tmp_path, 0, reranker), Reranker)
    assert saved.log_odds(birds, "blue, eats fish", np.arange(6)) == pytest.approx(odds, abs=1e-5)
    assert saved.log_odds(birds, "blue", []).shape == (0,)
    for query in ("", "?!", "the", "鳥", "brown " * 500):
        assert np.isfinite(saved.log_odds(birds, query, [0, 1])).all()


def test_a_gain_on_unseen_queries_is_found(pretrained, shop):
    comparison = compare(pretrained, shop, judgments(FOUND), lambda query: (FOUND[query], -0.1 * np.arange(4)))
    assert comparison.ndcg_without == pytest.approx((1.5 + 0.6309 + 0.4307) / 2 / 1.6309, abs=1e-3)
    assert comparison.ndcg_with > 0.95
    assert comparison.gains


def test_a_first_stage_that_is_already_right_is_left_alone(pretrained, shop, monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.transfer.finetuning.STEPS", 5)

    def first_stage(query):
        return np.array(sorted(FOUND[query], key=is_stocked, reverse=True)), -np.arange(4.0)

    assert compare(pretrained, shop, judgments(FOUND), first_stage) == Comparison(20, 1, 1, 0, False)
    assert compare(pretrained, shop, judgments(["car Oslo"]), first_stage) == Comparison(1, 1, 1, 0, False)
    assert compare(pretrained, shop, [], first_stage) == Comparison(0, 0, 0, 0, False)


def test_ndcg_counts_relevant_entities_that_were_not_found():
    case = JudgedQuery("owl", {7, 9}, [3, 7], np.array([-1.0, -2.0]))
    assert case.ndcg() == pytest.approx(0.6309 / 1.6309, abs=1e-4)
    assert case.ndcg(np.array([0, 5])) == pytest.approx(1 / 1.6309, abs=1e-4)


def test_pre_training_never_reads_the_entities_that_are_left_out(birds):
    model = pretrain(birds, Settings(pairs=8, epochs=1), left_out={"http://example.org/wren"})
    assert "owl" in model.vocabulary.tokens.unpacked
    assert "wren" not in model.vocabulary.tokens.unpacked


def test_one_entity_is_too_few_to_pre_train_on():
    with pytest.raises(TooLittleDataError, match="at least two entities"):
        pretrain(index_of(':a a :Bird ; rdfs:label "Wren" .'))


@pytest.mark.parametrize(("is_there", "kind"), [(True, "cuda"), (False, "cpu")])
def test_a_gpu_is_chosen_when_there_is_one(monkeypatch, is_there, kind):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: is_there)
    assert train.device().type == kind

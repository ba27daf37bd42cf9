import numpy as np
import pytest
import torch

from kxsite.engine import builds
from rdfsearch.engine.learning.confirmations import Confirmation
from rdfsearch.engine.learning.descriptions import Description
from rdfsearch.engine.learning.trials import Trials
from rdfsearch.engine.query.sentence import Sentence
from rdfsearch.engine.transfer.cross_validation import try_gru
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


def tried(pretrained, shop, judged, order):
    """The GRU's weight and its trial, after a first stage that puts each query's four things in this order."""

    def first_stage(description):
        probabilities = np.zeros(80)
        probabilities[order(FOUND[description.sentence.text])] = [0.28, 0.26, 0.24, 0.22]
        return probabilities

    right = {query: [pair.entity for pair in judged if pair.query == query and pair.relevant] for query in FOUND}
    confirmed = [Confirmation(query, Description([], Sentence(query)), found) for query, found in right.items()]
    trials = Trials.of(shop, confirmed, first_stage)
    return try_gru(trials, pretrained, judged), *trials.results


def test_a_gain_on_unseen_queries_is_found(pretrained, shop):
    weight, trial = tried(pretrained, shop, judgments(FOUND), list)
    assert trial.before == pytest.approx((1.5 + 0.6309 + 0.4307) / 2 / 1.6309, abs=1e-3)
    assert trial.after > 0.95
    assert trial.passes and weight > 0


@pytest.mark.parametrize("seed", range(3))
def test_a_gru_that_was_trained_on_shuffled_verdicts_does_not_pass(pretrained, shop, seed):
    random = np.random.default_rng(seed)
    judged = [
        Pair(query, int(at), bool(place % 2))
        for query in FOUND
        for place, at in enumerate(random.permutation(FOUND[query]))
    ]
    weight, trial = tried(pretrained, shop, judged, list)
    assert (weight, trial.passes) == (0, False)


def test_a_first_stage_that_is_already_right_is_left_alone(pretrained, shop):
    weight, trial = tried(pretrained, shop, judgments(FOUND), lambda found: sorted(found, key=is_stocked, reverse=True))
    assert (weight, trial.before, trial.after, trial.passes) == (0, 1, 1, False)


def test_pre_training_never_reads_the_entities_that_are_left_out(birds):
    model = pretrain(birds, Settings(pairs=8, epochs=1), left_out={"http://example.org/wren"})
    assert "owl" in model.vocabulary.tokens.unpacked
    assert "wren" not in model.vocabulary.tokens.unpacked


def test_one_entity_is_too_few_to_pre_train_on():
    with pytest.raises(TooLittleDataError, match="at least two entities"):
        pretrain(index_of(':a a :Bird ; rdfs:label "Wren" .'))

"""Auto: train what a time budget allows, and choose among the noisy-channel model, the networks and a blend."""

from collections.abc import Mapping, Sequence

import numpy as np

from kxsite.engine.progress import Progress
from rdfsearch.engine.classifiers.gate import is_clear
from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.classifiers.model_set import ModelSet, ValidationScore
from rdfsearch.engine.classifiers.neural import Blend, TrainedNetwork
from rdfsearch.engine.classifiers.noisy_channel import NoisyChannel
from rdfsearch.engine.classifiers.trainer import DoesNotFitError, Trainer

DEFAULT_NETWORK = "bpxnc"  # the best of the seven for the time, so it gets the whole budget
MAX_ENTITIES = 5000  # beyond this, the budget leaves each entity too few descriptions to learn it from


def default_model_set(trainer: Trainer, progress: Progress) -> ModelSet:
    count = trainer.features.entity_count
    if count > MAX_ENTITIES:
        return ModelSet(
            refusal=f"A network has an output for each of the {count:,} entities, "
            f"and the default training has time for {MAX_ENTITIES:,}."
        )
    try:
        return compare(trainer, [trainer.network(DEFAULT_NETWORK, progress)])
    except DoesNotFitError as error:
        return ModelSet(refusal=str(error))


def compare(trainer: Trainer, networks: Sequence[TrainedNetwork]) -> ModelSet:
    validation, noisy_channel = trainer.for_comparing, trainer.noisy_channel
    models: list[Classifier] = [noisy_channel, *networks]
    ranks = {model.name: validation.ranks(model) for model in models}
    networks = sorted(networks, key=lambda network: -np.mean(1 / ranks[network.name]))
    shares = trainer.for_tuning.shares(noisy_channel, networks[0])
    ranks[Blend.name] = validation.ranks(Blend(networks[0], *shares))
    scores = [ValidationScore(name, float(np.mean(1 / at)), float(np.mean(at <= 5))) for name, at in ranks.items()]
    scores.sort(key=lambda score: -score.mrr)
    return ModelSet(networks, shares, scores, choose(ranks), len(validation.entities))


def choose(ranks: Mapping[str, np.ndarray]) -> str:
    """The noisy-channel model reads the data itself, so it gives way only to a clear gain in MRR."""
    gains = {name: 1 / found - 1 / ranks[NoisyChannel.name] for name, found in ranks.items()}
    return max(
        filter(lambda name: is_clear(gains[name]), gains), key=lambda name: gains[name].sum(), default=NoisyChannel.name
    )

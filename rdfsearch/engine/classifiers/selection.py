"""Auto: train what a time budget allows, and choose among the witness, the networks and a blend."""

from collections.abc import Sequence

import numpy as np

from kxsite.engine.progress import Progress
from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.classifiers.model_set import Repertoire, Trial
from rdfsearch.engine.classifiers.neural import Blend, Network
from rdfsearch.engine.classifiers.noisy_channel import NoisyWitness
from rdfsearch.engine.classifiers.trainer import DoesNotFit, Trainer

DEFAULT_NETWORK = "bpxnc"  # its head start makes it the best of the seven for the time, so it gets the whole budget
MOST_ENTITIES = 5000  # beyond this, the budget leaves each entity too few descriptions to learn it from
CLEAR_GAIN = 3  # standard errors; the best of several challengers is often two ahead by luck


def default_repertoire(trainer: Trainer, progress: Progress) -> Repertoire:
    count = trainer.features.entity_count
    if count > MOST_ENTITIES:
        return Repertoire(
            refusal=f"A network has an output for each of the {count:,} entities, "
            f"and the default training has time for {MOST_ENTITIES:,}."
        )
    try:
        return compare(trainer, [trainer.network(DEFAULT_NETWORK, progress)])
    except DoesNotFit as error:
        return Repertoire(refusal=str(error))


def compare(trainer: Trainer, networks: Sequence[Network]) -> Repertoire:
    held_back, witness = trainer.for_comparing, trainer.witness
    models: list[Classifier] = [witness, *networks]
    ranks = {model.name: held_back.ranks(model) for model in models}
    networks = sorted(networks, key=lambda network: -np.mean(1 / ranks[network.name]))
    shares = trainer.for_tuning.shares(witness, networks[0])
    ranks[Blend.name] = held_back.ranks(Blend(networks[0], *shares))
    trials = sorted((trial(name, found, ranks[witness.name]) for name, found in ranks.items()), key=lambda t: -t.mrr)
    return Repertoire(networks, shares, trials, choose(trials), len(held_back.entities))


def trial(name: str, ranks: np.ndarray, witness_ranks: np.ndarray) -> Trial:
    gains = 1 / ranks - 1 / witness_ranks
    error = float(gains.std(ddof=1) / np.sqrt(len(gains)))
    return Trial(name, float(np.mean(1 / ranks)), float(np.mean(ranks <= 5)), float(gains.mean()), error)


def choose(trials: Sequence[Trial]) -> str:
    """The witness reads the data itself, so it gives way only to a gain that sampling noise does not explain."""
    clear = [found for found in trials if found.gain > CLEAR_GAIN * found.gain_error]
    return max(clear, key=lambda found: found.gain).name if clear else NoisyWitness.name

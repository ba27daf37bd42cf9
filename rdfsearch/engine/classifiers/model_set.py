"""A dataset's trained models, and the one that was selected to answer."""

from dataclasses import dataclass, field

from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.classifiers.neural import Blend, TrainedNetwork
from rdfsearch.engine.classifiers.noisy_channel import NoisyChannel

AUTO = ""
BEST_NETWORK = "neural"


@dataclass
class ValidationScore:
    """One model on the validation set."""

    name: str
    mrr: float
    top5: float


@dataclass
class ModelSet:
    networks: list[TrainedNetwork] = field(default_factory=list)  # the best first
    blend_shares: list[float] = field(default_factory=list)  # of the noisy-channel model and of the best network
    scores: list[ValidationScore] = field(default_factory=list)  # the best first
    chosen: str = NoisyChannel.name  # by Auto
    descriptions: int = 0  # how many the trials used
    refusal: str = ""  # why the default training has no network

    def models(self, noisy_channel: NoisyChannel) -> dict[str, Classifier]:
        """By every name that a search may ask for."""
        found: dict[str, Classifier] = {noisy_channel.name: noisy_channel} | {
            network.name: network for network in self.networks
        }
        if self.networks:
            found |= {BEST_NETWORK: self.networks[0], Blend.name: Blend(self.networks[0], *self.blend_shares)}
        return found | {AUTO: found[self.chosen]}


def model_titles() -> dict[str, str]:
    from rdfsearch.engine.classifiers.networks.registry import NETWORKS  # no visitor's page needs scikit-learn

    networks = {name: network.title for name, network in NETWORKS.items()}
    return {NoisyChannel.name: "Weighing the evidence", Blend.name: "Evidence blended with a network", **networks}

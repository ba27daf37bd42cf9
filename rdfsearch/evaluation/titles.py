"""The models in plain words."""

from rdfsearch.classifiers.blend import Blend
from rdfsearch.classifiers.witness import NoisyWitness


def titles() -> dict[str, str]:
    from rdfsearch.classifiers.networks.registry import NETWORKS  # no visitor's page needs scikit-learn

    networks = {name: network.title for name, network in NETWORKS.items()}
    return {NoisyWitness.name: "Weighing the evidence", Blend.name: "Evidence blended with a network", **networks}

"""The networks by name."""

from rdfsearch.engine.classifiers.networks.bpxnc import BPXNC
from rdfsearch.engine.classifiers.networks.drbmc import DRBMC
from rdfsearch.engine.classifiers.networks.estimator import NetworkEstimator
from rdfsearch.engine.classifiers.networks.lmnc import LMNC
from rdfsearch.engine.classifiers.networks.perlc import PERLC
from rdfsearch.engine.classifiers.networks.rbnc import RBNC
from rdfsearch.engine.classifiers.networks.rnnc import RNNC
from rdfsearch.engine.classifiers.networks.vpc import VPC

NETWORKS: dict[str, type[NetworkEstimator]] = {
    network.__name__.lower(): network for network in (BPXNC, LMNC, PERLC, RBNC, RNNC, VPC, DRBMC)
}

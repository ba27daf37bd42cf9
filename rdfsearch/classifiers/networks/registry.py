"""The networks by name."""

from rdfsearch.classifiers.networks.bpxnc import BPXNC
from rdfsearch.classifiers.networks.drbmc import DRBMC
from rdfsearch.classifiers.networks.estimator import Network
from rdfsearch.classifiers.networks.lmnc import LMNC
from rdfsearch.classifiers.networks.perlc import PERLC
from rdfsearch.classifiers.networks.rbnc import RBNC
from rdfsearch.classifiers.networks.rnnc import RNNC
from rdfsearch.classifiers.networks.vpc import VPC

NETWORKS: dict[str, type[Network]] = {
    network.__name__.lower(): network for network in (BPXNC, LMNC, PERLC, RBNC, RNNC, VPC, DRBMC)
}

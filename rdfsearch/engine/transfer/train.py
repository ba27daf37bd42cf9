"""Training and running a network, on a GPU when there is one."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from rdfsearch.engine.classifiers.networks.threads import one_thread
from rdfsearch.engine.transfer.inputs import Matches

BATCH = 64
RUNNING_BATCH = 512
RATE = 0.02
DECAY = 0.05

Network = TypeVar("Network", bound=nn.Module)
Inputs = Sequence[Tensor]  # a network's arguments, each with one row for each pair


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def inputs_of(matches: Matches) -> Inputs:
    arrays = (matches.query_numbers, matches.query_signals, matches.graph_numbers, matches.graph_signals, matches.links)
    return [torch.from_numpy(array) for array in arrays]


def trained(
    make: Callable[[], Network],
    inputs: Inputs,
    labels: np.ndarray,
    shares: np.ndarray,
    steps: int,
    progress: Callable[[float], None] = lambda _: None,
) -> Network:
    """A new network, fitted to batches in which each pair appears in proportion to its share. A share may be zero."""
    where = device()
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        network = make().to(where)
    inputs, targets = [part.to(where) for part in inputs], torch.tensor(labels, dtype=torch.float32, device=where)
    batches = np.random.default_rng(0).choice(len(labels), (steps, BATCH), p=shares / shares.sum())
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, steps)
    with one_thread():
        for step, rows in enumerate(torch.from_numpy(batches).to(where)):
            log_odds = network(*(part[rows] for part in inputs))
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(log_odds, targets[rows]).backward()
            optimiser.step()
            schedule.step()
            if step % 100 == 0:
                progress(step / steps)
    return network


def log_odds(network: nn.Module, inputs: Inputs) -> np.ndarray:
    return torch.cat(_outputs(network, inputs)).cpu().numpy()


def encoded(encoder: nn.Module, matches: Matches) -> Inputs:
    """A frozen encoder's outputs. Heads are trained on these, so no gradient can reach it."""
    return [torch.cat(parts) for parts in zip(*_outputs(encoder, inputs_of(matches)), strict=True)]


def weights_of(network: nn.Module) -> np.ndarray:
    return nn.utils.parameters_to_vector(network.parameters()).detach().cpu().numpy()


def with_weights(network: Network, weights: np.ndarray) -> Network:
    nn.utils.vector_to_parameters(torch.tensor(weights), network.parameters())
    return network.requires_grad_(False)


def _outputs(network: nn.Module, inputs: Inputs) -> list:
    where = next(network.parameters()).device
    with torch.no_grad(), one_thread():
        batches = zip(*(part.split(RUNNING_BATCH) for part in inputs), strict=True)
        return [network(*(part.to(where) for part in batch)) for batch in batches]

"""The layers. An encoder gives a state for each query token and a summary vector of the graph; a head reads those."""

import numpy as np
import torch
from torch import Tensor, nn

from rdfsearch.engine.transfer.inputs import PRESENT, SIGNALS
from rdfsearch.engine.transfer.vocabulary import DIMENSIONS

PROJECTED = 4  # dimensions that a word vector is narrowed to; with more, a network overfits its training queries
TOKEN = SIGNALS + PROJECTED
WIDTHS = (1, 3, 5)
MARGIN = max(WIDTHS) // 2
FILTERS = 8  # of each width
CONTEXT = len(WIDTHS) * FILTERS
STATE = SIGNALS + CONTEXT
SUMMARY = CONTEXT + DIMENSIONS
HIDDEN = 24

Encoded = tuple[Tensor, Tensor]  # states, which begin with the token's signals, and summaries


class Convolutions(nn.Module):
    """Filters of several widths, as one product with each token's window: at this size, far faster than Conv1d."""

    reach: Tensor

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.filters = nn.Linear(max(WIDTHS) * inputs, CONTEXT)
        distances = (torch.arange(max(WIDTHS)) - MARGIN).abs().repeat_interleave(inputs)
        self.register_buffer("reach", distances <= torch.tensor(WIDTHS).repeat_interleave(FILTERS)[:, None] // 2)

    def forward(self, tokens: Tensor) -> Tensor:
        """Padding stays zero."""
        padded = nn.functional.pad(tokens, (0, 0, MARGIN, MARGIN))
        windows = torch.cat([padded[:, start : start + tokens.shape[1]] for start in range(max(WIDTHS))], dim=2)
        found = nn.functional.linear(windows, self.filters.weight * self.reach, self.filters.bias)
        return found.relu() * _present(tokens)


class Words(nn.Module):
    """Each token's signals and projected word vector. The word2vec vectors are not trained further."""

    vectors: Tensor

    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.tensor(vectors))
        self.narrow = nn.Linear(DIMENSIONS, PROJECTED, bias=False)

    def forward(self, numbers: Tensor, signals: Tensor) -> tuple[Tensor, Tensor]:
        vectors = nn.functional.embedding(numbers, self.vectors)
        return torch.cat([signals, self.narrow(vectors)], dim=2), vectors


class Encoder(nn.Module):
    """A CNN reads the graph, each query token attends to what it found, and a second CNN reads the query."""

    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        self.words = Words(vectors)
        self.graph_cnn = Convolutions(TOKEN)
        self.focus = nn.Parameter(torch.tensor([3.0, 2.0]))  # how much a link and a cosine draw attention
        self.salience = nn.Linear(CONTEXT, 1, bias=False)
        self.query_cnn = Convolutions(TOKEN + CONTEXT)

    def forward(
        self, asked: Tensor, asked_signals: Tensor, told: Tensor, told_signals: Tensor, links: Tensor
    ) -> Encoded:
        query, query_vectors = self.words(asked, asked_signals)
        graph, graph_vectors = self.words(told, told_signals)
        context = self.graph_cnn(graph)
        # Attention logits from exact and synonym links, cosines and each graph token's salience, with padding masked.
        attention = self.focus[0] * links + self.focus[1] * (query_vectors @ graph_vectors.transpose(1, 2))
        attention = attention + (self.salience(context) - 1e4 * (1 - _present(graph))).transpose(1, 2)
        attended = (attention.softmax(dim=2) @ context) * _present(query)
        states = torch.cat([asked_signals, self.query_cnn(torch.cat([query, attended], dim=2))], dim=2)
        return states, torch.cat([context.max(dim=1).values, _mean(graph_vectors, _present(graph))], dim=1)


class PlainEncoder(nn.Module):
    """For the LSTM baseline: word vectors and signals alone, with no attention and no CNN."""

    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        self.words = Words(vectors)

    def forward(self, asked: Tensor, asked_signals: Tensor, told: Tensor, told_signals: Tensor, _: Tensor) -> Encoded:
        graph, graph_vectors = self.words(told, told_signals)
        summary = _mean(torch.cat([graph, graph_vectors], dim=2), _present(graph))
        return self.words(asked, asked_signals)[0], summary


class PoolingHead(nn.Module):
    """With an encoder, the CNN classifier that is pre-trained."""

    def __init__(self) -> None:
        super().__init__()
        self.output = nn.Sequential(nn.Linear(2 * STATE + SUMMARY, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, 1))

    def forward(self, states: Tensor, summaries: Tensor) -> Tensor:
        return self.output(torch.cat([states.amax(dim=1), _mean(states, _present(states)), summaries], dim=1))[:, 0]


class RecurrentHead(nn.Module):
    def __init__(self, cell: type[nn.GRU] | type[nn.LSTM] = nn.GRU, state: int = STATE, summary: int = SUMMARY) -> None:
        super().__init__()
        self.cell = cell(state, HIDDEN, batch_first=True)
        self.output = nn.Linear(2 * HIDDEN + summary, 1)

    def forward(self, states: Tensor, summaries: Tensor) -> Tensor:
        outputs, present = self.cell(states)[0], _present(states)
        peaks = (outputs * present + present - 1).amax(dim=1)  # padding counts as -1, the least that a cell gives
        return self.output(torch.cat([peaks, _mean(outputs, present), summaries], dim=1))[:, 0]


class PairClassifier(nn.Module):
    """An encoder and a head that are trained together."""

    def __init__(self, encoder: nn.Module, head: nn.Module) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.head(*self.encoder(*inputs))


def cnn(vectors: np.ndarray) -> PairClassifier:
    return PairClassifier(Encoder(vectors), PoolingHead())


def cnn_and_gru(vectors: np.ndarray) -> PairClassifier:
    return PairClassifier(Encoder(vectors), RecurrentHead())


def lstm(vectors: np.ndarray) -> PairClassifier:
    return PairClassifier(PlainEncoder(vectors), RecurrentHead(nn.LSTM, TOKEN, TOKEN + DIMENSIONS))


def _present(tokens: Tensor) -> Tensor:
    return tokens[..., PRESENT : PRESENT + 1]


def _mean(values: Tensor, present: Tensor) -> Tensor:
    return (values * present).sum(dim=1) / present.sum(dim=1).clamp(min=1)

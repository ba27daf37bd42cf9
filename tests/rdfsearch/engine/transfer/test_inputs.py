import torch
from torch import nn

from rdfsearch.engine.transfer.inputs import EXACT, IN_NAME, SYNONYM, Matches
from rdfsearch.engine.transfer.networks import FILTERS, WIDTHS, Convolutions
from rdfsearch.engine.transfer.statements import Graphs
from tests.rdfsearch.graphs import index_of

GEESE = """:a a :Bird ; rdfs:label "The geese", "Les oies"@fr ; :nestsOn [ :place "sofas" ] ;
    :photo "http://example.org/a.jpg" ."""


def test_preprocessing_drops_stop_words_and_singularises():
    geese = index_of(GEESE)
    assert sorted(Graphs(geese).tokens(0)) == [["goos"], ["nest", "sofa"], ["type", "bird"]]
    assert sorted(Graphs(geese, False).tokens(0)) == [["nests", "on", "sofas"], ["the", "geese"], ["type", "bird"]]


def test_words_outside_the_vocabulary_still_match(pretrained):
    matches = Matches.between(Graphs(index_of(GEESE)), pretrained.vocabulary, ["goose on a couch, purple"], [0])
    assert matches.query_numbers[0, 0] == 0
    assert matches.query_signals[0, :3][:, [EXACT, SYNONYM, IN_NAME]].tolist() == [[1, 0, 1], [0, 1, 0], [0, 0, 0]]


def test_a_match_at_the_end_of_a_long_graph_is_seen(pretrained):
    filler = " ".join(f"word{at}" for at in range(150))
    long = index_of(f':a a :Bird ; rdfs:label "Wren" ; rdfs:comment "{filler} hedges" .')
    matches = Matches.between(Graphs(long), pretrained.vocabulary, ["wren hedge"], [0])
    assert matches.query_signals[0, :2, EXACT].tolist() == [1, 1]


def test_the_filters_are_convolutions_of_their_widths():
    layer, tokens = Convolutions(3), torch.ones(1, 9, 3)
    tokens[..., 1:] = torch.arange(18.0).view(9, 2).sin()
    kernels = layer.filters.weight.view(len(WIDTHS), FILTERS, 5, 3).transpose(2, 3)
    expected = [
        nn.functional.conv1d(tokens.mT, kernel[..., 2 - width // 2 : 3 + width // 2], bias, padding="same")
        for width, kernel, bias in zip(WIDTHS, kernels, layer.filters.bias.split(FILTERS), strict=True)
    ]
    assert torch.allclose(layer(tokens), torch.cat(expected, dim=1).mT.relu(), atol=1e-5)

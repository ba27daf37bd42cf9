"""An earlier index saves work, and changes nothing in the result."""

import random
from dataclasses import replace

import numpy as np
import pytest

from kxsite.engine import builds
from rdfsearch.engine.graph import curation
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index import dataset_index
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.document import ParsedFile
from tests.equality import assert_same
from tests.rdfsearch.graphs import BIRDS, EX, graph_of

RDFS, SKOS = "http://www.w3.org/2000/01/rdf-schema#", "http://www.w3.org/2004/02/skos/core#"
OTHER_NAME, LABEL, COMMENT, COLOUR = f"<{SKOS}altLabel>", f"<{RDFS}label>", f"<{RDFS}comment>", f"<{EX}colour>"
WIKIDATA = "<http://www.wikidata.org/prop/direct/P1>", "<http://www.wikidata.org/entity/P1>"
THINGS = [f"<{EX}{name}>" for name in "heron wren owl dodo river marsh wood fish a#bog a#bogs".split()]
NODES = [*THINGS, *WIKIDATA, "_:b1", COLOUR]
LINKS = [f"<{EX}habitat>", f"<{EX}eats>", f"<{SKOS}broader>", f"<{EX}a#near>"]
WORDS = "Brown brown blue-grey present absent yes no 12 7kg AB-1234 aardvark owls Éider the zebra".split()


def any_statements(rng):
    text = " ".join(rng.choices(WORDS, k=rng.choice([1, 1, 2, 3])))
    literal = f'"{text}"' + rng.choice(["", "", "@en", "@fr"])
    facet = curation.facet_node(key := curation.path_key(COLOUR))
    feature = curation.feature_node(key, '"blue"')
    identified = [(feature, curation.FACET, facet), (feature, curation.VALUE, '"blue"')]
    return rng.choice(
        [
            *[[(rng.choice(NODES), OTHER_NAME, literal)]] * 4,
            [(rng.choice(NODES), COMMENT, f'"{f"{text} and " * 40}"')],
            [(rng.choice(NODES), LABEL, literal)],
            [(rng.choice(NODES), rng.choice([COLOUR, COMMENT, f"<{EX}mass>", f"<{EX}unit>"]), literal)],
            *[[(rng.choice(NODES), rng.choice(LINKS), rng.choice(NODES))]] * 2,
            [*identified, (feature, curation.MERGED_INTO, '"grey"')],
            [(facet, curation.PATH, f'"{COLOUR}"'), (facet, curation.WORDING, literal)],
        ]
    )


@pytest.fixture
def extractions(monkeypatch):
    calls, extract = [], dataset_index.extract
    monkeypatch.setattr(dataset_index, "extract", lambda inputs: calls.append(inputs) or extract(inputs))
    return calls


@pytest.mark.parametrize("seed", range(3))
def test_any_changes_give_what_building_from_scratch_would(seed, tmp_path, monkeypatch, extractions):
    monkeypatch.setattr("rdfsearch.engine.classifiers.simulation.FITTING_QUERIES", 5)
    rng, graph, steps = random.Random(seed), graph_of(BIRDS), 25
    index = DatasetIndex.of(graph, f"{EX}Bird")
    said = set(graph.spelled(slice(None)))
    for step in range(steps):
        added = any_statements(rng)
        retractable = sorted(each for each in said if "#type>" not in each[1] and not curation.is_ours(each[0]))
        retracted = rng.sample(retractable, rng.choice([0, 0, 1]))
        said = said.difference(retracted).union(added)
        earlier = builds.read(tmp_path / builds.write(tmp_path, step, index), DatasetIndex)
        index = DatasetIndex.of(earlier.graph.edited(added, retracted), f"{EX}Bird", earlier=earlier)
        assert_same(index, DatasetIndex.of(Graph.of([document_with(said)]), f"{EX}Bird"))
    assert 1 + steps < len(extractions) < 1 + 2 * steps  # some of the changes touched features, and some did not


def document_with(statements):
    """Its blank nodes keep their names."""
    terms = list({term for statement in statements for term in statement})
    return ParsedFile(terms, np.array([list(map(terms.index, each)) for each in statements], np.int32), [], "")


def test_a_new_name_is_the_only_text_that_is_read(birds, monkeypatch, extractions):
    read = []
    monkeypatch.setattr("rdfsearch.engine.features.analysis.folded", lambda text: read.append(text) or text.lower())
    index = DatasetIndex.of(birds.graph.edited([(f"<{EX}wren>", OTHER_NAME, '"Jenny"')], []), earlier=birds)
    assert (read, extractions, index.model) == (["Jenny"], [], birds.model)
    assert list(map(index.entity_name, index.texts.called("jenny"))) == ["Wren"]


def test_nothing_is_taken_from_an_index_that_another_release_made(birds, monkeypatch, extractions):
    monkeypatch.setattr("rdfsearch.engine.features.texts.stemmer", lambda: str.upper)
    index = DatasetIndex.of(birds.graph, earlier=replace(birds, software="an older one"))
    (stems,) = (each.vocabulary.unpacked for each in index.tokens if each.name == "stems")
    assert len(extractions) == 1 and "WREN" in stems

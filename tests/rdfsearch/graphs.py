"""Small graphs, and short ways to ask about them."""

import io

from rdfsearch import jobs
from rdfsearch.engine.export.statements import graph_rdf
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers import DEFAULT_BASE, read
from rdfsearch.engine.query.lookup import clue_by_value
from rdfsearch.engine.ranking.search import answer
from rdfsearch.models import Dataset
from rdfsearch.services import sources

EX = "http://example.org/"
PREFIXES = f"""@prefix : <{EX}> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix schema: <https://schema.org/> .
"""
BIRDS = """
:heron a :Bird ; rdfs:label "Grey heron", "Héron cendré"@fr ; :colour "grey" ; :habitat :river, :marsh ; :eats :fish ;
    :mass 1500 ; rdfs:comment "Stands motionless in the shallows." .
:kingfisher a :Bird ; rdfs:label "Kingfisher" ; :colour "blue" ; :habitat :river ; :eats :fish ; :mass 40 .
:wren a :Bird ; rdfs:label "Wren" ; :colour "brown" ; :habitat :wood ; :eats :insects ; :mass 9 .
:owl a :Bird ; rdfs:label "Tawny owl" ; :colour "brown" ; :habitat :wood ; :eats :mice ; :mass 480 .
:bittern a :Bird ; rdfs:label "Bittern" ; :colour "brown" ; :habitat :marsh ; :eats :fish .
:dodo a :Bird ; rdfs:label "Dodo" .
:river skos:broader :wetland . :marsh skos:broader :wetland .
"""


def turtle(text):
    return (PREFIXES + text).encode()


def graph_of(text):
    document = read("test.ttl", turtle(text), DEFAULT_BASE)
    assert document.notes == []
    return Graph.of([document])


def index_of(text, wanted_class=""):
    return DatasetIndex.of(graph_of(text), wanted_class)


def ntriples(graph):
    return "".join(graph_rdf(graph, "nt"))


def facet(index, label):
    return [found.label for found in index.features.facets].index(label)


def clue(index, label, value, absent=False):
    found = clue_by_value(index, facet(index, label), value, absent)
    assert found is not None, (label, value)
    return found


def ranked(index, *clues, text=""):
    return [index.entity_name(entity) for entity in answer(index, clues, text, 50).entities]


def form(index):
    """What a visitor is offered: facet → value → count. A numeric facet has no values."""
    features = index.features
    return {
        found.label: {index.feature_name(at): len(features.postings[at]) for at in features.commonest(number, 100)}
        for number, found in enumerate(features.facets)
        if found.askable
    }


def add_file(dataset, text, name="birds.ttl", replace=False, separate=False):
    """Upload Turtle and queue the build."""
    stored = sources.store_files(dataset, [(name, io.BytesIO(turtle(text)))])
    intake = sources.add_sources(dataset, stored, intent=sources.intent_of(replace, separate))
    jobs.BUILD.enqueue(dataset)
    return intake


def new_dataset(text=BIRDS, slug="birds", is_public=True):
    dataset = Dataset.objects.create(slug=slug, title=slug.capitalize(), is_public=is_public)
    add_file(dataset, text)
    return dataset

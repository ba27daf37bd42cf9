"""Small graphs, and short ways to ask about them."""

import csv
import io

from kxsite.engine.formats.archives import Member
from rdfsearch import jobs
from rdfsearch.engine.export.statements import graph_rdf
from rdfsearch.engine.export.table import entities_csv
from rdfsearch.engine.graph.curation import FILE_NAME, our_statements
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.keys.guides import ColumnGuide
from rdfsearch.engine.keys.uploads import UploadReader, document_of
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from rdfsearch.engine.parsers.tables.recognition import SourceTables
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


def upload_of(files):
    """The index and the notes that some files give, by name, as if they had come in one zip."""
    source = SourceTables()
    members = [Member(name, data.encode() if isinstance(data, str) else data, 1) for name, data in files.items()]
    documents = [document for _, document in UploadReader(DEFAULT_BASE, source).documents(members)]
    columns = ColumnGuide(source.lineage)
    notes = [note for document in documents for note in document.notes]
    notes += [note for guide in source.guides for note in columns.add(guide)]
    graph = Graph.of([*documents, document_of(columns.statements())])
    has_data = len(graph) > len(our_statements(graph))
    return DatasetIndex.of(graph, columns=source.columns()) if has_data else None, list(map(str, notes))


def sheet_of(index):
    """Name → heading → cell, as the CSV export has them."""
    text = "".join(entities_csv(index, range(index.features.entity_count))).removeprefix("\ufeff")
    rows = csv.DictReader(io.StringIO(text))
    return {
        row["Name"]: {name: cell.lstrip("'") for name, cell in row.items() if cell and name not in ("Name", "IRI")}
        for row in rows
    }


def about(index, label):
    return index.features.facets[facet(index, label)]


def conditions_of(index, label):
    return sorted(map(index.feature_name, index.features.conditions[facet(index, label)].tolist()))


def pictures_of(index, owner):
    """(File or address, credit, licence) for an entity's name, or a number from `index.owners`."""
    owner = index.node(index.texts.called(owner)[0]) if isinstance(owner, str) else owner
    shown = {row: index.graph.terms[index.depictions.shown[row]] for row in index.depictions.of_owner(owner)}
    return [(index.curation.text([term], FILE_NAME) or term[1:-1], *index.credit(row)) for row, term in shown.items()]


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


def add_files(dataset, files, replace=False):
    """Upload bytes by name, and queue the build."""
    opened = [(name, io.BytesIO(data.encode() if isinstance(data, str) else data)) for name, data in files.items()]
    intake = sources.add_sources(
        dataset, sources.store_files(dataset, opened), intent=sources.intent_of(replace, False)
    )
    jobs.BUILD.enqueue(dataset)
    return intake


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

import csv
import io

from rdfsearch.engine.export.table import entities_csv
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read
from rdfsearch.services.maintenance import DEMO
from tests.rdfsearch.graphs import EX, form, index_of

BIRDS = """
:a a :Bird ; rdfs:label "=1+1" ; rdfs:comment "Small, \\"loud\\"" ; :colour "grey", "gris"@fr, "rosé" ; :lowest -3.5 ;
    :length "12 mm" ; :ringed "2020-03-04"^^xsd:date ; :code "007" ; :habitat :river .
:b a :Bird ; rdfs:label "Wren" ; :colour "grey" ; :lowest 12 ; :length "1.1 cm" ; :habitat :wood .
:c a :Bird ; rdfs:label "Owl" ; :length "300 mm", "310 mm" ; :ringed "1999-12-31"^^xsd:date ; :habitat :wood .
:river rdfs:label "Rivers" ; skos:broader :wetland .
"""


def table(index, entities):
    return list(csv.reader(io.StringIO("".join(entities_csv(index, entities)).removeprefix("\ufeff"), newline="")))


def test_an_entity_is_a_row_and_a_facet_a_column():
    header, *rows = table(index_of(BIRDS), range(3))
    assert (header[:3], header[-1]) == (["Name", "Other names", "Description"], "IRI")
    assert dict(zip(header, zip(*rows, strict=True), strict=True)) == {
        "Name": ("'=1+1", "Wren", "Owl"),
        "Other names": ("", "", ""),
        "Description": ('Small, "loud"', "", ""),
        "Colour": ("grey; rosé", "grey", ""),
        "Lowest": ("-3.5", "12", ""),
        "Length (mm)": ("12", "11", "300 to 310"),
        "Ringed": ("2020-03-04", "", "1999-12-31"),
        "Code": ("'007", "", ""),
        "Habitat": ("Rivers; Wetland", "Wood", "Wood"),
        "IRI": (f"{EX}a", f"{EX}b", f"{EX}c"),
    }


def test_one_entitys_table_has_no_empty_facet():
    assert set(table(index_of(BIRDS), [2])[0][3:-1]) == {"Length (mm)", "Ringed", "Habitat"}


def test_no_two_columns_have_one_heading():
    index = index_of(':a a :Bird ; :p "x" ; :q "y" . :p rdfs:label "name" . :q rdfs:label "IRI" .', f"{EX}Bird")
    assert sorted(table(index, [0])[0]) == ["Description", "IRI", "IRI 2", "Name", "Name 2", "Other names"]


def test_the_table_imports_again(birds):
    data = "".join(entities_csv(birds, range(6))).encode()
    again = DatasetIndex.of(Graph.of([read("birds.csv", data, DEFAULT_BASE)]))
    assert "".join(entities_csv(again, range(6))).encode() == data
    assert form(again)["Colour"] == {"Brown": 3, "Grey": 1, "Blue": 1}


def test_the_counts_of_broader_values_survive_the_round_trip():
    animals = DatasetIndex.of(Graph.of([read(DEMO.name, DEMO.read_bytes(), DEFAULT_BASE)]))
    data = "".join(entities_csv(animals, range(100))).encode()
    again = form(DatasetIndex.of(Graph.of([read("animals.csv", data, DEFAULT_BASE)])))
    assert again["Habitat"]["Forest"] == 45
    assert again == form(animals)

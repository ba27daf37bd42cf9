"""Works of art as CIDOC-CRM describes them, with an event between each work and what is said of it."""

from typing import NamedTuple

MAKERS = ("Ada Lane", "Ben Stone", "Cy Marsh")
KINDS = ("Photographs", "Lithographs", "Paintings", "Drawings")


class Work(NamedTuple):
    title: str
    maker: str
    kind: str
    year: int


def works(count):
    subjects = ("Harbour", "Canyon", "Orchard", "Harbour at dusk", "Mesa")
    return [Work(f"{subjects[n % 5]} {n}", MAKERS[n % 3], KINDS[n % 4], 1850 + n * 37 % 130) for n in range(count)]


def museum(count):
    terms = "".join(f':{name.replace(" ", "")} rdfs:label "{name}" .' for name in MAKERS + KINDS)
    described = (
        f""":w{n} a :Work ; rdfs:label "{work.title}" ;
            crm:P41i_was_classified_by [ crm:P42_assigned :{work.kind} ] ;
            crm:P108i_was_produced_by [ crm:P14_carried_out_by :{work.maker.replace(" ", "")} ;
                crm:P4_has_time-span [ crm:P82a_begin_of_the_begin "{work.year}-01-01"^^xsd:date ] ] .\n"""
        for n, work in enumerate(works(count))
    )
    return f"@prefix crm: <http://www.cidoc-crm.org/cidoc-crm/> .\n{terms}\n{''.join(described)}"

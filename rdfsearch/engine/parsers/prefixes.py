"""The prefixes that people use without declaring them, because their editor or their SPARQL endpoint knows them."""

from rdflib.namespace import DC, DCAT, DCTERMS, FOAF, OWL, PROV, RDF, RDFS, SKOS, VOID, XSD

from rdfsearch.engine.parsers.notes import Notes

STANDARD = {
    **{ns.__name__.lower(): str(ns) for ns in (RDF, RDFS, XSD, OWL, SKOS, FOAF, DC, DCTERMS, DCAT, PROV, VOID)},
    "dct": str(DCTERMS),
    "schema": "http://schema.org/",
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
    "dwc": "http://rs.tdwg.org/dwc/terms/",
}


def assumed(prefix: str, notes: Notes, line: int | None) -> str:
    """The namespace of a standard prefix that a file has not declared."""
    notes.repaired(f"the prefix “{prefix}:” is not declared, and was read as “{STANDARD[prefix]}”", line)
    return STANDARD[prefix]

"""What KX knows of schema.org's JSON-LD context, which it never fetches."""

import re
from typing import Any

_ADDRESS = re.compile(r"(?:https?:)?(?://)?(?:www\.)?schema\.org(?:/(?:docs/jsonldcontext\.json(?:ld)?)?)?#?", re.I)
# schema.org's own context gives these IRIs with http, by whichever address it is asked for.
_VOCABULARY = "http://schema.org/"
_PREFIXES = {
    "schema": _VOCABULARY,
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "dct": "http://purl.org/dc/terms/",
    "dcterms": "http://purl.org/dc/terms/",
    "dcat": "http://www.w3.org/ns/dcat#",
}
_LINKS = """
    acquireLicensePage additionalType archivedAt codeRepository contentUrl discussionUrl downloadUrl embedUrl hasMap
    image installUrl isBasedOn isPartOf license logo mainEntityOfPage relatedLink sameAs
    screenshot significantLink thumbnailUrl url
"""
_DATES = "birthDate dateCreated dateModified datePublished deathDate endDate foundingDate startDate uploadDate"

CONTEXT: dict[str, Any] = {
    "@vocab": _VOCABULARY,
    "id": "@id",
    "type": "@type",
    **_PREFIXES,
    **{name: {"@id": _VOCABULARY + name, "@type": "@id"} for name in _LINKS.split()},
    **{name: {"@id": _VOCABULARY + name, "@type": _VOCABULARY + "Date"} for name in _DATES.split()},
}


def is_its_address(address: str) -> bool:
    return bool(_ADDRESS.fullmatch(address.strip()))

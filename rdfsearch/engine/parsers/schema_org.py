"""What KX knows of schema.org's JSON-LD context, which it never fetches."""

import re
from typing import Any

from rdflib.namespace import DCAT, DCTERMS, FOAF, OWL, RDF, RDFS, SKOS, XSD

_ADDRESS = re.compile(r"(?:https?:)?(?://)?(?:www\.)?schema\.org(?:/(?:docs/jsonldcontext\.json(?:ld)?)?)?#?", re.I)
# schema.org's own context gives these IRIs with http, by whichever address it is asked for.
_VOCABULARY = "http://schema.org/"
_PREFIXES = {
    "schema": _VOCABULARY,
    "dct": str(DCTERMS),
    **{namespace.__name__.lower(): str(namespace) for namespace in (RDF, RDFS, XSD, OWL, SKOS, FOAF, DCTERMS, DCAT)},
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

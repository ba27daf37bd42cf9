"""What KX knows of schema.org's JSON-LD context, which it never fetches."""

import re
from typing import Any

from rdfsearch.engine.parsers.prefixes import STANDARD

_ADDRESS = re.compile(r"(?:https?:)?(?://)?(?:www\.)?schema\.org(?:/(?:docs/jsonldcontext\.json(?:ld)?)?)?#?", re.I)
# schema.org's own context gives these IRIs with http, by whichever address it is asked for.
_VOCABULARY = STANDARD["schema"]
_PREFIXES = {prefix: STANDARD[prefix] for prefix in "schema dct rdf rdfs xsd owl skos foaf dcterms dcat".split()}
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

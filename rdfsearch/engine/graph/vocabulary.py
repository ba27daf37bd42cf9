"""What common vocabularies mean by their terms. Datasets that use none of them are read by local name."""

import re
from functools import cache, lru_cache

from rdflib.namespace import FOAF, OWL, RDF, RDFS, SKOS

from rdfsearch.engine.graph.terms import local_name
from rdfsearch.engine.parsers.tables.conversion import COLUMN_PREFIX

WIKIDATA = "http://www.wikidata.org/prop/direct/"

TYPE = RDF.type.n3()
FIRST = RDF.first.n3()
REST = RDF.rest.n3()
VALUE = RDF.value.n3()
SUBCLASS_OF = RDFS.subClassOf.n3()
NAME_NODE_TEXT = (
    "<http://www.w3.org/2008/05/skos-xl#literalForm>",
    "<http://www.cidoc-crm.org/cidoc-crm/P190_has_symbolic_content>",
    VALUE,
)
BROADER = (SUBCLASS_OF, SKOS.broader.n3(), SKOS.broaderTransitive.n3(), f"<{WIKIDATA}P279>")
NARROWER = (SKOS.narrower.n3(), SKOS.narrowerTransitive.n3())
SCHEMA_NAMESPACES = (f"<{RDF}", f"<{RDFS}", f"<{OWL}")

# Best first. Those from FIRST_ALTERNATIVE on name a thing only if nothing else does.
_NAMES = (
    *("preflabel", "label", "name", "title", "commonname", "vernacularname", "fullname", "headline"),
    *("scientificname", "altlabel", "alternatename", "alternative", "synonym", "hasexactsynonym"),
    *("isidentifiedby", "hiddenlabel"),
)
FIRST_ALTERNATIVE = _NAMES.index("scientificname")
HIDDEN_NAME = _NAMES.index("hiddenlabel")
_HONORIFIC = FOAF.title.n3()  # "Dr", unlike every other vocabulary's title
_DESCRIPTIONS = ("description", "abstract", "definition", "summary", "comment", "scopenote", "note")
_PICTURES = ("depiction", "image", "img", "picture", "photo", "thumbnail", "thumbnailurl", "representation", "p18")
_PICTURE_FILES = ("contenturl", "url")
_HOUSEKEEPING = re.compile(
    r"created|modified|datemodified|contributor|changenote|editorialnote|historynote|deprecated|version|versioninfo"
    r"|picturecredit|picturelicence|sameas|seealso|isdefinedby|inscheme|wasderivedfrom|wikipage\w+|homepage|page|url|primarytopic"
    r"|isprimarytopicof"
)
_WIKIDATA_STATEMENT = re.compile(r"<http://www\.wikidata\.org/prop/(P\d+)>")

PLAINER_NAMES = {  # for CIDOC-CRM's predicates
    "Begin of the begin": "Earliest date",
    "End of the end": "Latest date",
    "Is referred to by": "Notes",
    "Is current or former member of": "Member of",
}
# These words are jargon only in their own vocabulary.
_EVERYDAY_NAMES = {
    SKOS.broader.n3(): "Broader topic",
    SKOS.narrower.n3(): "Narrower topic",
    SKOS.related.n3(): "Related topic",
    f"<{WIKIDATA}P31>": "Kind",
    f"<{WIKIDATA}P279>": "Kind of",
    f"<{WIKIDATA}P527>": "Parts",
    f"<{WIKIDATA}P571>": "Date of origin",
}
# CIDOC-CRM puts an event between a thing and what is said of it. By the properties' numbers, these are the events, with
# whoever carries each out, and the properties that lead on from one.
_CRM_EVENTS = {
    "P108i": ("Production", "Maker"),
    "P94i": ("Creation", "Creator"),
    "P92i": ("Origin", "Originator"),
    "P41i": ("Classification", "Classifier"),
    "P24i": ("Acquisition", "Acquirer"),
    "P31i": ("Alteration", "Altered by"),
    "P13i": ("Destruction", "Destroyed by"),
    "P95i": ("Founding", "Founder"),
    "P98i": ("Birth", "Delivered by"),
    "P100i": ("Death", "Killed by"),
}
_CRM_DETAILS = {
    "P14": "{agent}",
    "P42": "{event}",
    "P4": "{event} date",
    "P82": "{event} date",
    "P82a": "Earliest {event} date",
    "P82b": "Latest {event} date",
    "P7": "{event} place",
    "P32": "{event} technique",
    "P126": "{event} material",
}
_CRM_NUMBER = re.compile(r"P\d+[a-z]?(?=_)")

# Extracts from Wikidata seldom carry the labels of their properties. These are widely used ones.
WIKIDATA_PROPERTIES = {
    "P17": "Country", "P19": "Place of birth", "P20": "Place of death", "P21": "Sex or gender", "P22": "Father",
    "P25": "Mother", "P26": "Spouse", "P27": "Country of citizenship", "P30": "Continent", "P31": "Instance of",
    "P36": "Capital", "P37": "Official language", "P39": "Position held", "P40": "Child", "P50": "Author",
    "P54": "Member of sports team", "P57": "Director", "P61": "Discoverer or inventor", "P69": "Educated at",
    "P84": "Architect", "P86": "Composer", "P101": "Field of work", "P102": "Political party", "P105": "Taxon rank",
    "P106": "Occupation", "P108": "Employer", "P112": "Founded by", "P123": "Publisher", "P127": "Owned by",
    "P129": "Physically interacts with", "P131": "Located in", "P135": "Movement", "P136": "Genre",
    "P138": "Named after", "P141": "Conservation status", "P159": "Headquarters", "P161": "Cast member",
    "P166": "Award received", "P170": "Creator", "P171": "Parent taxon", "P175": "Performer", "P176": "Manufacturer",
    "P180": "Depicts", "P186": "Made from", "P195": "Collection", "P225": "Taxon name", "P231": "CAS number",
    "P264": "Record label", "P267": "ATC code", "P274": "Chemical formula", "P276": "Location", "P279": "Subclass of",
    "P361": "Part of", "P364": "Original language", "P366": "Has use", "P407": "Language", "P452": "Industry",
    "P462": "Colour", "P463": "Member of", "P495": "Country of origin", "P527": "Has part", "P569": "Date of birth",
    "P570": "Date of death", "P571": "Inception", "P575": "Time of discovery", "P577": "Publication date",
    "P580": "Start time", "P582": "End time", "P585": "Point in time", "P641": "Sport", "P703": "Found in taxon",
    "P856": "Official website", "P921": "Main subject", "P1082": "Population", "P1412": "Languages spoken",
    "P2043": "Length", "P2044": "Elevation", "P2046": "Area", "P2047": "Duration", "P2048": "Height", "P2049": "Width",
    "P2054": "Density", "P2067": "Mass", "P2101": "Melting point", "P2102": "Boiling point",
    "P2175": "Medical condition treated", "P2868": "Has role",
}  # fmt: skip


def name_rank(predicate: str) -> int | None:
    return None if predicate == _HONORIFIC else _rank(predicate, _NAMES)


def is_label(predicate: str) -> bool:
    return name_rank(predicate) == _NAMES.index("label")


def is_scientific_name(predicate: str) -> bool:
    return name_rank(predicate) == _NAMES.index("scientificname")


def description_rank(predicate: str) -> int | None:
    return _rank(predicate, _DESCRIPTIONS)


def is_description(predicate: str) -> bool:
    return description_rank(predicate) is not None


def is_column(predicate: str) -> bool:
    """Whether it stands for a column of a table."""
    return local_name(predicate).startswith(COLUMN_PREFIX)


def picture_rank(predicate: str) -> int | None:
    return _rank(predicate, _PICTURES)


def picture_file_rank(predicate: str) -> int | None:
    """For the address that a node about a picture holds, as a schema.org ImageObject does."""
    return _rank(predicate, _PICTURE_FILES)


def is_housekeeping(predicate: str) -> bool:
    """Whether a predicate is about the record, or points to a page, rather than describing the thing."""
    return _HOUSEKEEPING.fullmatch(_plain(predicate)) is not None


def is_value(predicate: str) -> bool:
    """Whether a predicate gives the number or text that a node stands for."""
    return _rank(predicate, ("value", "numericvalue", "numericalvalue", "quantityamount")) is not None


def is_unit(predicate: str) -> bool:
    return _rank(predicate, ("unit", "units", "unitcode", "unittext", "quantityunit", "currency")) is not None


def direct_form(predicate: str) -> str | None:
    """Wikidata says everything twice: through a statement node, and through this predicate."""
    match = _WIKIDATA_STATEMENT.fullmatch(predicate)
    return f"<{WIKIDATA}{match[1]}>" if match else None


def everyday_name(predicate: str) -> str | None:
    return _EVERYDAY_NAMES.get(predicate)


def name_through_event(first: str, last: str, last_name: str) -> str | None:
    """For a path that CIDOC-CRM leads through an event: "was produced by", then "carried out by", is the maker."""
    if _crm_number(first) not in _CRM_EVENTS:
        return None
    event, agent = _CRM_EVENTS[_crm_number(first)]
    pattern = _CRM_DETAILS.get(_crm_number(last), "{event} {detail}")
    return pattern.format(event=event, agent=agent, detail=last_name).capitalize()


def _crm_number(predicate: str) -> str:
    return match[0] if (match := _CRM_NUMBER.match(local_name(predicate))) else ""


def _rank(predicate: str, names: tuple[str, ...]) -> int | None:
    return _ranks(names).get(_plain(predicate))


@cache
def _ranks(names: tuple[str, ...]) -> dict[str, int]:
    return {form: rank for rank, name in reversed(list(enumerate(names))) for form in (name, f"has{name}")}


@lru_cache(2**14)  # a build asks a dozen questions about each predicate
def _plain(predicate: str) -> str:
    return re.sub(r"^p\d+i?_|[_-]", "", local_name(predicate).lower())

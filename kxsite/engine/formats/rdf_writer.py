"""Write statements as Turtle, JSON-LD or N-Triples, a batch at a time.

Terms come in their canonical N-Triples spelling. The RDF libraries' writers are not used: rdflib needs the whole graph
in memory, and both it and Oxigraph write "007"^^xsd:integer as a bare number, which parsers then read as 7.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from operator import itemgetter

from pyoxigraph import Literal, NamedNode
from rdflib.namespace import DC, DCTERMS, FOAF, OWL, RDF, RDFS, SDO, SKOS, XSD

Statement = tuple[str, str, str]

STATEMENTS_PER_CHUNK = 5_000
MAX_PREFIXES = 30
TYPE = RDF.type.n3()
_USUAL_PREFIXES = {
    **{str(namespace): namespace.__name__.lower() for namespace in (RDF, RDFS, XSD, OWL, SKOS, DCTERMS, DC, FOAF)},
    str(SDO): "schema",
    "http://schema.org/": "sdo",
    "http://www.wikidata.org/prop/direct/": "wdt",
}
_SPLIT_IRI = re.compile(r"<(.*[/#])([A-Za-z_][A-Za-z0-9_]*)>")


@dataclass(frozen=True)
class RdfFormat:
    name: str
    media_type: str
    # Given the statements, most compactly with a subject's together, and the predicates, which suggest prefixes.
    write: Callable[[Iterable[Statement], Iterable[str]], Iterator[str]]


def literal(text: str) -> str:
    return str(Literal(text))


def iri_or_literal(address: str) -> str:
    """A web address as a node, or as text where it is no valid one."""
    try:
        return str(NamedNode(address)) if address.lower().startswith(("http://", "https://")) else literal(address)
    except ValueError:
        return literal(address)


def _ntriples(statements: Iterable[Statement], predicates: Iterable[str]) -> Iterator[str]:
    for batch in _batches(statements):
        yield "".join(f"{subject} {predicate} {value} .\n" for subject, predicate, value in batch)


def _turtle(statements: Iterable[Statement], predicates: Iterable[str]) -> Iterator[str]:
    prefixes = _prefixes(predicates)
    yield "".join(f"@prefix {prefix}: <{namespace}> .\n" for namespace, prefix in prefixes.items())
    for batch in _batches(statements):
        short = {term: _shortened(term, prefixes) for term in {term for statement in batch for term in statement}}
        turtle_statements = []
        for subject, said in _by_subject(batch):
            predicate_objects = (
                f"{'a' if predicate == TYPE else short[predicate]} {', '.join(map(short.__getitem__, values))}"
                for predicate, values in said.items()
            )
            turtle_statements.append(f"\n{short[subject]}\n    " + " ;\n    ".join(predicate_objects) + " .\n")
        yield "".join(turtle_statements)


def _prefixes(predicates: Iterable[str]) -> dict[str, str]:
    used = Counter(split[1] for split in map(_SPLIT_IRI.fullmatch, predicates) if split)
    namespaces = dict.fromkeys([*dict(used.most_common(MAX_PREFIXES)), str(XSD)])
    others = [namespace for namespace in namespaces if namespace not in _USUAL_PREFIXES]
    return {namespace: _USUAL_PREFIXES.get(namespace) or f"ns{others.index(namespace) + 1}" for namespace in namespaces}


def _shortened(term: str, prefixes: dict[str, str]) -> str:
    start = term.rindex('"') + len('"^^') if term[0] == '"' else 0
    split = _SPLIT_IRI.fullmatch(term, start)
    return f"{term[:start]}{prefixes[split[1]]}:{split[2]}" if split and split[1] in prefixes else term


def _json_ld(statements: Iterable[Statement], predicates: Iterable[str]) -> Iterator[str]:
    """With no context, in which a prefix would change the meaning of an IRI whose scheme has the same name."""
    yield '{"@graph": ['
    for number, batch in enumerate(_batches(statements)):
        nodes = (json.dumps(_json_node(subject, said), ensure_ascii=False) for subject, said in _by_subject(batch))
        yield ("," if number else "") + "\n" + ",\n".join(nodes)
    yield "\n]}\n"


def _json_node(subject: str, said: dict[str, list[str]]) -> dict[str, object]:
    node: dict[str, object] = {"@id": _identifier(subject)}
    for predicate, values in said.items():
        if predicate == TYPE and all(value[0] == "<" for value in values):
            node["@type"] = [_identifier(value) for value in values]
        else:
            node[_identifier(predicate)] = [_json_value(value) for value in values]
    return node


def _json_value(term: str) -> str | dict[str, str]:
    if term[0] != '"':
        return {"@id": _identifier(term)}
    end = term.rindex('"') + 1
    text: str = json.loads(term[:end], strict=False)  # canonical N-Triples uses only the escapes that JSON has
    if term.startswith("^^", end):
        return {"@value": text, "@type": _identifier(term[end + 2 :])}
    language, _, direction = term[end + 1 :].partition("--")
    tagged = {"@value": text, "@language": language} | ({"@direction": direction} if direction else {})
    return tagged if language else text


def _identifier(node: str) -> str:
    return node[1:-1] if node[0] == "<" else node


def _by_subject(batch: list[Statement]) -> Iterator[tuple[str, dict[str, list[str]]]]:
    for subject, statements in groupby(batch, itemgetter(0)):
        said: dict[str, list[str]] = {}
        for _, predicate, value in statements:
            said.setdefault(predicate, []).append(value)
        yield subject, {TYPE: said.pop(TYPE)} | said if TYPE in said else said


def _batches(statements: Iterable[Statement]) -> Iterator[list[Statement]]:
    statements = iter(statements)
    while batch := list(islice(statements, STATEMENTS_PER_CHUNK)):
        yield batch


FORMATS = {  # by extension
    "ttl": RdfFormat("turtle", "text/turtle; charset=utf-8", _turtle),
    "jsonld": RdfFormat("json-ld", "application/ld+json", _json_ld),
    "nt": RdfFormat("n-triples", "application/n-triples", _ntriples),
}

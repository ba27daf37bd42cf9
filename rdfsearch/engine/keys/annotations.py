"""What a key says of its characters, its states and itself, as the statements that a curator could also make."""

from collections.abc import Callable, Iterator, Mapping

from pyoxigraph import Literal
from rdflib.namespace import DCTERMS

from kxsite.engine.formats.rdf_writer import iri_or_literal, literal
from rdfsearch.engine.graph import curation as terms
from rdfsearch.engine.graph.curation import Curation, facet_node, feature_node, path_key
from rdfsearch.engine.graph.pictures import credited
from rdfsearch.engine.graph.tensor import Statement
from rdfsearch.engine.keys.model import About, Character, Kind, Picture, State, Text, main, translations

KEY = f"<{terms.NAMESPACE}key>"
_ABOUT = {
    "title": DCTERMS.title.n3(),
    "description": DCTERMS.abstract.n3(),
    "authors": DCTERMS.creator.n3(),
    "licence": DCTERMS.license.n3(),
    "citation": DCTERMS.bibliographicCitation.n3(),
}

Spelling = Callable[[State], list[str]]  # the terms that a state may be in the data


def about_statements(about: About) -> list[Statement]:
    return [(KEY, predicate, literal(text)) for name, predicate in _ABOUT.items() if (text := getattr(about, name))]


def about_in(curation: Curation) -> About:
    return About(**{name: curation.text([KEY], predicate) for name, predicate in _ABOUT.items()})


def character_statements(
    character: Character, predicates: Mapping[Character, str], spelling: Spelling
) -> Iterator[Statement]:
    key = path_key(predicates[character])
    node = facet_node(key)
    ease = 0 if character.kind == Kind.TEXT else character.ease
    settings = {terms.HEADING: character.group, terms.EASE: ease}
    settings |= {terms.ORDER: character.order, terms.UNIT: character.unit if character.kind == Kind.UNTYPED else ""}
    yield from ((node, name, literal(str(value))) for name, value in settings.items() if value not in ("", None))
    if character.kind == Kind.CATEGORICAL:
        yield node, terms.CATEGORICAL, terms.TRUE
    yield from in_languages(node, terms.TRANSLATION, translations(character.name))
    yield from stated(node, terms.WORDING, character.wording)
    yield from stated(node, terms.HINT, character.hint)
    yield from depicted(node, character.pictures)
    for controlling, states in character.only_if.items():
        for value in (term for state in states for term in spelling(state)) if controlling in predicates else ():
            yield node, terms.ONLY_IF, feature_node(path_key(predicates[controlling]), value)
    for position, state in enumerate(character.states, 1):
        for value in spelling(state):
            feature = feature_node(key, value)
            yield from ((feature, terms.FACET, node), (feature, terms.VALUE, value))
            if character.kind == Kind.CATEGORICAL or state.definition or state.pictures:
                yield feature, terms.ORDER, literal(str(position))
            yield from in_languages(feature, terms.TRANSLATION, translations(state.name))
            yield from stated(feature, terms.DEFINITION, state.definition)
            yield from depicted(feature, state.pictures)


def depicted(node: str, pictures: list[Picture], predicate: str = terms.PICTURE) -> Iterator[Statement]:
    for picture in filter(lambda picture: picture.reference, pictures):
        reference = iri_or_literal(picture.reference.strip())
        yield node, predicate, reference
        yield from credited(reference, picture.credit, picture.licence)


def stated(node: str, predicate: str, text: Text) -> Iterator[Statement]:
    if main(text):
        yield node, predicate, literal(main(text))
    yield from in_languages(node, predicate, translations(text))


def in_languages(node: str, predicate: str, text: Text) -> Iterator[Statement]:
    for language, words in text.items():
        try:
            yield node, predicate, str(Literal(words, language=language))
        except ValueError:  # no language has that code
            continue

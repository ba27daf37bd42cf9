"""A key as SDD 1.1, laid out as Xper and Lucid expect it."""

import re
from collections.abc import Iterator
from datetime import datetime
from urllib.parse import quote

from lxml import etree
from lxml.builder import ElementMaker
from lxml.etree import _Element as Element

from rdfsearch.engine.keys.model import Attribute, Character, Key, Kind, Picture, Taxon, Text, main, plain, translations
from rdfsearch.engine.keys.sdd import KINDS, LANGUAGE
from rdfsearch.engine.parsers.shares import with_share

NAMESPACE = "http://rs.tdwg.org/UBIF/2006/"
MEDIA_TYPE = "application/xml"
MAX_LABEL_LENGTH, MAX_DETAIL_LENGTH = 255, 64_000  # the schema's
_TAGS = {kind: tag for tag, kind in KINDS.items()}
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")

E = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})


def sdd_chunks(key: Key, version: str, now: datetime) -> Iterator[str]:
    made = E.TechnicalMetadata(E.Generator(name="KX", version=version), created=now.isoformat(timespec="seconds"))
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield etree.tostring(E.Datasets(made, _Writer(key).dataset()), encoding="unicode", pretty_print=True)


class _Writer:
    def __init__(self, key: Key) -> None:
        self.key = key
        states = [state for character in key.characters for state in character.states]
        self.ids: dict[object, str] = {character: f"c{at}" for at, character in enumerate(key.characters, 1)}
        self.ids |= {state: f"s{at}" for at, state in enumerate(states, 1)}
        # These are numbered as they are met.
        self.media: dict[tuple[str, str, str], str] = {}
        self.agents: dict[str, str] = {}
        self.shares: dict[float, str] = {}
        self.groups: dict[str, str] = {}

    def dataset(self) -> Element:
        key, about = self.key, self.key.about
        head = [
            self._representation(plain(about.title), plain(about.description)),
            *self._rights(about.authors, about.licence, about.citation),
        ]
        characters = [*_set("Characters", list(map(self._character, key.characters))), *self._trees()]
        descriptions = _set("CodedDescriptions", [self._taxon(at, taxon) for at, taxon in enumerate(key.taxa, 1)])
        media = [self._media(id_, *picture) for picture, id_ in self.media.items()]
        agents = [E.Agent(self._representation(plain(name)), id=id_) for name, id_ in self.agents.items()]
        concepts = _set("DescriptiveConcepts", self._concepts())
        ends = [*_set("Agents", agents), *_set("MediaObjects", media)]
        return E.Dataset(*head, *concepts, *characters, *descriptions, *ends, {LANGUAGE: "en"})

    def _character(self, character: Character) -> Element:
        element = E(_TAGS[character.kind], id=self.ids[character])
        element.append(self._representation(character.name, character.hint, character.pictures, character.wording))
        states = [
            E.StateDefinition(self._representation(state.name, state.definition, state.pictures), id=self.ids[state])
            for state in character.states
        ]
        element.extend(_set("States", states))
        if character.unit:
            element.append(E.MeasurementUnit(*_texts("Label", plain(character.unit), role="Abbrev")))
        return element

    def _trees(self) -> list[Element]:
        """One for the order and the dependencies, and one for the groups: Xper reads them so."""
        characters, trees = self.key.characters, []
        leaves = [E.CharNode(*self._rules(each), E.Character(ref=self.ids[each])) for each in characters]
        grouped = [
            E.CharNode(E.Parent(ref=f"n{_id(self.groups, each.group, 'g')}"), E.Character(ref=self.ids[each]))
            for each in characters
            if each.group
        ]
        branches = [E.Node(E.DescriptiveConcept(ref=id_), id=f"n{id_}") for id_ in self.groups.values()]
        for number, (name, nodes) in enumerate((("Order and dependencies", leaves), ("Groups", branches + grouped)), 1):
            if nodes:
                trees.append(E.CharacterTree(self._representation(plain(name)), E.Nodes(*nodes), id=f"ct{number}"))
        return _set("CharacterTrees", trees)

    def _rules(self, character: Character) -> list[Element]:
        barring = [s for other, states in character.only_if.items() for s in other.states if s not in states]
        return _set("DependencyRules", _set("InapplicableIf", [E.State(ref=self.ids[state]) for state in barring]))

    def _taxon(self, number: int, taxon: Taxon) -> Element:
        representation = self._representation(taxon.name, taxon.description, taxon.pictures)
        for at, name in enumerate(taxon.other_names, len(representation.findall(f"{{{NAMESPACE}}}Label"))):
            representation[at:at] = _texts("Label", plain(name), role="Token")
        data = [self._data(character, attribute) for character, attribute in taxon.attributes.items()]
        return E.CodedDescription(representation, *_set("SummaryData", data), id=f"D{number}")

    def _data(self, character: Character, attribute: Attribute) -> Element:
        reference = self.ids[character]
        if character.kind == Kind.TEXT:
            return E.TextChar(*_texts("Content", plain(attribute.text)), ref=reference)
        rating = E.Rating(context="ObservationConvenience", rating=f"Rating{character.ease}of5")
        parts = [] if character.ease is None else [E.Ratings(rating)]
        if character.kind == Kind.NUMERIC:
            ends = ("Min", min(attribute.numbers)), ("Max", max(attribute.numbers))
            return E.Quantitative(*parts, *(E.Measure(type=end, value=repr(at)) for end, at in ends), ref=reference)
        for state, share in attribute.states.items():
            modifiers = [E.Modifier(ref=_id(self.shares, round(share, 7), "f"))] if share < 1 else []
            parts.append(E.State(*modifiers, ref=self.ids[state]))
        return E.Categorical(*parts, ref=reference)

    def _concepts(self) -> list[Element]:
        concepts = [
            E.DescriptiveConcept(self._representation(plain(name)), id=id_) for name, id_ in self.groups.items()
        ]
        modifiers = [
            E.Modifier(
                self._representation(plain(with_share("", share).strip(" ()"))),
                E.ModifierClass("Frequency"),
                E.ProportionRange(lowerestimate=f"{share:.7f}", upperestimate=f"{share:.7f}"),
                id=id_,
            )
            for share, id_ in self.shares.items()
        ]
        frequency = self._representation(plain("Frequency"))
        return concepts + [
            E.DescriptiveConcept(frequency, each, id="frequency") for each in _set("Modifiers", modifiers)
        ]

    def _media(self, id_: str, reference: str, credit: str, licence: str) -> Element:
        source = E.Source(href=quote(reference, safe="/:?&=%+,;@~") if "://" in reference else quote(reference))
        parts = [self._representation(plain(reference.rpartition("/")[2])), *self._rights(credit, licence)]
        return E.MediaObject(*parts, E.Type("Image"), source, id=id_)

    def _rights(self, authors: str, licence: str, citation: str = "") -> list[Element]:
        names = dict.fromkeys(filter(None, authors.split("; ")))
        creators = [E.Agent(ref=_id(self.agents, name, "a"), role="aut") for name in names]
        said = (("License", licence), ("Acknowledgement", citation))
        statements = [E.IPRStatement(*_whole(text), role=role) for role, text in said if text.strip()]
        return [*_set("RevisionData", _set("Creators", creators)), *_set("IPRStatements", statements)]

    def _representation(
        self, name: Text, detail: Text | None = None, pictures: list[Picture] | None = None, caption: Text | None = None
    ) -> Element:
        media = dict.fromkeys(
            _id(self.media, (each.reference, each.credit, each.licence), "m") for each in pictures or []
        )
        return E.Representation(
            *(_texts("Label", name) or [E.Label("Unnamed")]),
            *_texts("Detail", detail or {}),
            *_texts("Detail", caption or {}, role="Caption"),
            *(E.MediaObject(ref=id_) for id_ in media),
        )


def _whole(text: str) -> list[Element]:
    """A label, and a detail too if it is too long for one."""
    return _texts("Label", plain(text)) + _texts("Detail", plain(text) if len(text) > MAX_LABEL_LENGTH else {})


def _texts(tag: str, text: Text, **attributes: str) -> list[Element]:
    longest = MAX_LABEL_LENGTH if tag == "Label" else MAX_DETAIL_LENGTH
    return [
        E(tag, clean, attributes | ({LANGUAGE: language} if language else {}))
        for language, words in ({"": main(text)} | translations(text)).items()
        if (clean := _NOT_XML.sub(" ", words).strip()[:longest])
    ]


def _set(tag: str, members: list[Element]) -> list[Element]:
    """The schema allows no empty collection."""
    return [E(tag, *members)] if members else []


def _id(ids: dict, thing: object, prefix: str) -> str:
    return ids.setdefault(thing, f"{prefix}{len(ids) + 1}")

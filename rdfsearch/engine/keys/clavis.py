"""Clavis, a JSON format for keys. A taxon inherits the statements of those above it."""

import base64
import binascii
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, FiniteFloat, ValidationError
from pydantic.alias_generators import to_camel

from rdfsearch.engine.keys.model import About, Attribute, Character, Key, Kind, Picture, State, Taxon, Text, main, plain
from rdfsearch.engine.parsers.notes import Notes, Unreadable

NEEDS_EQUIPMENT = 2  # the ease of a character that warns its users of something
_LEFT_OUT = {
    "geography": "the geographic ranges",
    "externalReference": "the references to other databases",
    "followUp": "the links to further keys",
}

T = TypeVar("T")
Many = Annotated[list[T], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]
Localised = Annotated[Text, BeforeValidator(lambda given: plain(given) if isinstance(given, str) else given or {})]


class _Element(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    id: str = ""
    title: Localised = {}
    description: Localised = {}
    media: Many[str] = []


class _Person(_Element):
    name: Localised = {}


class _Requirement(_Element):
    warning: Localised = {}


class _Media(_Element):
    media_element: dict[str, Any] = {}


class _File(BaseModel):
    url: str | dict[str, Any] = ""
    file: str = ""
    width: float = 0
    creator: Many[str] = []
    license: str | dict[str, Any] = ""


class _Taxon(_Element):
    scientific_name: str = ""
    vernacular_name: Localised = {}
    placeholder_name: Localised = {}
    rank: Localised = {}
    label: Localised = {}
    is_end_point: bool = False
    children: list["_Taxon"] = []


class _Character(_Element):
    states: Many[_Element] = []
    unit: Localised = {}
    logical_premise: str = ""
    user_requirement: str = ""


class _Statement(_Element):
    taxon: str
    character: str
    value: str | list[FiniteFloat]
    frequency: float = Field(default=1, ge=0, le=1)


class _Document(_Element):
    creator: Many[str] = []
    license: str | dict[str, Any] = ""
    source: Localised = {}
    taxa: list[_Taxon]
    characters: list[_Character]
    statements: list[_Statement]
    persons: list[_Person] = []
    user_requirements: list[_Requirement] = []
    media_elements: list[_Media] = []


def read_clavis(text: str, notes: Notes) -> Key:
    try:
        key = _Reader(_Document.model_validate_json(text), notes).key()
    except ValidationError as error:
        fault = error.errors()[0]
        raise Unreadable(f"it is not a valid Clavis key: {'/'.join(map(str, fault['loc']))} {fault['msg']}") from error
    for field, what in _LEFT_OUT.items():
        if (at := text.find(f'"{field}"')) >= 0:
            notes.skipped(what, text.count("\n", 0, at) + 1)
    return key


class _Reader:
    def __init__(self, document: _Document, notes: Notes) -> None:
        self.document, self.notes = document, notes
        self.people = {person.id: main(person.name) for person in document.persons}
        self.media = {media.id: media.media_element for media in document.media_elements}
        self.characters: dict[str, Character] = {}
        self.states: dict[str, tuple[Character, State]] = {}
        self.ranks: dict[str, Character] = {}
        self.stated: dict[str, dict[Character, Attribute]] = defaultdict(dict)
        self.files: dict[str, bytes] = {}

    def key(self) -> Key:
        document = self.document
        for given in document.characters:
            self._add_character(given)
        for given in document.characters:
            self._add_premise(self.characters[given.id], given.logical_premise)
        for statement in document.statements:
            self._add_statement(statement)
        taxa = [taxon for top in document.taxa for taxon in self._end_points(top, [])]
        about = About(main(document.title), main(document.description), *self._rights(document), main(document.source))
        return Key(about, [*self.characters.values(), *self.ranks.values()], taxa, self.files)

    def _add_character(self, given: _Character) -> None:
        """One that is listed twice has the states of both."""
        character = self.characters.setdefault(given.id, Character(given.title or plain(given.id)))
        character.kind = Kind.CATEGORICAL if given.states else Kind.NUMERIC
        character.unit, character.hint, character.pictures = main(given.unit), given.description, self._pictures(given)
        for needed in (each for each in self.document.user_requirements if each.id == given.user_requirement):
            character.ease, character.hint = NEEDS_EQUIPMENT, character.hint or needed.warning or needed.title
        for number, state in enumerate(given.states, 1):
            if state.id not in self.states:
                name = state.title or plain(f"As in picture {number}")
                character.states.append(State(name, state.description, self._pictures(state)))
                self.states[state.id] = character, character.states[-1]

    def _add_premise(self, character: Character, premise: str) -> None:
        """Conditions joined by "and", each on the states of one character."""
        for clause in premise.split("&&") if premise else []:
            names = [name.strip(" ()") for name in clause.split("||")]
            found = [self.states.get(name.lstrip("!")) for name in names]
            owners = {each and each[0] for each in found}
            if "!(" in premise or clause.count("(") != clause.count(")") and "||" in premise or len(owners) > 1:
                owners = {None}
            if (controlling := owners.pop()) is None:
                self.notes.skipped(f"the condition “{clause.strip()}” on “{main(character.name)}”")
                continue
            allowed: set[State] = set()
            for name, (_, state) in zip(names, filter(None, found), strict=True):
                allowed |= set(controlling.states) - {state} if name.startswith("!") else {state}
            character.require(controlling, allowed)

    def _add_statement(self, statement: _Statement) -> None:
        character = self.characters.get(statement.character)
        owner, state = self.states.get(str(statement.value), (None, None))
        if character is None or (isinstance(statement.value, str) and owner is not character):
            self.notes.skipped(f"“{statement.id}”, whose character or state is not defined")
            return
        attribute = self.stated[statement.taxon].setdefault(character, Attribute())
        attribute.notes.append(main(statement.description))
        if statement.frequency and state:
            attribute.states[state] = statement.frequency
        elif statement.frequency and isinstance(statement.value, list):
            attribute.numbers += statement.value

    def _end_points(self, given: _Taxon, above: list[_Taxon]) -> Iterator[Taxon]:
        lineage = [*above, given]
        below = [taxon for child in given.children for taxon in self._end_points(child, lineage)]
        if below and not given.is_end_point:
            yield from below
            return
        # A morph, such as "male", has only a label of its own.
        named = next((t for t in reversed(lineage) if t.scientific_name or t.vernacular_name), given)
        name = named.vernacular_name or plain(named.scientific_name) or given.placeholder_name
        if given.label:
            name = {code: f"{words} ({main(given.label)})" for code, words in name.items()} or given.label
        taxon = Taxon(name or plain(given.id), scientific_name=named.scientific_name)
        taxon.description, taxon.pictures = given.description or named.description, self._pictures(given)
        for each in lineage:
            if (rank := main(each.rank).capitalize()) and each is not named and each.scientific_name:
                character = self.ranks.setdefault(rank, Character(plain(rank), Kind.UNTYPED, group="Classification"))
                taxon.attributes[character] = Attribute(text=each.scientific_name)
            taxon.attributes |= self.stated[each.id]
        taxon.attributes |= _united(below)
        yield taxon

    def _pictures(self, element: _Element) -> list[Picture]:
        pictures = []
        for name in element.media:
            file = max(_files(self.media.get(name, {})), key=lambda size: size.width, default=None)
            if file is None:
                self.notes.skipped(f"the picture “{name}”, for which the key gives no file")
            elif embedded := re.fullmatch(r"data:[^;,]*;base64,(.*)", file.file, re.DOTALL):
                try:
                    self.files[name] = base64.b64decode(embedded[1])
                except binascii.Error:
                    self.notes.skipped(f"the picture “{name}”, whose data is damaged")
                pictures.append(Picture(name, *self._rights(file)))
            elif file.url and isinstance(file.url, str):
                pictures.append(Picture(file.url, *self._rights(file)))
            else:
                self.notes.skipped(f"the picture “{name}”, which is a drawing in SVG or lies with another service")
        return pictures

    def _rights(self, element: _Document | _File) -> tuple[str, str]:
        authors = "; ".join(self.people[person] for person in element.creator if person in self.people)
        return authors, element.license if isinstance(element.license, str) else ""


def _files(media: dict[str, Any]) -> list[_File]:
    """A picture's sizes. Of one that differs by language, those of the first."""
    element = media if "file" in media else next(iter(media.values()), None)
    sizes = element.get("file", []) if isinstance(element, dict) else []
    return list(map(_File.model_validate, sizes if isinstance(sizes, list) else [sizes]))


def _united(taxa: list[Taxon]) -> dict[Character, Attribute]:
    """What any of them shows."""
    united: dict[Character, Attribute] = defaultdict(Attribute)
    for character, attribute in (pair for taxon in taxa for pair in taxon.attributes.items()):
        if character.kind != Kind.UNTYPED:
            united[character].states |= attribute.states
            united[character].numbers += attribute.numbers
    return united

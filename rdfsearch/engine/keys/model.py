"""An identification key, whatever its format. The words are the taxonomists': a character is a facet."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

# By language. The empty code, or failing that English or the first, is what the key is shown in.
Text = dict[str, str]


def main(text: Text) -> str:
    return text.get("") or text.get("en") or next(iter(text.values()), "")


def translations(text: Text) -> Text:
    return {language: words for language, words in text.items() if language and words != main(text)}


def plain(words: str) -> Text:
    return {"": words} if words else {}


class Kind(Enum):
    CATEGORICAL = auto()
    NUMERIC = auto()
    TEXT = auto()  # shown, but never asked
    UNTYPED = auto()  # read as a spreadsheet's column would be


@dataclass
class Picture:
    reference: str  # a web address or a file's name
    credit: str = ""
    licence: str = ""


@dataclass(eq=False)
class State:
    name: Text
    definition: Text = field(default_factory=dict)
    pictures: list[Picture] = field(default_factory=list)


@dataclass(eq=False)
class Character:
    name: Text
    kind: Kind = Kind.CATEGORICAL
    states: list[State] = field(default_factory=list)
    unit: str = ""
    wording: Text = field(default_factory=dict)
    hint: Text = field(default_factory=dict)
    pictures: list[Picture] = field(default_factory=list)
    ease: int | None = None  # from 0, never ask, to 5, very easy
    group: str = ""
    order: int | None = None
    only_if: dict["Character", list[State]] = field(default_factory=dict)  # each of these has one of these states

    def require(self, controlling: "Character", states: Iterable[State]) -> None:
        wanted = set(states)
        self.only_if[controlling] = [s for s in self.only_if.get(controlling, controlling.states) if s in wanted]

    def rule_out(self, controlling: "Character", states: Iterable[State]) -> None:
        self.require(controlling, set(controlling.states) - set(states))


@dataclass
class Attribute:
    """What a key says of one taxon's character."""

    states: dict[State, float] = field(default_factory=dict)  # with the share of cases in which each is seen
    numbers: list[float] = field(default_factory=list)  # the lowest and the highest make its range
    text: str = ""
    notes: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Taxon:
    name: Text
    line: int = 1
    scientific_name: str = ""
    other_names: list[str] = field(default_factory=list)
    description: Text = field(default_factory=dict)
    pictures: list[Picture] = field(default_factory=list)
    attributes: dict[Character, Attribute] = field(default_factory=dict)


@dataclass
class About:
    title: str = ""
    description: str = ""
    authors: str = ""
    licence: str = ""
    citation: str = ""


@dataclass
class Key:
    about: About = field(default_factory=About)
    characters: list[Character] = field(default_factory=list)
    taxa: list[Taxon] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # the pictures that the key's own file holds, by name

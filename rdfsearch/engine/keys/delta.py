"""DELTA: a character list, item descriptions and specifications, in any number of files of directives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from striprtf.striprtf import rtf_to_text

from rdfsearch.engine.keys.model import About, Attribute, Character, Key, Kind, Picture, State, Taxon, main, plain
from rdfsearch.engine.parsers.notes import Notes, Unreadable
from rdfsearch.engine.parsers.shares import share_in

MAX_QUALIFIER_LENGTH = 70

_READ = (
    *("CHARACTER LIST", "ITEM DESCRIPTIONS", "CHARACTER TYPES", "IMPLICIT VALUES", "CHARACTER RELIABILITIES"),
    *("DEPENDENT CHARACTERS", "INAPPLICABLE CHARACTERS", "APPLICABLE CHARACTERS", "CHARACTER NOTES"),
    *("CHARACTER HEADINGS", "ITEM SUBHEADINGS", "CHARACTER IMAGES", "TAXON IMAGES", "HEADING"),
)
# Each word of a directive may be cut to three letters.
_NAMES = {name: re.compile(r"\s+".join(f"{word[:3]}[A-Z]*" for word in name.split()) + r"\b") for name in _READ}
_DIRECTIVE = re.compile(r"(?:^|(?<=\s))\*(?=[A-Z]{3})")
_WITHOUT_CONTENT = re.compile(r"SHO|COM|NUM|MAX|DAT|MAN|INP|LIS|END")  # which say nothing that a key would lose
_COMMENT = r"<(?:[^<>]++|<(?:[^<>]++|<[^<>]*+>)*+>)*+>"
_COMMENTS = re.compile(_COMMENT)
_ENTRY = re.compile(r"(?:^|(?<=\s))#")
_PART = re.compile(rf"\s*+((?:{_COMMENT}|[^/]|/(?=\S))*+)(?:/|\Z)")  # up to a slash that a space follows
_WORD = re.compile(rf"(?:{_COMMENT}|\S)++")
_ATTRIBUTE = re.compile(rf"(\d{{1,6}})((?:{_COMMENT})*+)(?:,(.*))?", re.DOTALL)
_ALTERNATIVE = re.compile(rf"(?:{_COMMENT}|[^/])++")
_NUMBER = re.compile(r"(?:(?<![\d.)])(?<![\d.]\()-)?(?:\d+\.?\d*|\.\d+)")  # a hyphen after a number is no minus
_KINDS = {"RN": Kind.NUMERIC, "IN": Kind.NUMERIC, "TE": Kind.TEXT}


@dataclass
class _Passage:
    """A stretch of a file, which knows where it is."""

    text: str
    line: int
    notes: Notes

    def split(self, at: re.Pattern[str]) -> Iterator["_Passage"]:
        first, *parts = at.split(self.text)
        line = self.line + first.count("\n")
        for part in parts:
            yield _Passage(part, line, self.notes)
            line += part.count("\n")

    def skip(self, what: str) -> None:
        self.notes.skipped(what, self.line)


def read_delta(files: list[tuple[str, Notes]]) -> Key:
    directives: dict[str, list[_Passage]] = {name: [] for name in _READ}
    for text, notes in files:
        for directive in _Passage(text, 1, notes).split(_DIRECTIVE):
            matches = ((name, pattern.match(directive.text)) for name, pattern in _NAMES.items())
            name, found = next((match for match in matches if match[1]), ("", None))
            if found:
                directives[name].append(replace(directive, text=directive.text[found.end() :]))
            elif not _WITHOUT_CONTENT.match(directive.text):
                directive.skip(f"the directive *{re.split(r'[^A-Z ]', directive.text)[0].strip()}")
    for name, file in (("CHARACTER LIST", "chars"), ("ITEM DESCRIPTIONS", "items")):
        if not directives[name]:
            raise Unreadable(f"this DELTA key has no *{name}. Upload chars, items and specs together; “{file}” has it")
        for repeated in directives[name][1:] if file == "chars" else []:
            repeated.skip("a second character list")
    return _Reader(directives).key()


class _Reader:
    def __init__(self, directives: dict[str, list[_Passage]]) -> None:
        self.directives = directives
        self.characters: dict[int, Character] = {}
        self.ordered: set[Character] = set()

    def key(self) -> Key:
        for entry in self.directives["CHARACTER LIST"][0].split(_ENTRY):
            self._add_character(entry)
        for character, kind in self._settings("CHARACTER TYPES"):
            character.kind = _KINDS.get(kind, Kind.CATEGORICAL if character.states else character.kind)
            self.ordered |= {character} if kind.endswith("OM") else set()
        for character, reliability in self._settings("CHARACTER RELIABILITIES"):  # from 0 to 10, and 5 by default
            if re.fullmatch(r"\d+\.?\d*", reliability):
                character.ease = min(5, int(float(reliability) / 2 + 0.99))
        self._add_dependencies()
        self._add_guidance()
        taxa = self._taxa()
        titles = [_words(heading.text) for heading in self.directives["HEADING"]]
        return Key(About(next(iter(titles), "")), list(self.characters.values()), taxa)

    def _add_character(self, entry: _Passage) -> None:
        head, *parts = [part for part in _PART.findall(entry.text) if part.strip()] or [""]
        number, dot, feature = head.partition(".")
        if not (dot and number.strip().isdecimal()):
            entry.skip("a character without a number")
            return
        states = [found[1] for part in parts if (found := re.fullmatch(r"\d+\.\s(.*)", part, re.DOTALL))]
        character = self.characters[int(number)] = _character(feature)
        character.states = list(map(_state, states))
        if len({main(state.name) for state in character.states}) < len(states):  # only their comments differ
            character.states = [State(plain(_inlined(state))) for state in states]
        if not states:
            character.kind, character.unit = (Kind.NUMERIC, _bare(parts[0])) if parts else (Kind.TEXT, "")

    def _settings(self, name: str) -> Iterator[tuple[Character, str]]:
        """For a directive such as `1,TE 42-44,OM`."""
        for directive in self.directives[name]:
            for numbers, setting in re.findall(r"(?<!\S)([\d-]+),(\S+)", directive.text):
                yield from ((character, setting) for character in self._numbered(numbers))

    def _numbered(self, numbers: str) -> list[Character]:
        spans = [(int(low), int(high or low)) for low, high in re.findall(r"(\d{1,6})(?:-(\d{1,6}))?", numbers)]
        wanted = (n for low, high in spans for n in range(low, min(high, max(self.characters, default=0)) + 1))
        return [self.characters[number] for number in wanted if number in self.characters]

    def _add_dependencies(self) -> None:
        for name in ("DEPENDENT CHARACTERS", "INAPPLICABLE CHARACTERS", "APPLICABLE CHARACTERS"):
            for controlling, rule in self._settings(name):
                numbers, _, dependent = rule.partition(":")
                states = _states_in(controlling, numbers, is_ordered=True)
                for character in self._numbered(dependent):
                    (character.require if name.startswith("APP") else character.rule_out)(controlling, states)

    def _add_guidance(self) -> None:
        for characters, text in self._entries("CHARACTER NOTES"):
            for character in characters:
                character.hint = plain(_words(text))
        for characters, text in self._entries("CHARACTER IMAGES"):
            for character in characters:
                character.pictures = _pictures(text)
        headings = self._entries("CHARACTER HEADINGS") or self._entries("ITEM SUBHEADINGS")
        starts, group = {characters[0]: _words(text).rstrip(".:") for characters, text in headings if characters}, ""
        for character in self.characters.values():
            character.group = group = starts.get(character) or group

    def _entries(self, name: str) -> list[tuple[list[Character], str]]:
        """For a directive such as `#2:5-7. Some text`."""
        entries = (entry for directive in self.directives[name] for entry in directive.split(_ENTRY))
        parts = (entry.text.partition(".") for entry in entries)
        return [(self._numbered(numbers), text) for numbers, _, text in parts]

    def _taxa(self) -> list[Taxon]:
        pictures = dict(_named(entry) for images in self.directives["TAXON IMAGES"] for entry in images.split(_ENTRY))
        pictures = {_bare(name): text for name, text in pictures.items()}
        implicit = {character: setting.partition(":") for character, setting in self._settings("IMPLICIT VALUES")}
        taxa: list[Taxon] = []
        inherited: dict[Character, Attribute] = {}
        for entry in (entry for items in self.directives["ITEM DESCRIPTIONS"] for entry in items.split(_ENTRY)):
            name, coded = _named(entry)
            own = dict(self._attributes(replace(entry, text=coded), implicit))
            is_variant = name.startswith("+")  # which says only how it differs from the item before
            inherited = inherited if is_variant else own
            name = name.removeprefix("+")
            taxon = Taxon(plain(_bare(name)), entry.line, other_names=[_inlined(name)], attributes=inherited | own)
            taxon.pictures = _pictures(pictures.get(_bare(name), ""))
            for character, (usual, _, _) in implicit.items():
                if character not in taxon.attributes and _applies(character, taxon):
                    taxon.attributes[character] = Attribute(dict.fromkeys(_states_in(character, usual), 1.0))
            taxa.append(taxon)
        return taxa

    def _attributes(
        self, coded: _Passage, implicit: dict[Character, tuple[str, str, str]]
    ) -> Iterator[tuple[Character, Attribute]]:
        for word in _WORD.findall(coded.text):
            found = _ATTRIBUTE.fullmatch(word)
            if not found or not (character := self.characters.get(int(found[1]))):
                coded.skip(f"“{word[:40]}” in this item, which is not an attribute of a listed character")
            elif character.kind == Kind.TEXT and found[3] is None:
                yield character, Attribute(text=_inlined(found[2][1:-1], brackets=True))
            else:
                values = implicit.get(character, ("", "", ""))[2] if found[3] is None else found[3]
                yield character, self._attribute(character, found[2], values, coded)

    def _attribute(self, character: Character, comments: str, values: str, coded: _Passage) -> Attribute:
        attribute = Attribute(notes=list(map(_inlined, _COMMENTS.findall(comments))))
        for alternative in _ALTERNATIVE.findall(values):
            codes, remark = _COMMENTS.sub("", alternative), " ".join(_COMMENTS.findall(alternative))
            share = share_in(remark.replace("<", " ").replace(">", " "))
            if not character.states and codes not in ("U", "V", "-"):
                attribute.numbers += map(float, _NUMBER.findall(codes))
                named = codes
            else:
                states = character.states if codes == "V" else _states_in(character, codes, character in self.ordered)
                if not states and codes not in ("U", "V", "-", ""):
                    coded.skip(f"the state {codes} of “{main(character.name)}” in this item, which is not listed")
                attribute.states |= dict.fromkeys(states, share or 1.0)
                named = " or ".join(main(state.name) for state in states)
            if (said := _inlined(remark)) and not (share and character.states):
                attribute.notes.append(f"{named} ({said})" if named else said)
        return attribute


def _named(entry: _Passage) -> tuple[str, str]:
    name = _PART.match(entry.text)
    assert name is not None
    return name[1], entry.text[name.end() :]


def _states_in(character: Character, codes: str, is_ordered: bool = False) -> list[State]:
    """`1-3` takes in the second state only if they are in an order."""
    numbers = [int(number) for number in re.findall(r"\d{1,4}", codes)]
    for low, high in re.findall(r"(\d{1,4})-(?=(\d{1,4}))", codes) if is_ordered else []:
        numbers += range(int(low), int(high))
    return [character.states[number - 1] for number in sorted(set(numbers)) if 0 < number <= len(character.states)]


def _applies(character: Character, taxon: Taxon) -> bool:
    scored = ((taxon.attributes.get(other, Attribute()).states, states) for other, states in character.only_if.items())
    return all(not held or not held.keys().isdisjoint(states) for held, states in scored)


def _character(feature: str) -> Character:
    """In `<mature> culms <height: data unreliable>` the last comment says which of the culms' characters it is."""
    last = next((each for each in _COMMENTS.finditer(feature) if not feature[each.end() :].strip()), None)
    subject, comment = (_inlined(feature[: last.start()]), _inlined(last[0])) if last else (_inlined(feature), "")
    qualifier, *rest = re.split(r"[:;]\s", comment)
    if (
        ";" not in comment and len(rest) == 1 and rest[0].count(" ") < 3 and not rest[0].startswith("data ")
    ):  # as in "florets: sexuality"
        qualifier = f"{qualifier}, {rest[0]}"
    if len(qualifier) > MAX_QUALIFIER_LENGTH:
        qualifier = re.split(r"\s\(", qualifier)[0]
    name = (" " if qualifier.startswith(("of ", "per ")) else ", ").join(filter(None, [subject, qualifier]))
    hint = "" if len(qualifier) == len(comment) else _capitalised(comment)
    return Character(plain(_capitalised(name)), hint=plain(hint))


def _state(text: str) -> State:
    name, whole = _bare(text), _inlined(text, brackets=True)
    return State(plain(name or _inlined(text)), plain(_capitalised(whole) if name and whole != name else ""))


def _pictures(text: str) -> list[Picture]:
    """A name on each line. The comments between them place captions and hotspots."""
    return [Picture(line.strip()) for line in _COMMENTS.sub("\n", text).splitlines() if line.strip()]


def _bare(text: str) -> str:
    return _words(_COMMENTS.sub("", text))


def _inlined(text: str, brackets: bool = False) -> str:
    """With its comments, but not the comments in those, which are for the key's authors."""

    def opened(comment: re.Match[str]) -> str:
        inner = _COMMENTS.sub("", comment[0][1:-1]).strip()
        return f"({inner})" if brackets and inner else f"{inner} "

    return re.sub(r" (?=[,.;:])", "", _words(_COMMENTS.sub(opened, text)))


def _words(text: str) -> str:
    joined = " ".join(text.split())
    return " ".join(rtf_to_text(f"{{{joined}}}", errors="replace").split()) if "\\" in joined else joined


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]

"""Structured Descriptive Data 1.1, as Xper and Lucid export it."""

import base64
import binascii
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import mean
from urllib.parse import unquote

from lxml.etree import _Element as Element

from rdfsearch.engine.keys.markup import parse_xml, text_in
from rdfsearch.engine.keys.model import About, Attribute, Character, Key, Kind, Picture, State, Taxon, Text, main
from rdfsearch.engine.parsers.notes import Notes
from rdfsearch.engine.parsers.shares import WORDS, share_in

LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
KINDS = {"CategoricalCharacter": Kind.CATEGORICAL, "QuantitativeCharacter": Kind.NUMERIC, "TextCharacter": Kind.TEXT}
_ENDS = ("Min", "Max", "UMethLower", "UMethUpper", "ObserverEstLower", "ObserverEstUpper")
_CENTRES = ("Mean", "Median", "Mode", "UMethCentral", "ObserverEstCentral", "GeoMean", "HMean")
_LEFT_OUT = {
    "TaxonHierarchies//Parent": "the hierarchy of the taxa",
    "Characters/SequenceCharacter": "the molecular sequences",
    "Characters/*/Mappings": "the mappings between characters",
    "NaturalLanguageDescriptions": "the descriptions in natural language",
    "IdentificationKeys": "the fixed, single-access keys",
    "CodedDescriptions/*/SampleData": "the measurements of single specimens",
    "Specimens": "the list of specimens",
    "Publications": "the list of publications",
    "GeographicAreas": "the geographic areas",
    ".//Detail[@role='InternalNotes']": "the internal notes",
    "CodedDescriptions/*/SummaryData/*/MediaObject": "the pictures of one taxon's single characters",
}


def read_sdd(data: bytes, notes: Notes) -> list[Key]:
    return [_Dataset(dataset, notes).key() for dataset in parse_xml(data).iterfind("Dataset")]


class _Dataset:
    def __init__(self, root: Element, notes: Notes) -> None:
        self.root, self.notes = root, notes
        self.by_id = {element.get("id"): element for element in root.iterfind(".//*[@id]")}
        self.characters: dict[str | None, Character] = {}
        self.states: dict[str | None, tuple[Character, State]] = {}
        self.ratings: dict[Character, Counter[int]] = defaultdict(Counter)
        self.files: dict[str, bytes] = {}

    def key(self) -> Key:
        for element in self.root.iterfind("Characters/*"):
            if element.tag in KINDS:
                self.characters[element.get("id")] = self._character(element)
        ordered = dict.fromkeys([*self._arranged(), *self.characters.values()])
        taxa = list(map(self._taxon, self.root.iterfind("CodedDescriptions/CodedDescription")))
        for character, ratings in self.ratings.items():
            character.ease = round(mean(ratings.elements()))
        for path, what in _LEFT_OUT.items():
            if (found := self.root.find(path)) is not None:
                self.notes.skipped(what, _line(found))
        about = About(main(self._name(self.root)), main(self._detail(self.root)), *self._rights(self.root))
        about.citation = _statements_of_rights(self.root).get("Acknowledgement", "")
        return Key(about, list(ordered), taxa, self.files)

    def _character(self, element: Element) -> Character:
        character = Character(self._name(element), KINDS[element.tag], hint=self._detail(element))
        character.wording, character.pictures = self._detail(element, captions=True), self._pictures(element)
        units = element.findall("MeasurementUnit/Label")
        character.unit = text_in(min(units, key=lambda label: label.get("role") != "Abbrev", default=None))
        for state in element.iterfind("States/*"):
            defined = self._target(state) if state.tag == "StateReference" else state
            if defined is not None:
                definition = self._detail(defined) or self._detail(defined, captions=True)
                character.states.append(State(self._name(defined), definition, self._pictures(defined)))
                self.states[state.get("id") or state.get("ref")] = character, character.states[-1]
        return character

    def _arranged(self) -> Iterator[Character]:
        """The characters in the trees' order, each with the group and the rules of the nodes above it."""
        for leaf in self.root.iterfind("CharacterTrees/*/Nodes/CharNode"):
            if (character := self.characters.get(_ref(leaf.find("Character")))) is None:
                continue
            branch = [leaf]
            while (parent := self._target(branch[-1].find("Parent"))) is not None and parent not in branch:
                branch.append(parent)
            for node in branch:
                if (concept := self._target(node.find("DescriptiveConcept"))) is not None:
                    character.group = character.group or main(self._name(concept))
                for rule in node.iterfind("DependencyRules/*"):
                    self._add_rule(character, rule)
            yield character

    def _add_rule(self, character: Character, rule: Element) -> None:
        by_character = defaultdict(list)
        for controlling, state in filter(None, (self.states.get(_ref(state)) for state in rule)):
            by_character[controlling].append(state)
        for controlling, states in by_character.items():
            (character.require if rule.tag == "OnlyApplicableIf" else character.rule_out)(controlling, states)

    def _taxon(self, element: Element) -> Taxon:
        taxon = Taxon(self._name(element), _line(element), description=self._detail(element))
        taxon.pictures = self._pictures(element)
        taxon.other_names = [text_in(label) for label in element.iterfind("Representation/Label")]
        if (named := self._target(element.find("Scope/TaxonName"))) is not None:
            taxon.name, taxon.description = taxon.name or self._name(named), taxon.description or self._detail(named)
            taxon.scientific_name = text_in(named.find("CanonicalName/Simple"))
            taxon.other_names += [text_in(label) for label in named.iterfind("Representation/Label")]
            taxon.pictures += self._pictures(named)
        for data in element.iterfind("SummaryData/*"):
            if character := self.characters.get(_ref(data)):
                self._score(character, data, taxon.attributes.setdefault(character, Attribute()))
            elif data.tag != "Sequence":
                self.notes.skipped(f"data for the character “{_ref(data)}”, which is not defined", _line(data))
        return taxon

    def _score(self, character: Character, data: Element, attribute: Attribute) -> None:
        for rating in data.iterfind("Ratings/Rating[@context='ObservationConvenience']"):
            if (digit := rating.get("rating", "")[6:7]).isdecimal():
                self.ratings[character][min(int(digit), 5)] += 1
        attribute.notes += map(text_in, [*data.iterfind("Note"), *data.iterfind("State/Note")])
        if data.find("Status[@code='DataWithheld']") is not None:
            attribute.notes.clear()
            return
        attribute.text = main(_by_language(data.findall("Content")))
        for scored in data.iterfind("State"):
            owner, state = self.states.get(_ref(scored), (None, None))
            if state and owner is character:
                attribute.states[state] = self._share(scored, main(state.name), attribute)
            else:
                self.notes.skipped(f"the state “{_ref(scored)}”, which its character does not have", _line(scored))
        if data.find("MeasurementUnitPrefix") is not None:
            self.notes.skipped("a measurement in another unit than its character's", _line(data))
        else:
            attribute.numbers += _range(data)

    def _share(self, scored: Element, state: str, attribute: Attribute) -> float:
        """From the state's modifiers. Those that are not about frequency become notes."""
        share = 1.0
        for used in scored.iterfind("Modifier"):
            if (modifier := self._target(used)) is None:
                continue
            name, kind = main(self._name(modifier)), modifier.findtext("ModifierClass", "Frequency")
            stated = _middle(used, "") or _middle(modifier.find("ProportionRange"), "estimate") or share_in(name)
            if kind == "Frequency" and stated:
                share = stated
                continue
            attribute.notes.append(f"{state} ({name})")
            if kind == "TreatAsMisinterpretation":  # it is not so, but people may take it to be
                share = WORDS["rarely"]
        return share

    def _pictures(self, element: Element) -> list[Picture]:
        pictures = []
        for media in map(self._target, element.iterfind("Representation/MediaObject")):
            if media is None:
                continue
            source, encoded = media.find("Source"), media.find("EncodedData")
            reference = f"{media.get('id')} in the key" if source is None else source.get("href", "")
            reference = reference if "://" in reference else unquote(reference)
            if media.findtext("Type", "Image") not in ("Image", "StillImage"):
                self.notes.skipped(f"“{reference}”, which is not a picture", _line(media))
                continue
            if encoded is not None:
                try:
                    self.files[reference] = base64.b64decode(encoded.text or "")
                except binascii.Error:
                    self.notes.skipped("a picture whose data is damaged", _line(encoded))
            pictures.append(Picture(reference, *self._rights(media)))
        return pictures

    def _rights(self, element: Element) -> tuple[str, str]:
        """Its authors and its licence."""
        agents = [*element.iterfind("RevisionData/Creators/Agent")] or [*element.iterfind("Owners/Agent")]
        names = [main(self._name(agent)) for agent in map(self._target, agents) if agent is not None]
        terms = _statements_of_rights(element)
        authors = "; ".join(name for name in dict.fromkeys(names) if name.casefold() != "unknown")
        return authors or terms.get("Copyright", ""), terms.get("License") or terms.get("TermsOfUse", "")

    def _name(self, element: Element) -> Text:
        labels = element.findall("Representation/Label")
        return _by_language(sorted(labels, key=lambda label: label.get("role", "Full") != "Full"))

    def _detail(self, element: Element, captions: bool = False) -> Text:
        details = element.findall("Representation/Detail")
        public = [detail for detail in details if detail.get("role") != "InternalNotes"]
        return _by_language([detail for detail in public if (detail.get("role") == "Caption") == captions])

    def _target(self, reference: Element | None) -> Element | None:
        return None if reference is None else self.by_id.get(reference.get("ref", ""))


def _by_language(elements: list[Element]) -> Text:
    found: Text = {}
    for element in elements:
        if words := text_in(element):
            found.setdefault(element.get(LANGUAGE, "").lower(), words)
    return found


def _statements_of_rights(element: Element) -> dict[str | None, str]:
    return {
        each.get("role"): max(map(text_in, each), key=len, default="") or each.get("href", "")
        for each in element.iterfind("IPRStatements/IPRStatement")
    }


def _range(data: Element) -> list[float]:
    """The ends that are given, or else two standard deviations about the mean."""
    measures = {each.get("type"): _number(each.get("value")) for each in data.iterfind("Measure")}
    ends, centres = ([n for name in names if (n := measures.get(name)) is not None] for names in (_ENDS, _CENTRES))
    if ends or not centres or not (deviation := measures.get("SD")):
        return [*ends, *centres]
    low = centres[0] - 2 * deviation
    return [max(low, 0) if centres[0] >= 0 else low, centres[0] + 2 * deviation]


def _middle(element: Element | None, suffix: str) -> float | None:
    if element is None:
        return None
    low, high = (_number(element.get(end + suffix)) for end in ("lower", "upper"))
    return None if low is None and high is None else min(((low or 0) + (1 if high is None else high)) / 2, 1)


def _number(text: str | None) -> float | None:
    try:
        number = float((text or "").replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _ref(element: Element | None) -> str:
    return "" if element is None else element.get("ref", "")


def _line(element: Element) -> int:
    return element.sourceline or 1  # type: ignore[return-value]  # lxml-stubs lacks its type

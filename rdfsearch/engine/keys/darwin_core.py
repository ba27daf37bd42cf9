"""Darwin Core: a table of taxa or occurrences, and tables that say more of its rows. meta.xml may be missing."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass

from lxml.etree import _Element as Element

from kxsite.engine.formats.text import decoded
from rdfsearch.engine.keys.markup import parse_xml, text_in, without_html
from rdfsearch.engine.keys.model import About, Attribute, Character, Key, Kind, Picture, Taxon, plain
from rdfsearch.engine.parsers.notes import Notes, Unreadable
from rdfsearch.engine.parsers.tables.headings import worded
from rdfsearch.engine.parsers.tables.pictures import has_extension, named_in

LINK = "coreid"
_LINKING = (LINK, "id", "taxonid", "occurrenceid")
_RANKS = ("kingdom", "phylum", "class", "order", "family", "subfamily", "tribe", "genus")
_TRAITS = {
    **{"habitat": "Habitat", "lifeform": "Life form", "livingperiod": "Living period", "isinvasive": "Invasive"},
    **{"ismarine": "Marine", "isfreshwater": "Freshwater", "isterrestrial": "Terrestrial", "isextinct": "Extinct"},
    **{"sizeinmillimeters": "Size (mm)", "massingrams": "Mass (g)", "ageindays": "Age (days)", "country": "Country"},
    **{"threatstatus": "Threat status", "scientificnameauthorship": "Name authorship"},
}
# A table with one of these columns says more of the taxa in another.
EXTENDING = frozenset({"measurementtype", "vernacularname", "accessuri", "occurrencestatus", "locationid"})
_MAIN_DESCRIPTIONS = ("general", "description", "diagnosis", "diagnostic", "morphology")
_PLACES = ("locality", "countrycode", "locationid")
# Browsers ask for two-letter codes, and archives often give three letters or a name. Cutting those short will not do:
# "est" would be Spanish, and "swe" Swahili.
_LANGUAGES = {
    spelling: code
    for code, spellings in {
        "": "en eng english", "ar": "ara arabic", "ca": "cat catalan", "cs": "ces cze czech", "cy": "cym wel welsh",
        "da": "dan danish", "de": "deu ger german deutsch", "el": "ell gre greek", "es": "spa spanish español",
        "et": "est estonian", "fi": "fin finnish", "fr": "fra fre french français", "hu": "hun hungarian",
        "it": "ita italian", "ja": "jpn japanese", "ko": "kor korean", "nb": "nob", "nl": "nld dut dutch", "nn": "nno",
        "no": "nor norwegian", "pl": "pol polish", "pt": "por portuguese", "ro": "ron rum romanian",
        "ru": "rus russian", "sv": "swe swedish", "tr": "tur turkish", "uk": "ukr ukrainian", "zh": "zho chi chinese",
    }.items()
    for spelling in spellings.split()
}  # fmt: skip


class _Row(dict[str, str]):
    """By the terms' local names in lower case. It knows which of them have been asked for."""

    def __init__(self, cells: dict[str, str], line: int, asked: set[str]) -> None:
        super().__init__({term: text for term, cell in cells.items() if (text := cell.strip())})
        self.line, self.asked = line, asked

    def __call__(self, *terms: str) -> str:
        self.asked.update(terms)
        return next((self[term] for term in terms if term in self), "")


@dataclass
class _Table:
    rows: list[_Row]
    names: dict[str, str]  # each term as it is written
    notes: Notes


def term_of(heading: str) -> str:
    return re.split(r"[/#:]", heading.strip(' "\r\ufeff'))[-1].lower()


def is_core(terms: set[str]) -> bool:
    return "scientificname" in terms and not terms.isdisjoint(_LINKING) and "measurementtype" not in terms


def is_extension(terms: set[str]) -> bool:
    is_described = {"type", "description"} <= terms or {"identifier", "format"} <= terms
    return not terms.isdisjoint(_LINKING) and not is_core(terms) and (is_described or not terms.isdisjoint(EXTENDING))


def read_darwin_core(files: dict[str, tuple[bytes, Notes]]) -> Key:
    """The files go by their names within their folder."""
    by_name = {name.casefold(): file for name, file in files.items()}
    if "meta.xml" in by_name:
        sections = sorted(parse_xml(by_name["meta.xml"][0]), key=lambda section: section.tag != "core")
        tables = [table for section in sections for table in _described(section, by_name)]
    else:
        tables = [_headed(data, notes) for name, (data, notes) in by_name.items() if not name.endswith(".xml")]
    if (core := next((table for table in tables if "scientificname" in table.names), None)) is None:
        raise Unreadable("no table of this Darwin Core Archive has a scientificName")
    reader = _Reader(core)
    for table in tables:
        reader.add(table)
    metadata = (parse_xml(data) for name, (data, _) in by_name.items() if name.endswith(".xml") and name != "meta.xml")
    return Key(next(map(_about, metadata), About()), list(reader.characters.values()), reader.taxa)


class _Reader:
    def __init__(self, core: _Table) -> None:
        self.core, self.characters = core, dict[str, Character]()
        self.by_id: dict[str, Taxon] = {}
        by_name: dict[str, Taxon] = {}
        synonyms = []
        for row in core.rows:
            name, accepted = row("scientificname"), row("acceptednameusageid")
            is_synonym = "synonym" in row("taxonomicstatus").lower() or accepted not in ("", row("taxonid", LINK))
            if is_synonym and accepted:
                synonyms.append((row, accepted))
            elif name:
                taxon = by_name.setdefault(name, Taxon(plain(name), row.line, scientific_name=name))
                self.by_id |= {row(term): taxon for term in _LINKING if row(term)}
            else:
                core.notes.skipped("the row has no scientific name", row.line)
        self.synonyms = {row.line for row, _ in synonyms}
        for row, accepted in synonyms:
            if taxon_meant := self.by_id.get(accepted):
                taxon_meant.other_names.append(row("scientificname"))
            else:
                core.notes.skipped("a synonym whose accepted name is not in the archive", row.line)
        self.by_name, self.taxa = by_name, list(by_name.values())

    def add(self, table: _Table) -> None:
        strays = []
        for row in table.rows:
            if table is self.core:
                taxon = None if row.line in self.synonyms else self.by_name.get(row("scientificname"))
            elif (taxon := self.by_id.get(row("occurrenceid")) or self.by_id.get(row(*_LINKING))) is None:
                strays.append(row.line)
            if taxon:
                self._add_row(taxon, row, table is self.core)
        if strays:
            table.notes.skipped(f"the rows that belong to no accepted taxon ({len(strays):,})", strays[0])
        filled = Counter(term for row in table.rows for term in row if term not in row.asked)
        if filled:
            table.notes.skipped(f"the columns {', '.join(table.names[term] for term in filled)}")

    def _add_row(self, taxon: Taxon, row: _Row, is_core: bool) -> None:
        for rank in _RANKS if is_core else ():
            self._state(taxon, rank.capitalize(), row(rank), "Classification")
        for term, name in _TRAITS.items():
            self._state(taxon, name, row(term))
        if vernacular := row("vernacularname"):
            _add_name(taxon, vernacular, row("language"))
        if measured := row("measurementtype"):
            self._state(taxon, worded(measured), f"{row('measurementvalue')} {row('measurementunit')}".strip())
        elif not is_core and row("occurrencestatus").lower() != "absent" and "country" not in row:
            is_distribution = row.keys().isdisjoint({"decimallatitude", "basisofrecord", "eventdate"})
            self._state(taxon, "Distribution", row(*_PLACES) if is_distribution else "")
        addresses = named_in(row("associatedmedia"))
        kind, address = row("format", "type").lower(), row("accessuri", "identifier")
        if address and (has_extension(address) or "image" in kind):
            addresses.append(address)
        elif "format" not in row and (description := without_html(row("description"))):
            self._describe(taxon, row("type"), description)
        for address in addresses:
            rights = row("creator", "rightsholder", "owner"), row("license", "usageterms", "rights")
            taxon.pictures.append(Picture(address, *rights))

    def _describe(self, taxon: Taxon, kind: str, text: str) -> None:
        if not taxon.description and (not kind or kind.lower().startswith(_MAIN_DESCRIPTIONS)):
            taxon.description = plain(text)
        else:
            name = worded(kind.rpartition("#")[2] or "Further description")
            character = self.characters.setdefault(name, Character(plain(name), Kind.TEXT))
            attribute = taxon.attributes.setdefault(character, Attribute())
            attribute.text = f"{attribute.text} {text}".strip()

    def _state(self, taxon: Taxon, name: str, value: str, group: str = "") -> None:
        """Several rows, as for several specimens, make a list in one cell."""
        if value:
            character = self.characters.setdefault(name, Character(plain(name), Kind.UNTYPED, group=group))
            attribute = taxon.attributes.setdefault(character, Attribute())
            if f"; {value};" not in f"; {attribute.text};":
                attribute.text = f"{attribute.text}; {value}".removeprefix("; ")


def _add_name(taxon: Taxon, name: str, language: str) -> None:
    """The first common name in English, or in no stated language, is what the taxon goes by."""
    stated = re.split("[-_]", language.lower())[0]
    code = _LANGUAGES.get(stated, stated)
    if len(code) <= 3 and taxon.name.get(code, taxon.scientific_name) == taxon.scientific_name:
        taxon.name[code] = name
    else:
        taxon.other_names.append(name)


def _described(section: Element, files: dict[str, tuple[bytes, Notes]]) -> list[_Table]:
    """The tables of one of meta.xml's sections."""
    fields = [(each.get("term", LINK), each.get("index", ""), each.get("default", "")) for each in section]
    fields = [field for field in fields if field[1].isdecimal() or field[2]]
    separator = section.get("fieldsTerminatedBy", ",").replace("\\t", "\t")
    header_lines = section.get("ignoreHeaderLines", "0")
    tables = []
    for location in map(text_in, section.iterfind("files/location")):
        if (file := files.get(location.casefold())) is None:
            files["meta.xml"][1].skipped(f"the table {location}, which is not in the archive")
            continue
        records = _records(decoded(file[0]), separator[:1] or ",", section.get("fieldsEnclosedBy", '"')[:1])
        tables.append(_table(records[int(header_lines) if header_lines.isdecimal() else 0 :], fields, file[1]))
    return tables


def _headed(data: bytes, notes: Notes) -> _Table:
    text = decoded(data)
    separator = max("\t,;", key=text.partition("\n")[0].count)
    (_, header), *records = _records(text, separator, '"' if separator != "\t" or text[:1] == '"' else "")
    return _table(records, [(heading, str(at), "") for at, heading in enumerate(header)], notes)


def _records(text: str, separator: str, quote: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, quotechar=quote or None)
    try:
        return [(reader.line_num, cells) for cells in reader]
    except csv.Error as error:
        raise Unreadable(
            f"a table of this Darwin Core Archive cannot be read (line {reader.line_num}): {error}"
        ) from error


def _table(records: list[tuple[int, list[str]]], fields: list[tuple[str, str, str]], notes: Notes) -> _Table:
    """Each field is a term, the number of its column and a default."""
    places = [(term_of(term), int(index) if index.isdecimal() else -1, default) for term, index, default in fields]
    asked = set(_LINKING)
    rows = [
        _Row(
            {term: (cells[at] if 0 <= at < len(cells) else "") or default for term, at, default in places}, line, asked
        )
        for line, cells in records
        if any(cells)
    ]
    return _Table(rows, {term_of(term): re.split(r"[/#]", term)[-1] for term, _, _ in fields}, notes)


def _about(eml: Element) -> About:
    def name(creator: Element) -> str:
        return text_in(creator.find("individualName")) or text_in(creator.find("organizationName"))

    authors = "; ".join(filter(None, map(name, eml.iterfind("dataset/creator"))))
    link, rights = eml.find("dataset/intellectualRights//ulink"), eml.find("dataset/intellectualRights/para")
    licence = text_in(rights) if link is None else link.get("url", "")
    abstract = text_in(eml.find("dataset/abstract"))
    citation = text_in(eml.find("additionalMetadata//gbif/citation"))
    return About(text_in(eml.find("dataset/title")), abstract if " " in abstract else "", authors, licence, citation)

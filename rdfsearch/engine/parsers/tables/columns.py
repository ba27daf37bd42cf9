"""What each column of a table is: names, numbers, lists."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from kxsite.engine.text.words import folded
from rdfsearch.engine.parsers.tables import headings, months, names, pictures, states
from rdfsearch.engine.parsers.tables.amounts import Amount, amounts_in, decimal_shown
from rdfsearch.engine.parsers.tables.cells import is_tick, is_yes_no, known, list_separators, names_one_thing
from rdfsearch.engine.parsers.tables.choices import Choices, ColumnKind
from rdfsearch.engine.parsers.tables.dates import Written, date_in, serial_date

TYPED_SHARE = 0.6  # of a column's cells, for it to be numbers or dates in spite of a few remarks
FLAG_SHARE = 0.8  # with more of "sometimes" than that leaves, it is a third value
NAMING_SHARE = 0.8  # of the rows, that a column must tell apart to name them where no heading says so
PROSE_WORDS = 10
FEW_STATES = 8
_SAMPLED_CELLS = 20
_TEXT_KINDS = (ColumnKind.ONE_VALUE, ColumnKind.SEVERAL_VALUES)

# Headings, folded.
_NAMES = (
    "name|(common|vernacular|english|full|display|preferred) ?names?|title"
    "|nom|nombre|nome|naam|titel|titre|titulo|bezeichnung"
)
_RANKS = "(sub|super)?(kingdom|phylum|class|order|family|tribe|genus|group)"
_OTHER_NAMES = "(other|alternat(iv)?e|alt|local) ?(name|title)s?|synonyms?|also (known as|called)|aka"
_DATES = "(.* )?(dated?|datum|seen|born|died|birthday|acquired|created|updated|added|found|collected)( .*)?|.* on"
_LIKELY_NAMES = "(?!file|image|photo|first|last|user).* (name|title)|species|item|product|term"
_DESCRIPTIONS = ("description|beschreibung|descripcion", "(.* )?description|abstract|summary|definition|about")
_REMARKS = "(.* )?(note|remark|comment)s?|bemerkung(en)?"
_IDENTIFIERS = (
    "(.* )?(id|identifier|uuid|guid|isbn|issn|doi|sku|ean|barcode)|code|ref|reference|no|nr"
    "|(catalog(ue)?|cat|accession|inventory|inv|object|specimen|item|part|serial|record|product|ref)"
    " (no|nr|number|code)"
)
_CODES = "(.* )?(code|zip|postcode|phone|telephone|tel|fax)( number)?"
_COUNTS = "(.* )?(number|count|no|n|quantity|qty|total)( .*)?"
_MEASUREMENTS = (
    "(.* )?(length|width|height|depth|diam(eter)?|size|span|wingspan|mass|weight|thickness|breadth|volume|area|ratio"
    "|price|score|rating|mean|average|ph|longueur|largeur|hauteur|taille|poids|longitud|altura|peso)( .*)?"
    "|.*(lange|breite|hohe|grosse|gewicht|durchmesser|lengte|hoogte)( .*)?"
)
_QUALITIES = (
    "(.* )?(colou?r|shape|type|margin|habit|habitat|surface|texture|pattern|arrangement|couleur|forme|forma)s?( .*)?"
    "|.*(farbe|lebensraum|kleur)|.+form"
)
_SEASONS = (
    "(.* )?(flowering|fruiting|blooming|bloom|flight|breeding|spawning|sporing|sowing|harvest)"
    "( (time|period|season|months?))?|(flower|fruit|activity|active) (time|period|season|months?)|phenology|months?"
    "|(blute|bluh|flug|brut|frucht)(zeit|monate?)|floraison|floracion|fioritura|floracao|bloeitijd|vliegtijd"
)
ABSOLUTE_IRI = re.compile(r"(?i)[a-z][a-z0-9+.-]*:\S+|https?://.+")


@dataclass(eq=False)
class Column:
    heading: str  # no two of a table are the same
    cells: list[str]
    written: str  # the heading as the file has it, with what the rows above and below add
    kind: ColumnKind = ColumnKind.IGNORED
    declared: ColumnKind | None = None  # by a format that says what its columns are, as a key's does
    lines: list[int] | None = None  # of the cells, where those are not their things' lines
    parts: tuple[str, ...] = ()  # the headings of the columns that were joined into it
    is_added: bool = False  # made from the titles of sections
    is_in_margin: bool = False  # the first of a table that has a header
    doubted_pair: str = ""  # a cell such as "1,3", where nothing shows whether it is one number or two states

    @cached_property
    def label(self) -> str:
        return headings.worded(self.written or self.heading)

    @cached_property
    def known(self) -> Counter[str]:
        return known(Counter(self.cells))

    @cached_property
    def amounts(self) -> dict[str, list[Amount]]:
        return {cell: found for cell in self.known if (found := amounts_in(cell))}

    @cached_property
    def dates(self) -> dict[str, Written]:
        return {cell: found for cell in self.known if (found := date_in(cell))}

    @cached_property
    def said(self) -> list[str]:
        """The cells, with those that say nothing empty."""
        return [cell if cell in self.known else "" for cell in self.cells]

    @property
    def repeats(self) -> bool:
        return len(self.known) < NAMING_SHARE * self.known.total()

    @cached_property
    def may_count_rows(self) -> bool:
        is_bare = re.fullmatch(r"(?i)|#|unnamed: 0|index|row", self.written) is not None
        return is_bare and not self.repeats and all(cell.isdecimal() and len(cell) < 20 for cell in self.known)

    @cached_property
    def counts_rows(self) -> bool:
        """R and pandas write the rows' numbers first, under no heading. Elsewhere, only a series is a count."""
        if not self.may_count_rows:
            return False
        numbers = sorted(map(int, self.known))
        is_series = not numbers or (numbers[0] <= 1 and numbers[-1] - numbers[0] == len(numbers) - 1)
        return bool(self.written) or self.is_in_margin or is_series

    @cached_property
    def is_latin(self) -> bool:
        return not self.repeats and self.share(names.is_binomial) >= 0.5

    @property
    def is_scientific_name(self) -> bool:
        return self.is_headed(names.SCIENTIFIC_HEADING) or (self.is_headed(names.TAXON_HEADING) and self.is_latin)

    @property
    def is_measurement(self) -> bool:
        return not self.is_dated and (self.is_headed(_MEASUREMENTS) or _is_measure(self))

    @property
    def is_trait(self) -> bool:
        """By its heading alone."""
        return self.is_measurement or self.is_headed(_QUALITIES) or self.is_of_months

    @property
    def is_dated(self) -> bool:
        return self.is_headed(_DATES) and not self.is_headed(_COUNTS)

    @property
    def is_of_months(self) -> bool:
        return self.is_headed(_SEASONS)

    def is_headed(self, pattern: str) -> bool:
        return re.fullmatch(pattern, self._folded) is not None

    def share(self, test: Callable[[str], object]) -> float:
        return sum(count for cell, count in self.known.items() if test(cell)) / (self.known.total() or 1)

    @cached_property
    def _folded(self) -> str:
        return folded(self.label)


def decide(columns: list[Column], choices: Choices, separator: str, as_format_1: bool) -> None:
    """Give each column its kind. Format 1 knew fewer rules, and the IRIs that it gave depend on its kinds."""
    for column in columns:
        column.kind = choices.kind_of(column.heading) or column.declared or _kind(column, as_format_1)
    free = [column for column in columns if column.kind != ColumnKind.IGNORED and not choices.kind_of(column.heading)]
    free = [column for column in free if not column.declared]
    if not as_format_1:
        _find_states(free, choices, separator)
    if any(column.kind == ColumnKind.IRI for column in columns):  # a program wrote it, and parts values at semicolons
        for column in free:
            if column.kind == ColumnKind.SEVERAL_VALUES and not any(
                ";" in cell or "|" in cell for cell in column.known
            ):
                column.kind = ColumnKind.ONE_VALUE
    taken = {column.kind for column in columns}
    for column in free if ColumnKind.PICTURE in taken and not as_format_1 else []:
        if column.is_headed(pictures.LICENCE_HEADING):
            column.kind = ColumnKind.PICTURE_LICENCE
        elif column.is_headed(pictures.CREDIT_HEADING):
            column.kind = ColumnKind.PICTURE_CREDIT
    if ColumnKind.NAME not in taken and (name := _name(free, columns)):
        name.kind = ColumnKind.NAME
    for column in [] if as_format_1 else _other_names(_texts(free), columns):
        column.kind = ColumnKind.OTHER_NAME
    if ColumnKind.DESCRIPTION not in taken and (description := _description(_texts(free), as_format_1)):
        description.kind = ColumnKind.DESCRIPTION


def name_parts(columns: list[Column]) -> list[Column]:
    """Columns that make a name together."""
    for patterns in (("genus", "species|(specific )?epithet"), ("(first|given) ?name", "(last|family|sur) ?name")):
        first, second = (first_headed(columns, [pattern]) for pattern in patterns)
        if first and second and second.share(lambda cell: " " in cell) < 0.5:
            return [first, second]
    return []


def _kind(column: Column, as_format_1: bool) -> ColumnKind:
    """What a column is, whatever the others are."""
    if not column.known or (column.may_count_rows if as_format_1 else column.counts_rows):
        return ColumnKind.IGNORED
    if column.is_headed("iri|uri") or column.written == "@id":
        return ColumnKind.IRI if column.share(ABSOLUTE_IRI.fullmatch) >= 0.5 else ColumnKind.IDENTIFIER
    if _has_pictures(column) and (not as_format_1 or column.share(pictures.ADDRESS.fullmatch) >= TYPED_SHARE):
        return ColumnKind.PICTURE
    if column.is_headed(_OTHER_NAMES) or column.is_headed(names.SCIENTIFIC_HEADING):
        return ColumnKind.OTHER_NAME
    if column.is_headed(_IDENTIFIERS) and (not column.repeats or column.is_headed(".* id")):
        return ColumnKind.IDENTIFIER
    if is_yes_no(column.known) and not (column.amounts and _is_measure(column)):
        return ColumnKind.YES_NO
    if column.share(re.compile("(?i)yes|no|true|false").fullmatch) >= FLAG_SHARE:
        return ColumnKind.YES_NO
    if "" in column.cells and column.share(is_tick) >= TYPED_SHARE:
        return ColumnKind.YES_NO
    if column.share(column.dates.get) >= TYPED_SHARE:
        return ColumnKind.DATE
    if column.is_dated and _has_dates(column):
        return ColumnKind.DATE
    if column.amounts and (column.is_headed(_CODES) or column.share(re.compile(r"0\d+|\d{16,}").fullmatch) > 0.05):
        return ColumnKind.IDENTIFIER
    share = column.share(column.amounts.get)
    if share >= TYPED_SHARE or (share >= 0.4 and headings.measured(column.label).unit):
        return ColumnKind.NUMBER
    return ColumnKind.SEVERAL_VALUES if list_separators(column.label, column.known) else ColumnKind.ONE_VALUE


def _find_states(columns: list[Column], choices: Choices, separator: str) -> None:
    """Months, numbered states and alternatives, among what looked like numbers or single values."""
    columns = [column for column in columns if column.kind in (ColumnKind.NUMBER, *_TEXT_KINDS)]
    coded = {c for c in columns if not c.is_measurement and c.share(states.codes_in) >= FLAG_SHARE}
    measured = (column for column in columns if column.kind == ColumnKind.NUMBER and column not in coded)
    mark = decimal_shown(amount for column in measured for amounts in column.amounts.values() for amount in amounts)
    has_codes = any(map(_has_several_codes, coded))
    commas = choices.commas or ("states" if mark == "point" or (has_codes and not mark) else "")
    for column in columns:
        if _has_months(column):
            column.kind = ColumnKind.MONTHS
        elif column in coded:
            if _has_several_codes(column) or _pairs_are_states(column, commas, mark, separator):
                column.kind = ColumnKind.SEVERAL_VALUES
        elif column.kind == ColumnKind.ONE_VALUE and _has_alternatives(column):
            column.kind = ColumnKind.SEVERAL_VALUES


def _has_alternatives(column: Column) -> bool:
    return not (_is_prose(column) or names_one_thing(column.label)) and bool(states.alternatives(column.known))


def _has_several_codes(column: Column) -> bool:
    """A colour or a shape is no amount, so under such a heading "1;3" and "1,3" are states too."""
    is_quality = column.is_headed(_QUALITIES) and any(len(states.codes_in(cell)) > 1 for cell in column.known)
    return is_quality or states.surely_codes(column.known)


def _pairs_are_states(column: Column, commas: str, mark: str, separator: str) -> bool:
    """For cells such as "1,3". `commas` is what the table or a curator has settled; a guess is noted as a doubt."""
    if not (pairs := states.decimals_or_pairs(column.known)) or commas:
        return bool(pairs) and commas == "states"
    are_states = all(code in column.known for pair in pairs for code in pair.split(","))
    # A program that writes decimal commas does not part its cells with commas.
    are_states |= separator == "," and mark != "comma" and len(pairs) < len(column.known)
    column.doubted_pair = pairs[0] if are_states or mark != "comma" else ""
    return are_states


def _has_months(column: Column) -> bool:
    """Numerals are months only under a heading that says so. Names alone, with no span, are read as they stand."""
    numerals = column.is_of_months
    if not numerals and not any(months.spans_in(cell) for cell in islice(column.known, _SAMPLED_CELLS)):
        return False
    spans = {cell: months.spans_in(cell, numerals) for cell in column.known}
    return column.share(spans.get) >= TYPED_SHARE and any(len(span) > 1 for each in spans.values() for span in each)


def _texts(columns: list[Column]) -> list[Column]:
    return [column for column in columns if column.kind in _TEXT_KINDS]


def _other_names(texts: list[Column], columns: list[Column]) -> list[Column]:
    """A common name beside a Latin one, or the reverse, is nothing to ask about. "Host plant" is, though in Latin."""
    name = next((column for column in columns if column.kind == ColumnKind.NAME), None)
    first = next((c for c in columns if c.kind not in (ColumnKind.IGNORED, ColumnKind.IDENTIFIER)), None)
    found = []
    for column in texts if name else []:
        is_first = column is first and not (column.is_headed(f"{_RANKS}|site|locality|plot") or column.is_trait)
        is_first = is_first and column.share(lambda cell: cell[0].isupper()) > 0.5
        if name and name.is_latin:
            is_name = column.is_headed(names.COMMON_HEADING) or (is_first and columns.index(name) < 3)
        elif name and name.is_headed(names.COMMON_HEADING) and column.is_headed(names.TAXON_HEADING):
            is_name = column.share(lambda cell: " " in cell) > 0.5
        else:
            is_name = (is_first or column.is_headed(names.TAXON_HEADING)) and column.is_latin
        if (is_name or column.is_headed(f"(?=.*name|.*nom)({names.COMMON_HEADING})")) and not column.repeats:
            found.append(column)
    return found


def _has_pictures(column: Column) -> bool:
    """Under "Photo" there may also be a tick, a count, or a word such as "wanted"."""
    if column.share(pictures.has_extension) >= TYPED_SHARE:
        return True
    if column.is_headed(pictures.CREDIT_HEADING) or column.is_headed(pictures.LICENCE_HEADING):
        return False
    if column.is_headed(pictures.RELATED_HEADING) and column.share(pictures.ADDRESS.fullmatch) >= TYPED_SHARE:
        return True
    if not column.is_headed(pictures.HEADING) or column.repeats or is_yes_no(column.known):
        return False
    return column.share(re.compile(r"\d{1,2}").fullmatch) < 0.5 and column.share(lambda cell: cell.count(" ") > 5) < 0.5


def _has_dates(column: Column) -> bool:
    """Under a heading that promises dates, some may be bare years or have lost their format."""
    if not column.dates:
        return column.share(serial_date) == 1
    return column.share(lambda cell: cell in column.dates or serial_date(cell) or re.fullmatch(r"\d{4}", cell)) >= 0.5


def _is_measure(column: Column) -> bool:
    return column.is_headed(_COUNTS) or bool(headings.measured(column.label).unit)


def _name(free: list[Column], columns: list[Column]) -> Column | None:
    """None leaves the naming to the parts of a name, to other names or to an identifier."""
    headed = [column for column in free if column.is_headed(_NAMES)]
    headed.sort(key=lambda column: (column.repeats, not column.is_headed("name")))
    if name_parts(columns):  # beside them, "Title" is Dr or Ms
        return next((column for column in headed if not column.is_headed("title") or not column.repeats), None)
    if headed:
        return headed[0]
    texts = [
        column for column in _texts(free) if not _is_prose(column) and not column.share(pictures.ADDRESS.fullmatch)
    ]
    naming = [column for column in texts if len(column.known) >= NAMING_SHARE * len(column.cells)]
    if scientific := first_headed(free, [names.SCIENTIFIC_HEADING]):
        # What opens each row before it, under "Tree" or "Bird", is the name that people use.
        first = next(
            column
            for column in columns
            if column.kind not in (ColumnKind.IGNORED, ColumnKind.IDENTIFIER, ColumnKind.IRI)
        )
        return first if first in naming and not first.is_headed(_RANKS) else scientific
    if name := first_headed(naming, [_LIKELY_NAMES]):
        return name
    if any(column.kind == ColumnKind.IDENTIFIER and not column.repeats for column in columns):
        # Beside an identifier, a few different colours are no names.
        return next((column for column in naming if column.share(lambda cell: cell[0].isupper()) > 0.5), None)
    return next(iter(naming), None) or first_headed(texts, [_LIKELY_NAMES]) or next(iter(texts), None)


def _description(texts: list[Column], as_format_1: bool) -> Column | None:
    remarks = (column for column in texts if column.is_headed(_REMARKS) and not column.repeats)
    prose = (column for column in texts if _is_prose(column) and (as_format_1 or not _has_long_states(column)))
    return first_headed(texts, _DESCRIPTIONS) or next(prose, None) or next(remarks, None)


def _has_long_states(column: Column) -> bool:
    """Each thing has a description of its own, in sentences. States recur, or are a few phrases."""
    are_phrases = all(cell[0].islower() and cell[-1] not in ".!" for cell in column.known)
    recur = column.share(lambda cell: column.known[cell] > 1) >= (0.2 if are_phrases else 0.4)
    return not column.is_headed(_REMARKS) and (recur or (are_phrases and len(column.known) <= FEW_STATES))


def _is_prose(column: Column) -> bool:
    return column.kind == ColumnKind.ONE_VALUE and column.share(lambda cell: cell.count(" ") >= PROSE_WORDS) >= 0.5


def first_headed(columns: list[Column], patterns: Iterable[str]) -> Column | None:
    """The first column under the first of the patterns that heads any."""
    return next((column for pattern in patterns for column in columns if column.is_headed(pattern)), None)

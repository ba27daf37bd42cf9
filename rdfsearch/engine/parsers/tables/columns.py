"""What each column of a table is: names, numbers, lists."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from kxsite.engine.text.words import folded
from rdfsearch.engine.parsers.tables import headings, pictures
from rdfsearch.engine.parsers.tables.amounts import Amount, amounts_in
from rdfsearch.engine.parsers.tables.cells import is_yes_no, known, list_separators
from rdfsearch.engine.parsers.tables.choices import Choices, ColumnKind
from rdfsearch.engine.parsers.tables.dates import Written, date_in, serial_date

TYPED_SHARE = 0.6  # of a column's cells, for it to be numbers or dates in spite of a few remarks
FLAG_SHARE = 0.8  # with more of "sometimes" than that leaves, it is a third value
NAMING_SHARE = 0.8  # of the rows, that a column must tell apart to name them where no heading says so
PROSE_WORDS = 10

# Headings, folded.
_NAMES = (
    "name|(common|vernacular|english|full|display|preferred) ?names?|title"
    "|nom|nombre|nome|naam|titel|titre|titulo|bezeichnung"
)
_SCIENTIFIC_NAMES = "(scientific|latin|botanical|binomial|taxon) ?name( (?!auth|id).*)?|binomial|taxon"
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
ABSOLUTE_IRI = re.compile(r"(?i)[a-z][a-z0-9+.-]*:\S+|https?://.+")


@dataclass(eq=False)
class Column:
    heading: str  # no two of a table are the same
    cells: list[str]
    written: str  # the heading as the file has it, with what the rows above and below add
    kind: ColumnKind = ColumnKind.IGNORED
    declared: ColumnKind | None = None  # by a format that says what its columns are, as a key's does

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

    @property
    def counts_rows(self) -> bool:
        """R and pandas write the rows' numbers under no heading."""
        is_bare = re.fullmatch(r"(?i)|#|unnamed: 0|index|row", self.written) is not None
        return is_bare and not self.repeats and all(map(str.isdigit, self.known))

    @property
    def is_scientific_name(self) -> bool:
        return self.is_headed(_SCIENTIFIC_NAMES)

    def is_headed(self, pattern: str) -> bool:
        return re.fullmatch(pattern, folded(self.label)) is not None

    def share(self, test: Callable[[str], object]) -> float:
        return sum(count for cell, count in self.known.items() if test(cell)) / (self.known.total() or 1)


def decide(columns: list[Column], choices: Choices) -> None:
    """Give each column its kind."""
    for column in columns:
        column.kind = choices.kind_of(column.heading) or column.declared or _kind(column)
    free = [column for column in columns if column.kind != ColumnKind.IGNORED and not choices.kind_of(column.heading)]
    free = [column for column in free if not column.declared]
    if any(column.kind == ColumnKind.IRI for column in columns):  # a program wrote it, and parts values at semicolons
        for column in free:
            if column.kind == ColumnKind.SEVERAL_VALUES and not any(
                ";" in cell or "|" in cell for cell in column.known
            ):
                column.kind = ColumnKind.ONE_VALUE
    taken = {column.kind for column in columns}
    for column in free if ColumnKind.PICTURE in taken else []:
        if column.is_headed(pictures.LICENCE_HEADING):
            column.kind = ColumnKind.PICTURE_LICENCE
        elif column.is_headed(pictures.CREDIT_HEADING):
            column.kind = ColumnKind.PICTURE_CREDIT
    if ColumnKind.NAME not in taken and (name := _name(free, columns)):
        name.kind = ColumnKind.NAME
    texts = [column for column in free if column.kind in (ColumnKind.ONE_VALUE, ColumnKind.SEVERAL_VALUES)]
    if ColumnKind.DESCRIPTION not in taken and (description := _description(texts)):
        description.kind = ColumnKind.DESCRIPTION


def name_parts(columns: list[Column]) -> list[Column]:
    """Columns that make a name together."""
    for patterns in (("genus", "species|(specific )?epithet"), ("(first|given) ?name", "(last|family|sur) ?name")):
        first, second = (_headed(columns, [pattern]) for pattern in patterns)
        if first and second and second.share(lambda cell: " " in cell) < 0.5:
            return [first, second]
    return []


def _kind(column: Column) -> ColumnKind:
    """What a column is, whatever the others are."""
    if not column.known or column.counts_rows:
        return ColumnKind.IGNORED
    if column.is_headed("iri|uri") or column.written == "@id":
        return ColumnKind.IRI if column.share(ABSOLUTE_IRI.fullmatch) >= 0.5 else ColumnKind.IDENTIFIER
    if _has_pictures(column):
        return ColumnKind.PICTURE
    if column.is_headed(_OTHER_NAMES) or column.is_scientific_name:
        return ColumnKind.OTHER_NAME
    if column.is_headed(_IDENTIFIERS) and (not column.repeats or column.is_headed(".* id")):
        return ColumnKind.IDENTIFIER
    if is_yes_no(column.known) and not (column.amounts and _is_measure(column)):
        return ColumnKind.YES_NO
    if column.share(re.compile("(?i)yes|no|true|false").fullmatch) >= FLAG_SHARE:
        return ColumnKind.YES_NO
    if column.share(column.dates.get) >= TYPED_SHARE:
        return ColumnKind.DATE
    if column.is_headed(_DATES) and not column.is_headed(_COUNTS) and _has_dates(column):
        return ColumnKind.DATE
    if column.amounts and (column.is_headed(_CODES) or column.share(re.compile(r"0\d+|\d{16,}").fullmatch) > 0.05):
        return ColumnKind.IDENTIFIER
    share = column.share(column.amounts.get)
    if share >= TYPED_SHARE or (share >= 0.4 and headings.measured(column.label).unit):
        return ColumnKind.NUMBER
    return ColumnKind.SEVERAL_VALUES if list_separators(column.label, column.known) else ColumnKind.ONE_VALUE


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
    texts = [column for column in free if column.kind in (ColumnKind.ONE_VALUE, ColumnKind.SEVERAL_VALUES)]
    texts = [column for column in texts if not _is_prose(column) and not column.share(pictures.ADDRESS.fullmatch)]
    naming = [column for column in texts if len(column.known) >= NAMING_SHARE * len(column.cells)]
    if scientific := _headed(free, [_SCIENTIFIC_NAMES]):
        # What opens each row before it, under "Tree" or "Bird", is the name that people use.
        first = next(
            column
            for column in columns
            if column.kind not in (ColumnKind.IGNORED, ColumnKind.IDENTIFIER, ColumnKind.IRI)
        )
        return first if first in naming and not first.is_headed(_RANKS) else scientific
    if name := _headed(naming, [_LIKELY_NAMES]):
        return name
    if any(column.kind == ColumnKind.IDENTIFIER and not column.repeats for column in columns):
        # Beside an identifier, a few different colours are no names.
        return next((column for column in naming if column.share(lambda cell: cell[0].isupper()) > 0.5), None)
    return next(iter(naming), None) or _headed(texts, [_LIKELY_NAMES]) or next(iter(texts), None)


def _description(texts: list[Column]) -> Column | None:
    remarks = (column for column in texts if column.is_headed(_REMARKS) and not column.repeats)
    return _headed(texts, _DESCRIPTIONS) or next(filter(_is_prose, texts), None) or next(remarks, None)


def _is_prose(column: Column) -> bool:
    return column.kind == ColumnKind.ONE_VALUE and column.share(lambda cell: cell.count(" ") >= PROSE_WORDS) >= 0.5


def _headed(columns: list[Column], patterns: Iterable[str]) -> Column | None:
    """The first column under the first of the patterns that heads any."""
    return next((column for pattern in patterns for column in columns if column.is_headed(pattern)), None)

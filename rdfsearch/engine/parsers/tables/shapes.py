"""Tables whose things are not one to a row: they stand in the columns, or each takes a row for every trait."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from kxsite.engine.formats.table_reader import MAX_CELLS, MAX_COLUMNS
from kxsite.engine.text.words import folded
from rdfsearch.engine.parsers.notes import Notes
from rdfsearch.engine.parsers.tables import headings, names
from rdfsearch.engine.parsers.tables.cells import is_yes_no
from rdfsearch.engine.parsers.tables.choices import Layout
from rdfsearch.engine.parsers.tables.columns import Column, first_headed
from rdfsearch.engine.parsers.tables.layout import distinct
from rdfsearch.engine.parsers.tables.ranges import listed, with_unit
from rdfsearch.engine.parsers.tables.subjects import slug

_SAMPLED = 60  # rows, and columns
_CLEAR_LEAD = 0.15  # in the share of cells that are of their line's commonest type

# Headings, folded.
_TRAIT = (
    "(character(istic)?|char|trait|feature|attribute|variable|parameter|property|descriptor|measure(ment)?"
    "|merkmale?|eigenschaft(en)?|caractere|caracter(istica|e)?|carattere|caratteri|rasgo|kenmerk(en)?)s?"
    "( ?(name|type|label))?"
)
_VALUE = (
    "((trait|character|measurement|attribute|std|orig|original) ?)?(value|state|score|result)s?( str)?"
    "|wert|auspragung|zustand|valeur|etat|valore?|estado|stato|waarde"
)
_UNIT = "((trait|measurement|orig|original) ?)?units?( (name|str))?|einheit|unite|unidade?|unita|eenheid"
_ASIDE = "(note|remark|comment|source|reference|definition)s?|bemerkung(en)?|remarques?|notas?"
_ABOUT_A_ROW = (
    "(.* )?(name|description|definition|meaning|type|kind|group|category|order|label|question|hint|note|source|id"
    "|colou?r|size|length|height|weight|age|year|date|value|state|status"
    "|role|species|family|genus|beschreibung)s?( .*)?"
)


@dataclass(frozen=True)
class Guess:
    layout: Layout
    is_sure: bool


def guessed(columns: list[Column]) -> Guess:
    if _can_pivot(columns) and (guess := _long_guess(columns)):
        return guess
    return (_can_transpose(columns) and _transposed_guess(columns)) or Guess(Layout.ROWS, True)


def reshaped(columns: list[Column], lines: list[int], layout: Layout, notes: Notes) -> tuple[list[Column], list[int]]:
    """The columns of a table with a row for each thing, and each thing's line. A table that cannot be so stays."""
    if layout == Layout.COLUMNS and _can_transpose(columns):
        return _transposed(columns, lines, notes)
    if layout == Layout.LONG and _can_pivot(columns) and (pivoted := _pivoted(_Roles.of(columns), lines, notes)):
        return pivoted
    if layout != Layout.ROWS:
        notes.skipped(f"the layout “{layout}” does not fit the table's size, so each row is read as a thing")
    return columns, lines


def _filled(columns: list[Column]) -> list[Column]:
    return [column for column in columns if column.known and not column.counts_rows]


def _can_transpose(columns: list[Column]) -> bool:
    return len(columns) > 1 and 0 < len(columns[0].cells) < MAX_COLUMNS and len(_matrix(columns)[1]) > 0


def _matrix(columns: list[Column]) -> tuple[Column, list[Column]]:
    """The column that names the traits, and those of the things. A number or a group may stand before the first."""
    traits = first_headed([*columns[:3], columns[-1]], [_TRAIT]) or next(iter(_filled(columns)), columns[0])
    others = columns[columns.index(traits) + 1 :] or columns[:-1]
    return traits, [c for c in others if c.written and not c.is_added and not c.is_headed(f"{_UNIT}|{_ASIDE}")]


def _transposed_guess(columns: list[Column]) -> Guess | None:
    traits, things = _matrix(columns)
    if len(things) < 2 or len(traits.known) < 2 or traits.repeats or traits.share(traits.amounts.get) > 0.5:
        return None
    sample = [column.said[:_SAMPLED] for column in things[:_SAMPLED]]
    lead = _purity(zip(*sample, strict=True)) - _purity(sample)
    written = [column.written for column in things]
    if lead < -_CLEAR_LEAD / 3 or traits.share(names.is_binomial) >= 0.5 or _share(written, _has_unit) > 0.1:
        return None
    are_taxa = _share(written, names.is_binomial) >= 0.5
    if not are_taxa and any(re.fullmatch(_ABOUT_A_ROW, folded(column.label)) for column in things):
        return None
    is_headed = traits.is_headed(_TRAIT) or any(map(re.compile(_TRAIT).fullmatch, _corner_parts(traits.written)))
    is_open = not traits.written or traits.is_headed(names.TAXON_HEADING)
    listed_first = list(traits.known)[:_SAMPLED]
    are_traits = _share(listed_first, lambda text: Column(text, [], text).is_trait) >= 0.4
    signs = [are_taxa, is_headed, lead >= _CLEAR_LEAD, are_traits]
    if sum(signs) + (not are_traits and any(map(_has_unit, listed_first))) > 1:
        return Guess(Layout.COLUMNS, True)
    # Species over counts are as often a survey of sites, and "Character" may head the people of a play.
    if is_headed and _repeats(sample) > _repeats(zip(*sample, strict=True)):
        return Guess(Layout.ROWS, False)
    if is_headed or (is_open and any(signs)):
        return Guess(Layout.COLUMNS, False)
    return Guess(Layout.ROWS, False) if any(signs) else None


def _corner_parts(corner: str) -> list[str]:
    """As in "Character / Species"."""
    return list(map(folded, re.split(r"[/\\]", corner)))


def _has_unit(text: str) -> bool:
    return text.endswith((")", "]", "m", "g")) and len(text) < 200 and bool(headings.measured(text).unit)


def _share(texts: list[str], test: Callable[[str], object]) -> float:
    return fmean(bool(test(text)) for text in texts[:_SAMPLED])


def _purity(lines: Iterable[Sequence[str]]) -> float:
    """The share of cells that are of their line's commonest type: number, yes or no, or words."""
    types = [Counter(map(_type, filter(None, cells))) for cells in lines]
    return sum(max(each.values(), default=0) for each in types) / (sum(each.total() for each in types) or 1)


def _repeats(lines: Iterable[Sequence[str]]) -> float:
    """The share of pairs of cells in a line that are equal. A trait's values repeat, and a thing's seldom do."""
    counts = [Counter(filter(None, cells)) for cells in lines]
    equal = sum(count * (count - 1) for each in counts for count in each.values())
    return equal / (sum(each.total() * (each.total() - 1) for each in counts) or 1)


def _type(cell: str) -> str:
    return "number" if cell[0].isdigit() else "answer" if len(cell) > 1 and is_yes_no([cell]) else "words"


def _transposed(columns: list[Column], lines: list[int], notes: Notes) -> tuple[list[Column], list[int]]:
    traits, things = _matrix(columns)
    units = first_headed(columns, [_UNIT])
    read = {traits, units, *things}
    for column in (column for column in _filled(columns) if column not in read):
        notes.skipped(f"the column “{column.heading}” is left out, as it is about the traits and is not a thing")
    rows = [row for row in range(len(lines)) if any(thing.cells[row] for thing in things)]
    corner = traits.written if traits.is_headed(names.TAXON_HEADING) else "Name"
    first, *others = distinct([corner, *(traits.cells[row] for row in rows)])
    found = [Column(first, [thing.written for thing in things], corner)]
    for row, heading in zip(rows, others, strict=True):
        cells, unit = [thing.cells[row] for thing in things], units.said[row] if units else ""
        found.append(Column(heading, cells, _headed_with(traits.cells[row], unit), lines=[lines[row]] * len(cells)))
    return found, [max(lines[0] - 1, 1)] * len(things)


def _headed_with(trait: str, unit: str) -> str:
    return f"{trait} ({unit})" if headings.unit_named(unit) and not headings.measured(trait).unit else trait


@dataclass
class _Roles:
    """Of the columns of a table in long format."""

    things: list[Column]
    trait: Column
    value: Column
    unit: Column | None
    others: list[Column]
    is_headed: bool

    @classmethod
    def of(cls, columns: list[Column]) -> "_Roles":
        """Where the headings do not say, the order is thing, trait, value."""
        unit = first_headed(_filled(columns), [_UNIT]) if len(_filled(columns)) > 3 else None
        free = [column for column in _filled(columns) if column is not unit]
        value = first_headed(free, [_VALUE])
        low, high = (first_headed(free, [f"(value )?{end}( value)?"]) for end in ("min(imum)?", "max(imum)?"))
        if low and high and len(free) > 3 + bool(value):
            ends = [column for column in (low, value, high) if column]
            free = [column for column in free if column not in ends]
            value = Column(
                "Value", [listed(list(row)) for row in zip(*(end.said for end in ends), strict=True)], "Value"
            )
        # R's pivot_longer calls its columns "name" and "value".
        trait = first_headed(free, [_TRAIT]) or (value and first_headed(free[1:], ["name|key"]))
        is_headed = bool(trait and value)
        value = value or [column for column in free if column is not trait][-1]
        trait = trait or [column for column in free if column is not value][-1]
        free = [column for column in free if column not in (trait, value)]
        things = [column for column in free if column.is_headed(f"{names.TAXON_HEADING}|genus|name")]
        things = things or [next((column for column in free if column.repeats), free[0])]
        return cls(things, trait, value, unit, [column for column in free if column not in things], is_headed)

    def rows_by_thing(self) -> list[list[int]]:
        """A name may be written only on its first row."""
        found: dict[tuple[str, ...], list[int]] = defaultdict(list)
        key: tuple[str, ...] = ()
        for row, cells in enumerate(zip(*(column.said for column in self.things), strict=True)):
            key = tuple(map(str.casefold, cells)) if any(cells) else key
            found[key].append(row)
        return list(found.values())


def _can_pivot(columns: list[Column]) -> bool:
    return len(_filled(columns)) > 2


def _long_guess(columns: list[Column]) -> Guess | None:
    roles = _Roles.of(columns)
    trait = roles.trait
    if not roles.is_headed and (roles.others or trait.share(trait.amounts.get) > 0.5):
        return None
    groups = roles.rows_by_thing()
    if len(trait.known) == trait.known.total() or len(groups) == len(trait.cells):
        return None
    if roles.is_headed:
        return Guess(Layout.LONG, 2 * len(groups) <= len(trait.cells) + 1)
    by_trait = defaultdict(list)
    for name, cell in zip(trait.said[: _SAMPLED**2], roles.value.said, strict=False):
        by_trait[name].append(cell)
    pairs = sum(len({trait.cells[row] for row in rows}) for rows in groups)
    if not trait.repeats or pairs < 1.5 * len(groups):
        return None
    is_typed_by_trait = _purity(by_trait.values()) - _purity([roles.value.said[: _SAMPLED**2]]) >= _CLEAR_LEAD
    if is_typed_by_trait or trait.is_headed(_TRAIT) or any(map(_has_unit, list(trait.known)[:_SAMPLED])):
        return Guess(Layout.LONG, False)
    return Guess(Layout.ROWS, False) if roles.value.is_headed(_VALUE) else None


def _pivoted(roles: _Roles, lines: list[int], notes: Notes) -> tuple[list[Column], list[int]] | None:
    groups = roles.rows_by_thing()
    keys = {trait: slug(trait.rstrip(".:")) for trait in set(roles.trait.said)}
    traits: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))  # → thing → rows
    for thing, rows in enumerate(groups):
        for row in rows:
            traits[keys[roles.trait.said[row]]][thing].append(row)
    if len(traits) >= MAX_COLUMNS or len(traits) * len(groups) > MAX_CELLS:
        return None
    for row in (row for rows in traits.pop("", {}).values() for row in rows if roles.value.said[row]):
        notes.skipped(f"“{roles.value.cells[row]}” has no “{roles.trait.heading}” beside it", lines[row])
    found = []
    for column in roles.things + roles.others:
        said = [list(filter(None, (column.said[row] for row in rows))) or [""] for rows in groups]
        if column in roles.things or all(len(set(cells)) == 1 for cells in said):
            found.append(Column(column.heading, [cells[0] for cells in said], column.written))
        else:
            notes.skipped(f"the column “{column.heading}” is left out, as it is about single values and not things")
    firsts = [lines[rows[0]] for rows in groups]
    found += [_trait_column(roles, rows, lines, firsts) for rows in traits.values()]
    for column, heading in zip(found, distinct([column.heading for column in found]), strict=True):
        column.heading = heading
    return found, firsts


def _trait_column(roles: _Roles, rows: dict[int, list[int]], lines: list[int], firsts: list[int]) -> Column:
    """`rows` are the trait's, by thing."""
    every = [row for own in rows.values() for row in own]
    units = {row: roles.unit.said[row] for row in every} if roles.unit else {}
    used = {unit for unit in set(units.values()) if unit and headings.unit_named(unit)}
    cells, places, trait = [""] * len(firsts), list(firsts), roles.trait.cells[every[0]]
    for thing, own in rows.items():
        said = (with_unit(roles.value.said[row], units[row] if len(used) > 1 else "") for row in own)
        cells[thing], places[thing] = listed(list(said)), lines[own[0]]
    return Column(trait, cells, _headed_with(trait, min(used)) if len(used) == 1 else trait, lines=places)

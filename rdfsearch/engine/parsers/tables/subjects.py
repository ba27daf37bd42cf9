"""Each row's name, and the IRI that its content gives. A row that is known from an earlier version keeps its own."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import blake2b
from urllib.parse import quote

from kxsite.engine.text.words import folded
from rdfsearch.engine.parsers.notes import Notes
from rdfsearch.engine.parsers.tables.choices import Choices, ColumnKind
from rdfsearch.engine.parsers.tables.columns import ABSOLUTE_IRI, Column, name_parts
from rdfsearch.engine.parsers.tables.values import node

_MAX_SLUG_LENGTH = 80
_LOCAL_CODE = re.compile(r"[\d.]{1,6}|..?")


@dataclass
class Subjects:
    terms: list[str]
    names: list[str]  # a row may have an identifier or an IRI instead
    identifiers: list[str]
    keys: list[str]  # what tells a row from the others, where that is not its name
    key: str  # the heading of the column that gave the IRIs; empty for the names
    naming: list[Column]  # those that gave the names
    keyed_by: list[Column]
    stated: set[str]  # the terms that the table gives as IRIs
    named_elsewhere: set[str]  # the terms of the rows that another worksheet has under another name


def subjects_of(
    columns: list[Column],
    lines: list[int],
    base: str,
    choices: Choices,
    notes: Notes,
    known_as: Mapping[str, str],
    as_format_1: bool,
) -> Subjects:
    """An IRI is public, so a cell that may be withheld appears in it only as a digest."""
    used, count = [column for column in columns if column.kind != ColumnKind.IGNORED], len(lines)
    names, identifiers = _names(used, count), _first_known(used, ColumnKind.IDENTIFIER, count)
    key = next((column for column in columns if column.heading == choices.key), None) or _key(used)
    keys = [next(filter(None, row), "") for row in zip(key.said if key else names, names, identifiers, strict=True)]
    terms = [
        (node(iri) or "") if ABSOLUTE_IRI.fullmatch(iri) else "" for iri in _first_known(used, ColumnKind.IRI, count)
    ]
    own_keys = [iri or cell for iri, cell in zip(terms, key.said if key else [""] * count, strict=True)]
    stated, groups = set(terms) - {""}, defaultdict(list)
    for row in range(count):
        if not terms[row]:
            groups[slug(keys[row])].append(row)
    named_elsewhere = set()
    for stem, group in list(groups.items()) if known_as and not choices.key else []:
        term = known_as.get(folded(keys[group[0]])) or known_as.get(folded(names[group[0]]))
        if term and len(group) == 1 and term not in named_elsewhere and term != f"<{base}row/{stem}>":
            terms[groups.pop(stem)[0]] = term
            named_elsewhere.add(term)
    telling = sorted(
        used,
        key=lambda c: (c.kind not in (ColumnKind.IDENTIFIER, ColumnKind.OTHER_NAME), c.kind != ColumnKind.ONE_VALUE),
    )
    homonyms = []
    for stem, group in groups.items():
        endings = [""] * len(group) if stem and (len(group) == 1 or choices.merge) else _endings(group, telling)
        start = _digest(stem) if key and key.kind == ColumnKind.IGNORED and not as_format_1 else stem
        for row, ending in zip(group, endings, strict=True):
            terms[row] = f"<{base}row/{start or '_'}{ending if as_format_1 or not ending else f'/{_digest(ending)}'}>"
        if stem and len(set(endings)) > 1:
            homonyms.append(group)
    if homonyms:
        first, second = homonyms[0][:2]
        more = f". {len(homonyms) - 1:,} others are repeated too" if homonyms[1:] else ""
        message = f"“{keys[second]}” is also on line {lines[first]}; the rows are kept as different things{more}"
        notes.repaired(message, lines[second])
    for row in groups.get("", []):
        notes.repaired("the row has no name, so it is called “Unnamed”", lines[row])
        names[row] = "Unnamed"
    naming = [column for column in used if column.kind == ColumnKind.NAME][:1] or name_parts(used)
    heading, keyed_by = (key.heading, [key]) if key else ("", naming)
    return Subjects(terms, names, identifiers, own_keys, heading, naming, keyed_by, stated, named_elsewhere)


def namespace_of(base: str) -> str:
    """What the IRIs of rows and columns start with."""
    return base if base.endswith(("/", "#", ":")) else f"{base}/"


def slug(text: str) -> str:
    """Letter case and spacing make no difference; "C" and "C++" stay apart."""
    plain = "-".join(text.casefold().replace("’", "'").split())
    if len(plain) > _MAX_SLUG_LENGTH:
        plain = f"{plain[:_MAX_SLUG_LENGTH]}-{_digest(plain)}"
    return re.sub(r"[^\w-]", lambda found: quote(found[0], safe=""), plain)


def _names(columns: list[Column], count: int) -> list[str]:
    parts = [column.said for column in name_parts(columns)] or [[""] * count]
    joined = [" ".join(words).strip() for words in zip(*parts, strict=True)]
    others = [cell.partition(";")[0] for cell in _first_known(columns, ColumnKind.OTHER_NAME, count)]
    candidates = zip(_first_known(columns, ColumnKind.NAME, count), joined, others, strict=True)
    return [" ".join(next(filter(None, row), "").split()) for row in candidates]


def _first_known(columns: list[Column], kind: ColumnKind, count: int) -> list[str]:
    cells = [column.said for column in columns if column.kind == kind] or [[""] * count]
    return [next(filter(None, row), "") for row in zip(*cells, strict=True)]


def _key(columns: list[Column]) -> Column | None:
    """Not small numbers: the first beetle of one table is not the first moth of another.

    A few gaps and repeats are borne, or one careless new row would change the IRI of every other.
    """
    identifiers = [
        column
        for column in columns
        if column.kind == ColumnKind.IDENTIFIER
        and not column.repeats
        and 2 * column.known.total() > len(column.cells)
        and column.share(_LOCAL_CODE.fullmatch) < 0.5
    ]
    return min(identifiers, key=lambda column: not column.is_headed("id|identifier"), default=None)


def _endings(group: list[int], columns: list[Column]) -> list[str]:
    """What tells rows of one name apart: a single column if one does, so that editing the others changes nothing."""
    contents = [repr(sorted((c.label.casefold(), c.said[row]) for c in columns if c.said[row])) for row in group]
    different = len(set(contents))
    if different == 1 and len(group) > 1:
        return [""] * len(group)
    for column in columns if different > 1 else []:
        endings = [slug(column.said[row]) for row in group]
        if len(set(endings)) == different:
            return [ending and f"/{ending}" for ending in endings]
    return [f"/{_digest(content)}" for content in contents]


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()

"""Each row's name and IRI. Both come from its content, so they outlive sorting, new rows and a new file name."""

import re
from collections import defaultdict
from dataclasses import dataclass
from hashlib import blake2b
from urllib.parse import quote

from rdfsearch.reading.notes import Notes
from rdfsearch.reading.tables.choices import Choices, Kind
from rdfsearch.reading.tables.columns import ABSOLUTE_IRI, Column, name_parts
from rdfsearch.reading.tables.values import node

_LONGEST_SLUG = 80


@dataclass
class Subjects:
    terms: list[str]
    names: list[str]
    key: str  # the heading of the column that gave the IRIs; empty for the names


def subjects_of(columns: list[Column], lines: list[int], base: str, choices: Choices, notes: Notes) -> Subjects:
    used = [column for column in columns if column.kind != Kind.IGNORED]
    names = _names(used, len(lines))
    key = next((column for column in columns if column.heading == choices.key), None) or _key(used)
    given = _first_known([column for column in used if column.kind == Kind.IRI], len(lines))
    terms = [(node(iri) or "") if ABSOLUTE_IRI.fullmatch(iri) else "" for iri in given]
    rows: dict[str, list[int]] = defaultdict(list)
    for row, identifier in enumerate(_first_known([key] if key else [], len(lines))):
        if not terms[row]:
            rows[slug(identifier or names[row])].append(row)
    telling = sorted(used, key=lambda c: (c.kind not in (Kind.IDENTIFIER, Kind.OTHER_NAME), c.kind != Kind.ONE_VALUE))
    namesakes = []
    for stem, group in rows.items():
        endings = [""] * len(group) if stem and (len(group) == 1 or choices.merge) else _endings(group, telling)
        for row, ending in zip(group, endings, strict=True):
            terms[row] = f"<{base}row/{stem or 'unnamed'}{ending or '/' * (not stem)}>"
        if stem and len(set(endings)) > 1:
            namesakes.append(group)
    if namesakes:
        first, second = namesakes[0][:2]
        more = f", as are those of {len(namesakes) - 1:,} more names" if namesakes[1:] else ""
        message = f"“{names[second]}” is also on line {lines[first]}; the rows are kept as different things{more}"
        notes.repaired(message, lines[second])
    for row in rows.get("", []):
        notes.repaired("the row has no name, so it is called “Unnamed”", lines[row])
        names[row] = "Unnamed"
    return Subjects(terms, names, key.heading if key else "")


def slug(text: str) -> str:
    """Letter case and spacing make no difference; "C" and "C++" stay apart."""
    plain = "-".join(text.casefold().replace("’", "'").split())
    if len(plain) > _LONGEST_SLUG:
        plain = f"{plain[:_LONGEST_SLUG]}-{_digest(plain)}"
    return re.sub(r"[^\w-]", lambda found: quote(found[0], safe=""), plain)


def _names(columns: list[Column], count: int) -> list[str]:
    def of_kind(kind: Kind) -> list[str]:
        return _first_known([column for column in columns if column.kind == kind], count)

    parts = [_first_known([column], count) for column in name_parts(columns)]
    joined = [" ".join(filter(None, words)) for words in zip(*parts, strict=True)] if parts else [""] * count
    others = [cell.partition(";")[0] for cell in of_kind(Kind.OTHER_NAME)]
    candidates = zip(of_kind(Kind.NAME), joined, others, of_kind(Kind.IDENTIFIER), strict=True)
    return [" ".join(next(filter(None, row), "").split()) for row in candidates]


def _first_known(columns: list[Column], count: int) -> list[str]:
    found = [""] * count
    for column in columns:
        found = [
            earlier or (cell if cell in column.known else "") for earlier, cell in zip(found, column.cells, strict=True)
        ]
    return found


def _key(columns: list[Column]) -> Column | None:
    """Not an identifier of small numbers: the first beetle of one table is not the first moth of another."""
    identifiers = (column for column in columns if column.kind == Kind.IDENTIFIER and column.is_unique)
    return next(
        (
            c
            for c in identifiers
            if c.known.total() == len(c.cells) and c.share(re.compile(r"[\d.]{1,6}").fullmatch) < 0.5
        ),
        None,
    )


def _endings(group: list[int], columns: list[Column]) -> list[str]:
    """What tells rows of one name apart: a single column if one does, so that editing the others changes nothing."""
    contents = [
        _digest(repr(sorted((c.label.casefold(), c.cells[row]) for c in columns if c.cells[row] in c.known)))
        for row in group
    ]
    different = len(set(contents))
    if different == 1 and len(group) > 1:
        return [""] * len(group)
    for column in columns if different > 1 else []:
        endings = [slug(column.cells[row]) if column.cells[row] in column.known else "" for row in group]
        if len(set(endings)) == different:
            return [ending and f"/{ending}" for ending in endings]
    return [f"/{content}" for content in contents]


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()

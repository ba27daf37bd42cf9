"""A spreadsheet that describes pictures: one row a file."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from kxsite.engine.formats.csv_writer import unguarded
from kxsite.engine.formats.report import Note
from kxsite.engine.formats.table_reader import Row, TableError, read_table
from kxsite.engine.formats.text import clean
from kxsite.engine.text.words import folded
from mediaretrieval.engine.dates import iso_date
from mediaretrieval.engine.images.annotation import Annotation, distinct_tags, quoted_tag, split_tags

# The headings of each field, folded and without spaces, the surest first.
_HEADINGS = {
    "file": "file filename files sourcefile filepath path imagefile imagename image photo picture name",
    "description": "description descriptions caption captionabstract imagedescription alttext title",
    "tags": "tags tag keywords keyword subject subjects labels",
    "credit": "credit credits creator photographer author artist",
    "licence": "licence license rights copyright",
    "date": "date datetaken taken capturedate datetimeoriginal datecreated",
    "camera": "camera cameramodel",
    "published": "published public",
    "digest": "sha",
}
# A plain "title" would be read back as the description of an image that has none.
_RELEASED_EXPORT_HEADER = "file,description,tags,credit,licence,page title,address,cluster,kind,published".split(",")
EXPORT_HEADER = [*_RELEASED_EXPORT_HEADER, "sha256", "date", "camera"]
_READ = "file, description, tags, credit, licence, date, camera and published"
_SEPARATORS = ";|"  # of tags
_PUBLISHED = re.compile(r"|y|yes|true|1|x|public|published|.*\d{4}.*", re.IGNORECASE)  # or a date of publication


class Annotated(NamedTuple):
    file: str  # a name or a path, with forward slashes
    annotation: Annotation
    line: int
    is_withheld: bool = False
    digest: str = ""  # of the file, which tells it from others of its name
    # The fields of which an exported row says all that is to be said: a curator may have erased the file's words.
    complete: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Sheet:
    rows: list[Annotated]
    notes: list[Note]


def read_sheet(name: str, data: bytes) -> Sheet:
    """Raises TableError if the file is no table, or lacks a column of files or anything to say about them."""
    table = read_table(name, data, is_header=_is_header)
    if not _is_header(table.header):
        found = ", ".join(filter(None, table.header))[:200]
        raise TableError(f"its header must have “file” and one of description, tags, credit, licence, but has: {found}")
    table = replace(table, rows=[Row(row.line, list(map(unguarded, row.cells))) for row in table.rows])
    columns = _columns(table.header)
    used = {column for field in columns.values() for column in field}
    notes = table.notes + [
        Note("skipped", name, f"the column “{heading or column + 1}” is none of those that are read: {_READ}")
        for column, heading in enumerate(table.header)
        if column not in used and any(row.cells[column] for row in table.rows)
    ]
    rows, is_export = [], set(_RELEASED_EXPORT_HEADER) <= set(table.header)
    complete = frozenset(field for field in columns if is_export and columns[field])
    separators = _SEPARATORS
    if not is_export and _commas_part_tags([row.cells[column] for row in table.rows for column in columns["tags"]]):
        separators = ",|"
        notes.append(Note("repaired", name, "the tags have commas and no semicolons, so they were split at the commas"))
    for row in table.rows:
        if file := _cell(row, columns["file"]).replace("\\", "/").removeprefix("./"):
            is_withheld = not _PUBLISHED.fullmatch(_cell(row, columns["published"]))
            digest = _cell(row, columns["digest"]).lower()
            rows.append(Annotated(file, _annotation(row, columns, separators), row.line, is_withheld, digest, complete))
            if (written := _cell(row, columns["date"])) and not rows[-1].annotation.date:
                notes.append(
                    Note("skipped", name, f"the date “{written}” is unclear; write it as 2012-06-03", row.line)
                )
        else:
            notes.append(Note("skipped", name, "it names no file", row.line))
    if not table.rows:
        notes.append(Note("skipped", name, "it has a header but no rows under it"))
    return Sheet(rows, notes)


def tag_cell(tags: list[str]) -> str:
    """A sheet without a semicolon has its tags split at commas, so "Washington, D.C." alone is given one."""
    written = (quoted_tag(tag, _SEPARATORS) for tag in tags)
    return "; ".join(written) + (";" if len(tags) == 1 and "," in tags[0] else "")


def _is_header(cells: list[str]) -> bool:
    columns = _columns(cells)
    del columns["digest"]
    return bool(columns.pop("file")) and any(columns.values())


def _columns(header: list[str]) -> dict[str, list[int]]:
    """Each field's columns, the surest first. Numbered ones count, such as "Tag 1" and "Tag 2"."""
    plain = [re.sub(r"[\d ]", "", folded(heading.partition("(")[0])) for heading in header]
    columns = {
        field: [column for wanted in headings.split() for column, heading in enumerate(plain) if heading == wanted]
        for field, headings in _HEADINGS.items()
    }
    return columns | {"file": columns["file"][:1]}


def _commas_part_tags(cells: list[str]) -> bool:
    """Beside semicolons, or in a single cell, a comma belongs to its tag: "Washington, D.C."."""
    return not any(";" in cell for cell in cells) and len({cell for cell in cells if "," in cell}) > 1


def _annotation(row: Row, columns: dict[str, list[int]], separators: str) -> Annotation:
    tags = distinct_tags(tag for column in columns["tags"] for tag in split_tags(row.cells[column], separators))
    description, credit, licence = (_cell(row, columns[field]) for field in ("description", "credit", "licence"))
    date, camera = iso_date(_cell(row, columns["date"])), _cell(row, columns["camera"])
    return Annotation(description, tags, credit, licence, date, camera)


def _cell(row: Row, columns: list[int]) -> str:
    return next((clean(row.cells[column]) for column in columns if row.cells[column]), "")

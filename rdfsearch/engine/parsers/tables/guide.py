"""A sheet that describes the columns of another table, or their values, and lists no things itself."""

import re
from dataclasses import dataclass

from kxsite.engine.formats.table_reader import Table
from kxsite.engine.text.words import folded
from rdfsearch.engine.parsers.tables.headings import worded

# Headings, folded. Of several for one role, the first counts.
_ROLES = {
    "value": r"((character|trait|feature) )?(value|state)( name)?",
    "column": r"(character|column|trait|feature|facet|variable|field|attribute|descriptor)( name)?|heading",
    "label": r"(filter |display |short )?(label|name)",
    "wording": r"question( text)?|wording|friendly text|prompt",
    "hint": r"hint|help( text)?|tip|how to (see|observe|measure)( it)?",
    "definition": r"definition|meaning|explanation|description",
    "ease": r"ease( of \w+)?|difficulty",
    "group": r"((character|trait|feature) )?(group|category|section)",
    "order": r"(sort |display )?order|position",
    "unit": r"units?",
    "picture": r"(image|picture|photo|illustration|drawing)( ?(file|name|url))*",
    "condition": r"depends on|only if|applies (only )?if|dependency",
}
_OF_A_KEY = {"wording", "hint", "ease", "condition"}


@dataclass
class GuideRow:
    line: int
    cells: dict[str, str]  # by role


@dataclass
class Guide:
    title: str
    rows: list[GuideRow]

    @classmethod
    def of(cls, title: str, table: Table) -> "Guide | None":
        """None for any other table, such as a long one of taxon, trait and value."""
        roles = {role: at for at, role in reversed(list(enumerate(map(_role, table.header)))) if role}
        is_glossary = not roles.keys().isdisjoint({"definition", "picture"}) and len(roles) == len(table.header)
        is_glossary &= "label" not in roles  # which may be the name of a taxon
        if "column" not in roles or not (is_glossary or not _OF_A_KEY.isdisjoint(roles)):
            return None
        rows = [GuideRow(row.line, {role: row.cells[at] for role, at in roles.items()}) for row in table.rows]
        return cls(title, [row for row in rows if row.cells["column"]])


def _role(heading: str) -> str:
    words = folded(worded(heading))
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, words)), "")

"""The sheets that describe columns, applied to the columns of a dataset's tables."""

import re
from collections.abc import Iterator

from kxsite.engine.formats.rdf_writer import literal
from kxsite.engine.formats.report import Note
from kxsite.engine.text.words import folded
from rdfsearch.engine.graph.curation import LABEL, NAMESPACE, facet_node, path_key
from rdfsearch.engine.graph.tensor import Statement
from rdfsearch.engine.keys.annotations import character_statements
from rdfsearch.engine.keys.model import Character, Kind, Picture, State, main, plain
from rdfsearch.engine.parsers.tables import cells
from rdfsearch.engine.parsers.tables.guide import Guide, GuideRow
from rdfsearch.engine.parsers.tables.lineage import Lineage
from rdfsearch.engine.parsers.tables.matching import heading_key
from rdfsearch.engine.parsers.tables.pictures import named_in
from rdfsearch.engine.parsers.tables.subjects import slug
from rdfsearch.engine.parsers.tables.values import typed

TRUNCATED_FROM = 30  # letters; databases cut long headings short
_EASE = {"never": 0, "very hard": 1, "hard": 2, "difficult": 2, "moderate": 3, "medium": 3, "easy": 4, "very easy": 5}
_EASE |= {str(grade): max(6 - grade, 1) for grade in range(1, 11)}  # 1 is the easiest
_END_OF_RANGE = re.compile(r"(?i)\b(min|max)(imum)?\b ?")


def row_statements(guide: Guide) -> Iterator[Statement]:
    """Its rows as they stand, so that a new version of the sheet is known by them and can be compared."""
    for row in guide.rows:
        node = f"<{NAMESPACE}described/{slug(row.cells['column'])}/{slug(row.cells.get('value', ''))}>"
        yield from ((node, f"<{NAMESPACE}described/{role}>", literal(cell)) for role, cell in row.cells.items() if cell)


class ColumnGuide:
    """Takes the sheets in turn. Where two speak of the same thing, the later one counts."""

    def __init__(self, lineage: Lineage) -> None:
        columns = [column for table in lineage.tables for column in table.columns if column.is_present]
        self._by_heading = {heading_key(column.heading): column.predicate for column in columns}
        self._characters: dict[str, Character] = {}  # by predicate
        self._labels: dict[str, str] = {}

    def add(self, guide: Guide) -> list[Note]:
        notes = [] if guide.rows else [Note("skipped", guide.title, "it has a header but no rows under it")]
        for position, row in enumerate(guide.rows, 1):
            if (predicate := self._predicate(row.cells["column"])) is None:
                message = f"the description of “{row.cells['column']}”, since no table has such a column"
                notes.append(Note("skipped", guide.title, message, row.line))
            elif predicate and "value" in row.cells and row.cells["value"]:
                self._describe_value(self._character(predicate), row.cells)
            elif predicate:
                faults = self._describe(predicate, row, position)
                notes += [Note("skipped", guide.title, fault, row.line) for fault in faults]
        return notes

    def statements(self) -> Iterator[Statement]:
        predicates = {character: predicate for predicate, character in self._characters.items()}
        for character in predicates:
            yield from character_statements(character, predicates, _spelling)
        yield from ((facet_node(path_key(predicate)), LABEL, literal(name)) for predicate, name in self._labels.items())

    def _describe(self, predicate: str, row: GuideRow, position: int) -> Iterator[str]:
        """Yields what it could not use."""
        character, said = self._character(predicate), {role: cell for role, cell in row.cells.items() if cell}
        is_end = heading_key(said["column"]) not in self._by_heading  # one of two columns that were read as a range
        wording = _END_OF_RANGE.sub("", said.get("wording", "")) if is_end else said.get("wording", "")
        character.wording = plain(" ".join(wording.split())) or character.wording
        character.hint = plain(said.get("hint") or said.get("definition", "")) or character.hint
        character.group = said.get("group", "")[:1].upper() + said.get("group", "")[1:] or character.group
        character.unit = said.get("unit", character.unit)
        character.order = int(said["order"][:9]) if said.get("order", "").isdecimal() else position
        character.pictures = list(map(Picture, named_in(said.get("picture", "")))) or character.pictures
        if "label" in said:
            self._labels[predicate] = said["label"]
        if "ease" in said and (ease := _EASE.get(folded(said["ease"]))) is not None:
            character.ease = ease
        elif "ease" in said:
            yield f"the ease “{said['ease']}”. Write 1 for the easiest to 5 for the hardest, or “never”"
        if "condition" in said:
            heading, _, values = re.sub(r"\s*(=| is )\s*", ":", said["condition"], count=1).partition(":")
            if controlling := self._predicate(heading):
                names = re.split(r"\s*(?:[;|]| or )\s*", values.strip()) if values.strip() else ["yes", "present"]
                other = self._character(controlling)
                character.only_if[other] = [_state(other, name) for name in names]
            else:
                yield f"the condition “{said['condition']}”. Write a column and its values, such as “Wings: yes”"

    def _describe_value(self, character: Character, said: dict[str, str]) -> None:
        state = _state(character, said["value"])
        texts = (said.get(role, "") for role in ("label", "wording", "definition", "hint"))
        state.definition = plain(". ".join(text.rstrip(".") for text in texts if text))
        state.pictures = list(map(Picture, named_in(said.get("picture", ""))))

    def _character(self, predicate: str) -> Character:
        return self._characters.setdefault(predicate, Character({}, Kind.UNTYPED))

    def _predicate(self, heading: str) -> str | None:
        """Empty for a column that is no facet, such as the name."""
        key = heading_key(heading)
        cut_short = (known for known in self._by_heading if len(known) >= TRUNCATED_FROM and key.startswith(known))
        options = (key, _END_OF_RANGE.sub("", key).strip(), *cut_short)
        return next((self._by_heading[option] for option in options if option in self._by_heading), None)


def _state(character: Character, name: str) -> State:
    if not (found := next((state for state in character.states if main(state.name) == name), None)):
        character.states.append(found := State(plain(name)))
    return found


def _spelling(state: State) -> list[str]:
    """A column of yes and no holds those as truth values."""
    name = main(state.name)
    return [literal(name), *(typed(str(answer).lower(), "boolean") for answer in cells.answers({name}).values())]

"""Which shape a table is read in: the one that a curator chose, the one that it had before, or a guess."""

from dataclasses import replace

from rdfsearch.engine.parsers.notes import Notes
from rdfsearch.engine.parsers.tables import ranges, shapes
from rdfsearch.engine.parsers.tables.choices import Choices, ColumnKind, Layout
from rdfsearch.engine.parsers.tables.columns import Column
from rdfsearch.engine.parsers.tables.matching import heading_key
from rdfsearch.engine.parsers.tables.memory import KnownTable
from rdfsearch.engine.parsers.tables.preview import TablePreview
from rdfsearch.engine.parsers.tables.recognition import SourceTables

_READ_AS = {
    Layout.ROWS: "each row was read as a thing",
    Layout.COLUMNS: "each column was read as a thing, and each row as a trait",
    Layout.LONG: "each row was read as one value of one thing",
}
_TO_CHOOSE = "on the file's page or with"


class Reshaper:
    """Edits hang on a table's rows and columns, so a table that is known keeps its shape whatever is guessed now."""

    def __init__(self, columns: list[Column], lines: list[int], header_line: int, source: SourceTables) -> None:
        self._columns, self._lines, self._header_line, self._source = columns, lines, header_line, source
        self._guess = shapes.Guess(Layout.ROWS, True) if source.as_format_1 else shapes.guessed(columns)
        self._shaped: dict[Layout, tuple[list[Column], list[int], Notes]] = {}
        self._readings: dict[str, str] = {}
        self._doubts: dict[str, str] = {}

    @property
    def likeliest_columns(self) -> list[Column]:
        """What the table is recognised by, before its own choices are known."""
        common = Choices.of(self._source.overrides, "").layout
        return self._in(Layout(common) if common else self._guess.layout)[0]

    def read(self, known: KnownTable, choices: Choices, notes: Notes) -> tuple[list[Column], list[int]]:
        """The columns, with a cell for each thing, and the line of each thing."""
        if not known.terms:
            known.layout, known.joins_ranges = self._guess.layout.value, not self._source.as_format_1
        layout = Layout(choices.layout) if choices.layout else self._usual_layout(known, notes)
        self._readings["layout"] = layout.value
        columns, lines, remarks = self._in(layout)
        notes.repeat(remarks.listed())
        if self._source.as_format_1:
            return columns, lines
        columns = [
            column
            if choices.kind_of(column.heading) == ColumnKind.DATE
            else ranges.with_dates_as_ranges(column, lines, notes)
            for column in columns
        ]
        return ranges.with_ranges_joined(columns, self._pairs_to_join(columns, known, choices, notes)), lines

    def shown_in(self, preview: TablePreview) -> TablePreview:
        return replace(preview, readings=self._readings, doubts=self._doubts | preview.doubts)

    def _in(self, layout: Layout) -> tuple[list[Column], list[int], Notes]:
        if layout not in self._shaped:
            notes = Notes("")
            self._shaped[layout] = *shapes.reshaped(self._columns, self._lines, layout, notes), notes
        return self._shaped[layout]

    def _usual_layout(self, known: KnownTable, notes: Notes) -> Layout:
        """A curator may also have turned the sheet itself, and then the guess finds the old headings."""
        before, guess = Layout(known.layout), self._guess
        old = {heading_key(column.heading) for column in known.columns if column.is_present}
        layout = before
        if guess.layout != before:
            layout = max((before, guess.layout), key=lambda each: self._share_known(each, old))
        known.layout = layout.value
        if not guess.is_sure or (layout != guess.layout and layout == Layout.ROWS):
            self._doubts["layout"] = ""
            message = f"the table's shape is not certain, and {_READ_AS[layout]}. Choose {_TO_CHOOSE} --layout"
            notes.repaired(message, self._header_line)
        elif layout != Layout.ROWS:
            notes.repaired(f"{_READ_AS[layout]}. You can change that {_TO_CHOOSE} --layout", self._header_line)
        return layout

    def _share_known(self, layout: Layout, old: set[str]) -> float:
        new = {heading_key(column.heading) for column in self._in(layout)[0]}
        return len(new & old) / len(new | old)

    def _pairs_to_join(
        self, columns: list[Column], known: KnownTable, choices: Choices, notes: Notes
    ) -> list[tuple[Column, Column]]:
        """Never a column that is withheld, or whose kind a curator has chosen."""
        if not (pairs := ranges.range_pairs(columns)):
            return []
        option = self._readings["ranges"] = choices.ranges or ("joined" if known.joins_ranges else "apart")
        if option == "apart":
            if not choices.ranges:
                low, high = pairs[0]
                advice = f"You can join them {_TO_CHOOSE} --ranges joined"
                notes.repaired(f"“{low.heading}” and “{high.heading}” stay two columns. {advice}", self._header_line)
            return []
        withheld = [old for old in known.columns if old in self._source.lineage.withheld]
        kept = {heading_key(heading) for heading in [*choices.kinds, *(old.heading for old in withheld)]}
        pairs = [pair for pair in pairs if kept.isdisjoint(heading_key(column.heading) for column in pair)]
        for low, high in [] if choices.ranges else pairs:
            advice = f"You can part them {_TO_CHOOSE} --ranges apart"
            notes.repaired(f"“{low.heading}” and “{high.heading}” were read as one range. {advice}", self._header_line)
        return pairs

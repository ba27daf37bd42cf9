"""Whatever a curator does, nothing withheld is shown, and no edit is dropped without a word."""

import copy
import csv
import io
import random
from dataclasses import dataclass, field
from itertools import count
from unittest import mock

import pytest

from rdfsearch.engine.edits.difference import Wording
from rdfsearch.engine.parsers.tables.choices import Choices
from rdfsearch.models import Override
from rdfsearch.services import sources, table_choices
from rdfsearch.services.builds import INDEX
from rdfsearch.services.edits import conflicts, facets, history, statements
from rdfsearch.services.edits.working_copy import WorkingCopy
from rdfsearch.services.graph import Curated
from rdfsearch.services.parsed import ParsedCache
from tests.equality import assert_same
from tests.rdfsearch.versions.curator import attached

SEEDS, STEPS = [0, 26, 44, 45, 60], 20
HEADINGS = {
    "name": ["Name", "name", "Common name", "Bird"],
    "length": ["Length", "LENGTH", "Length (cm)", "Body length"],
    "colour": ["Colour", "Color", "Colours", "Plumage"],
    "site": ["Nest site", "Nest sites", "nest_site", "Breeds at"],
    "email": ["E-mail", "Email", "Contact"],
}
COLOURS = ["brown", "grey", "red", "white"]


@dataclass
class History:
    """The curator's master sheet, and what they expect. Lengths, sites and addresses are unique, so easily found."""

    me: object
    rng: random.Random
    numbers: count = field(default_factory=lambda: count(1000))
    rows: list = field(default_factory=list)
    headings: dict = field(default_factory=lambda: {column: names[0] for column, names in HEADINGS.items()})
    versions: dict = field(default_factory=dict)
    withheld: set = field(default_factory=set)
    withheld_columns: set = field(default_factory=set)
    colourless: set = field(default_factory=set)  # (row, colour)
    superseded: set = field(default_factory=set)  # by a later correction of the same cell
    corrections: dict = field(default_factory=dict)  # value → row

    def cell(self, column):
        number = next(self.numbers)
        made = {"name": f"Bird {number}", "length": f"{number}", "site": f"cliff{number}", "email": f"p{number}@x.org"}
        return made.get(column) or self.rng.choice(COLOURS)

    def add_row(self):
        self.rows.append({"id": next(self.numbers)} | {column: self.cell(column) for column in HEADINGS})

    def upload(self):
        self.rng.shuffle(self.rows)
        columns = ["name", *self.rng.sample(list(HEADINGS)[1:], 4)]
        lines = [[row[column] for column in columns] for row in [self.headings, *self.rows]]
        csv.writer(text := io.StringIO()).writerows(lines)
        name, dataset = f"{next(self.numbers)}.csv", self.me.dataset
        self.versions[name] = copy.deepcopy((self.rows, self.headings))
        if source := dataset.sources.first():
            (original,) = sources.store_files(dataset, [(name, io.BytesIO(text.getvalue().encode()))])
            sources.add_version(source, original)
            sources.use_as_version(dataset.files.get(digest=original.digest), source)
        else:
            sources.take_files(dataset, [attached(name, text.getvalue())], "", sources.Intent.ASK)

    def new_version(self):
        for _ in range(self.rng.randint(1, 5)):
            row, column = self.rng.choice(self.rows), self.rng.choice(list(HEADINGS))
            match self.rng.choice(["cell", "cell", "rename", "heading", "add", "namesake", "remove"]):
                case "cell":
                    row[column] = self.cell(column)
                case "rename":
                    row["name"] = self.cell("name")
                case "heading":
                    self.headings[column] = self.rng.choice(HEADINGS[column])
                case "remove" if len(self.rows) > 4:
                    self.rows.remove(row)
                case change:
                    self.add_row()
                    self.rows[-1]["name"] = row["name"] if change == "namesake" else self.rows[-1]["name"]
        self.upload()

    def go_back(self):
        if files := list(self.me.dataset.files.filter(state="replaced")):
            sources.restore_file(file := self.rng.choice(files))
            self.rows, self.headings = copy.deepcopy(self.versions[file.name])

    def unpublish_and_replace(self):
        self.rng.choice([sources.unpublish_file, sources.delete_file])(self.me.file)
        self.me.run_jobs()
        self.new_version()

    def edit(self):
        """Half of the time, a new version comes before the edit is built."""
        row, column = self.rng.choice(self.rows), self.rng.choice(["length", "site", "colour"])
        working_copy = WorkingCopy(self.me.dataset, INDEX.load(self.me.dataset))
        lines = statements.lines_about(working_copy, node) if (node := self.node_of(row)) else []
        if line := next((line for line in lines if line.holds and line.value == row[column]), None):
            if column != "colour" and self.rng.random() < 0.6:
                self.corrections[value := self.cell(column)] = row["id"]
                self.record(statements.correct(working_copy, line, value))
            else:
                self.record(statements.retract(working_copy, line))
            self.withheld |= set() if column == "colour" else {row[column]}
            self.colourless |= {(row["id"], row[column])} if column == "colour" else set()
        if self.rng.random() < 0.5:
            self.new_version()

    def withhold_column(self):
        column, file = self.rng.choice(["email", "site"]), self.me.file
        if column == "email" or self.rng.random() < 0.5:
            title = table_choices.previews_of(file)[0].title
            kinds = {**Choices.of(file.source.choices, title).kinds, self.headings[column]: "ignored"}
            table_choices.choose(file, title, Choices(kinds=kinds))
            self.withheld_columns.add(column)
            return
        working_copy = WorkingCopy(self.me.dataset, INDEX.load(self.me.dataset))
        for row in facets.facet_rows(working_copy):
            if row.name.startswith(("Nest", "Breeds")) and not row.is_hidden:
                self.record(facets.hide(working_copy, [row]))
                self.withheld_columns.add(column)

    def keep_corrections(self):
        if rows := list(self.me.dataset.conflicts.filter(conflict="changed")):
            self.record(conflicts.settle(WorkingCopy(self.me.dataset, INDEX.load(self.me.dataset)), rows, "mine"))

    def record(self, draft):
        self.superseded |= {said[2].split('"')[1] for said in draft.settled if not draft.wanted[said]}
        history.record(draft, self.me.client.user, self.me.dataset.revision)

    def node_of(self, row):
        """By its name, or among namesakes by a cell that only it has."""
        wording = Wording(self.me.built().graph)
        nodes = [node for node in wording.rows.values() if wording.name(node) == row["name"]]
        marks = {row[column] for column in ("length", "site", "email")}
        if len(nodes) > 1:
            nodes = [node for node in nodes if marks & set(map(wording.values, wording.cells.row(node).values()))]
        return nodes[0] if nodes else None

    def check(self):
        public, dataset = self.me.public(), self.me.dataset
        self.check_against_reading_again()
        assert [value for value in self.withheld if f'"{value}"' in public] == []
        assert not ("site" in self.withheld_columns and "cliff" in public)
        assert not ("email" in self.withheld_columns and "x.org" in public)
        assert dataset.entity_count == len(self.rows)
        wording = Wording(self.me.built().graph)
        cells = {node: list(map(wording.values, wording.cells.row(node).values())) for node in wording.rows.values()}
        assert not any(";" in cell for row in cells.values() for cell in row)
        for row in self.rows:
            if (row["id"], row["colour"]) in self.colourless and (node := self.node_of(row)):
                assert row["colour"] not in cells[node]
        reported = {row.value.split('"')[1] for row in dataset.conflicts.filter(state=Override.State.ADDED)}
        for value in self.corrections.keys() - self.superseded:
            assert (value in reported) != any(value in row for row in cells.values())

    def check_against_reading_again(self):
        with mock.patch.object(ParsedCache, "get", return_value=None):
            assert_same(self.me.built().graph, Curated.of(self.me.dataset).graph)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_history(empty, seed, monkeypatch):
    monkeypatch.setattr("rdfsearch.services.parsed.MIN_STATEMENTS", 0)
    story = History(empty, random.Random(seed))
    for _ in range(6):
        story.add_row()
    story.upload()
    story.check()
    steps = [story.edit] * 4 + [story.new_version] * 2
    steps += [story.withhold_column, story.go_back, story.unpublish_and_replace, story.keep_corrections]
    for _ in range(STEPS):
        story.rng.choice(steps)()
        story.check()
    assert story.withheld or story.colourless

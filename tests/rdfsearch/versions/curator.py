"""A curator who uploads versions of a sheet and edits in between, and what visitors see of it."""

import csv
import io
from collections import defaultdict
from dataclasses import replace

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile

from rdfsearch.engine.edits.difference import Wording
from rdfsearch.engine.parsers.tables.choices import Choices
from rdfsearch.services import sources, table_choices
from tests.rdfsearch.admin.pages import Page, Pages, words
from tests.rdfsearch.graphs import ntriples

TRAITS = """Name,Length,Weight,Colour,Nest site,Recorder
Osprey,55,300,brown,Loch Garten,ann@example.org
Kestrel,34,190,red,church tower,bob@example.org
Hobby,32,210,grey,crow's nest,cat@example.org
Merlin,28,180,grey,heather,dan@example.org
Buzzard,54,780,brown,tall oak,eve@example.org
"""


def workbook(hidden_rows=(), hidden_columns="", **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        for row in csv.reader(io.StringIO(text)):
            sheet.append(row)
        for number in hidden_rows:
            sheet.row_dimensions[number].hidden = True
        for letter in hidden_columns:
            sheet.column_dimensions[letter].hidden = True
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def attached(name, content):
    return SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())


class Curator(Pages):
    @property
    def file(self):
        return self.dataset.files.filter(state="in use").earliest("source")

    def get(self, path):
        return Page.of(self.client, self.client.get(f"{self.dataset.manage_url}{path}", follow=True))

    def upload(self, name, content):
        self.client.post(self.dataset.manage_url, {"upload": attached(name, content)})
        self.built()

    def replace(self, content, name="next.csv"):
        sources.take_files(self.dataset, [attached(name, content)], "", sources.Intent.REPLACE)
        self.built()

    def propose(self, content, name="next.csv"):
        self.client.post(f"{self.dataset.manage_url}sources/{self.file.source_id}", {"upload": attached(name, content)})
        self.built()

    def review(self):
        """Section → its rows."""
        sections = self.get("review").soup.select("#review section[id]")
        return {each["id"]: [words(row) for row in each.select("tbody tr, .tags span")] for each in sections}

    def decide(self, action, **given):
        seen = self.get("review").soup.select_one("[name=seen]")["value"]
        self.client.post(f"{self.dataset.manage_url}review", {"action": action, "seen": seen, **given})
        self.built()

    def choose(self, table=0, **choices):
        file = self.file
        title = table_choices.previews_of(file)[table].title
        table_choices.choose(file, title, replace(Choices.of(table_choices.overrides_of(file), title), **choices))
        self.built()

    def correct(self, entity, line, value):
        self.entity(entity).follow(f"Correct {line}").press("Save", value=value)
        self.built()

    def retract(self, entity, line):
        self.entity(entity).press(f"Retract {line}")
        self.built()

    def add(self, entity, name, value):
        self.entity(entity).press("Add", name=name, value=value)
        self.built()

    def conflicts(self):
        return self.open(f"dataset/{self.dataset.pk}/conflicts/")

    def settle(self, button):
        self.conflicts().press(button)
        self.built()

    def public(self):
        """Every statement that visitors can reach, as text."""
        return ntriples(self.built().shown)

    def table(self):
        """Name → for each entity of that name, property → values."""
        wording, found = Wording(self.built().shown), defaultdict(list)
        for term in wording.rows.values():
            said = {wording.heading(column): wording.values(cell) for column, cell in wording.cells.row(term).items()}
            found[wording.name(term)].append(said | {"IRI": term})
        return found

    def row(self, name):
        (row,) = self.table()[name]
        return row

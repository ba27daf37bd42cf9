"""The forms for uploading files, and for correcting how a table was read."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.core.paginator import Page

from kxsite.engine.formats.archives import JUNK_NAMES, is_os_junk
from kxsite.forms import ManyFilesField, ManyFilesInput
from rdfsearch.engine.parsers.tables.choices import OPTIONS, Choices, ColumnKind
from rdfsearch.engine.parsers.tables.preview import ColumnPreview, TablePreview

COLUMNS_PER_PAGE = 100
KIND_NAMES = {
    ColumnKind.NAME: "Name",
    ColumnKind.OTHER_NAME: "Other names",
    ColumnKind.DESCRIPTION: "Description",
    ColumnKind.PICTURE: "Picture",
    ColumnKind.PICTURE_CREDIT: "Picture's credit",
    ColumnKind.PICTURE_LICENCE: "Picture's licence",
    ColumnKind.IDENTIFIER: "Identifier",
    ColumnKind.IRI: "IRI",
    ColumnKind.NUMBER: "Number",
    ColumnKind.DATE: "Date",
    ColumnKind.MONTHS: "Months",
    ColumnKind.YES_NO: "Yes or no",
    ColumnKind.ONE_VALUE: "One value",
    ColumnKind.SEVERAL_VALUES: "Several values",
    ColumnKind.IGNORED: "Ignored",
}


def validate_base(base: str) -> None:
    if base and not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*:[^\s<>\"]+", base):
        raise ValidationError("The base must be an absolute IRI, such as https://example.org/")


class SourceFilesForm(forms.Form):
    upload = ManyFilesField(
        label="Files",
        required=False,
        help_text="Spreadsheets (XLSX, XLS, ODS, CSV), keys (SDD, DELTA, Clavis, Darwin Core), pictures, or RDF in any "
        "usual format. They may be in a .zip or .gz.",
    )
    folder = ManyFilesField(
        label="Or a folder",
        required=False,
        widget=ManyFilesInput({"webkitdirectory": True, "data-junk-names": JUNK_NAMES}),
    )
    base = forms.CharField(
        label="Base IRI",
        required=False,
        max_length=2000,
        validators=[validate_base],
        help_text="Only for files with relative addresses: the site that they came from.",
    )

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        chosen = [*given.get("upload", []), *given.get("folder", [])]
        given["upload"] = [file for file in chosen if not is_os_junk(file.name)]
        if not given["upload"]:
            raise ValidationError("Choose at least one file.")
        return given


class NewDatasetForm(SourceFilesForm):
    title = forms.CharField(max_length=200, required=False, help_text="Left empty, it is taken from the first file.")

    field_order = ["upload", "folder", "title", "base"]


class EmptyDatasetForm(forms.Form):
    title = forms.CharField(label="Name of the key", max_length=200, widget=forms.TextInput({"id": "key_title"}))


class VersionForm(forms.Form):
    upload = forms.FileField(
        label="File",
        allow_empty_file=True,
        help_text="It may have any name. You will see what changes before it goes live.",
    )


class TableForm(forms.Form):
    """Has fields for one page of the columns, and leaves the choices for the others as they are."""

    wanted = forms.BooleanField(label="Read this table", required=False)
    layout = forms.ChoiceField(label="The table has", required=False)
    ranges = forms.ChoiceField(label="Read a minimum and a maximum", required=False)
    commas = forms.ChoiceField(label="Cells such as 1,3", required=False)
    decimal = forms.ChoiceField(label="Numbers such as 1.234", required=False)
    dates = forms.ChoiceField(label="Dates such as 01/02/2024", required=False)
    key = forms.ChoiceField(
        label="Things are told apart by",
        required=False,
        help_text="Rows of other tables with the same value are the same thing. Changing it changes their addresses.",
    )
    merge = forms.BooleanField(label="Rows that share it are one thing", required=False)

    def __init__(self, data: Any, table: TablePreview, columns: Page[ColumnPreview], choices: Choices) -> None:
        super().__init__(
            data, initial=vars(choices) | {"wanted": table.is_read if choices.wanted is None else choices.wanted}
        )
        self.table, self.choices = table, choices
        self.shown = dict(enumerate(columns, columns.start_index()))
        headings = dict.fromkeys(filter(None, [*(column.heading for column in table.columns), choices.key]))
        automatic = "Automatic" if choices.key else f"Automatic: {table.key or 'their names'}"
        self._offer("key", [("", automatic), *zip(headings, headings, strict=True)])
        for name, options in OPTIONS.items():
            taken = None if getattr(choices, name) else options.get(table.readings.get(name, ""))
            unset = "Choose…" if name in table.doubts else f"{taken} (automatic)" if taken else "Automatic"
            self._offer(name, [("", unset), *options.items()])
        for number, column in self.shown.items():
            chosen = choices.kind_of(column.heading)
            automatic = "Automatic" if chosen else f"{KIND_NAMES[ColumnKind(column.kind)]} (automatic)"
            self.fields[f"kind_{number}"] = forms.ChoiceField(
                required=False,
                initial=chosen,
                choices=[("", automatic), *KIND_NAMES.items()],
                widget=forms.Select({"aria-label": f"Read {column.heading} as"}),
            )
            self.fields[f"unit_{number}"] = forms.CharField(
                required=False,
                initial=choices.units.get(column.heading),
                max_length=20,
                widget=forms.TextInput(
                    {"aria-label": f"Unit of {column.heading}", "placeholder": column.unit or "unit"}
                ),
            )

    def columns(self) -> Iterator[tuple[ColumnPreview, forms.BoundField, forms.BoundField]]:
        for number, column in self.shown.items():
            yield column, self[f"kind_{number}"], self[f"unit_{number}"]

    def settings(self) -> list[forms.BoundField]:
        """Those that the table has a use for and that are not asked as questions."""
        kinds = {column.kind for column in self.table.columns}
        needed = {
            "layout": "layout" in self.table.readings,
            "ranges": "ranges" in self.table.readings,
            "commas": False,
            "decimal": ColumnKind.NUMBER in kinds,
            "dates": ColumnKind.DATE in kinds,
            "key": kinds,
            "merge": kinds,
        }
        names = [name for name, is_needed in needed.items() if is_needed or getattr(self.choices, name)]
        return [self[name] for name in [*names, "wanted"] if name not in self.table.doubts]

    def questions(self) -> list[tuple[str, forms.BoundField]]:
        return [(cell, self[name]) for name, cell in self.table.doubts.items()]

    def chosen(self) -> Choices:
        given = self.cleaned_data
        is_left_alone = self.choices.wanted is None and given["wanted"] == self.table.is_read
        return replace(
            Choices(**{name: given[name] for name in (*OPTIONS, "key", "merge")}),
            kinds=self._by_heading("kind", dict(self.choices.kinds)),
            units=self._by_heading("unit", dict(self.choices.units)),
            wanted=None if is_left_alone else given["wanted"],
        )

    def _offer(self, name: str, options: list[tuple[str, str]]) -> None:
        cast(forms.ChoiceField, self.fields[name]).choices = options

    def _by_heading(self, field: str, before: dict[str, str]) -> dict[str, str]:
        given = {column.heading: self.cleaned_data[f"{field}_{number}"] for number, column in self.shown.items()}
        shown = {heading.casefold() for heading in given}
        others = {heading: value for heading, value in before.items() if heading.casefold() not in shown}
        return others | {heading: value for heading, value in given.items() if value}

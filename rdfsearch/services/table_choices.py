"""What a curator has chosen for a source's tables, and how a file's tables were last read."""

from dataclasses import asdict
from typing import Any

from django.db import transaction

from rdfsearch.engine.parsers.tables.choices import EVERY_TABLE, Choices, ColumnKind, ColumnOverrides
from rdfsearch.engine.parsers.tables.preview import TablePreview
from rdfsearch.models import Source, SourceFile
from rdfsearch.services import datasets

MAX_PREVIEWS = 100  # for one file, such as an archive of many tables


def overrides_of(file: SourceFile) -> ColumnOverrides:
    return file.source.choices if file.source else file.choices


def previews_of(file: SourceFile) -> list[TablePreview]:
    return list(map(TablePreview.from_json, file.previews))


def stored(previews: list[TablePreview]) -> list[dict[str, Any]]:
    """The tables that need a choice come first, so that they are never beyond the limit."""
    return list(map(asdict, sorted(previews, key=lambda preview: not preview.doubts)[:MAX_PREVIEWS]))


@transaction.atomic
def choose(file: SourceFile, title: str, choices: Choices) -> bool:
    """Have one table read in another way. Returns whether that is a change."""
    file.dataset.lock()  # first, as a build does, or the two could wait for each other
    source = Source.objects.defer("memory").get(files=file)
    before = Choices.of(source.choices, title)
    if choices == before:
        return False
    source.choices = {**source.choices, title: asdict(choices)}
    source.save(update_fields=["choices"])
    is_in_use = source.files.filter(state=SourceFile.State.IN_USE).exists()
    datasets.rebuild(file.dataset, withdrawal=is_in_use and _hides_more(choices, before))
    return True


def choose_for_all(file: SourceFile, choices: Choices) -> bool:
    """Apply what `choices` sets to each of the tables. Returns whether the caller must revise the dataset."""
    given = {name: value for name, value in asdict(choices).items() if value}
    owner = file.source if file.source and file.state == SourceFile.State.IN_USE else file
    before, owner.choices = owner.choices, overlaid(owner.choices, {EVERY_TABLE: given} if given else {})
    if owner.choices == before:
        return False
    owner.save(update_fields=["choices"])
    return owner is not file


def ignoring(overrides: ColumnOverrides, headings: list[str]) -> dict[str, Any]:
    kinds = dict.fromkeys(headings, ColumnKind.IGNORED.value)
    return overlaid(overrides, {EVERY_TABLE: {"kinds": kinds}} if kinds else {})


def overlaid(earlier: ColumnOverrides, later: ColumnOverrides) -> dict[str, Any]:
    """`later` has choices for every table, or none."""
    if not (common := later.get(EVERY_TABLE)):
        return dict(earlier)
    return {
        title: {**fields, **common, "kinds": {**fields.get("kinds", {}), **common.get("kinds", {})}}
        for title, fields in {EVERY_TABLE: {}, **earlier}.items()
    }


def _hides_more(after: Choices, before: Choices) -> bool:
    """A column may be ignored because it is private, so visitors must not see the old build meanwhile."""
    ignored = (heading for heading, kind in after.kinds.items() if kind == ColumnKind.IGNORED)
    is_dropped = after.wanted is False and before.wanted is not False
    return is_dropped or any(before.kind_of(heading) != ColumnKind.IGNORED for heading in ignored)

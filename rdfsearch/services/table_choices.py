"""What a curator has chosen for a source's tables, and how they were last read. `table_choices` holds both."""

from dataclasses import asdict
from typing import Any

from django.db import transaction

from rdfsearch.engine.parsers.tables.choices import EVERY_TABLE, Choices, ColumnKind, ColumnOverrides
from rdfsearch.engine.parsers.tables.preview import TablePreview
from rdfsearch.models import SourceFile
from rdfsearch.services import datasets

MAX_PREVIEWS = 100  # for one source, such as an archive of many tables


def overrides_of(source: SourceFile) -> ColumnOverrides:
    return source.table_choices.get("wishes", {})


def previews_of(source: SourceFile) -> list[TablePreview]:
    return list(map(TablePreview.from_json, source.table_choices.get("previews", [])))


def stored(overrides: ColumnOverrides, previews: list[TablePreview]) -> dict[str, Any]:
    """The tables that need a choice come first, so that they are never beyond the limit."""
    shown = sorted(previews, key=lambda preview: not preview.doubts)[:MAX_PREVIEWS]
    return {key: value for key, value in (("wishes", overrides), ("previews", list(map(asdict, shown)))) if value}


@transaction.atomic
def choose(source: SourceFile, title: str, choices: Choices) -> bool:
    """Have one table read in another way. Returns whether that is a change."""
    source.dataset.lock()  # first, as a build does, or the two could wait for each other
    source = SourceFile.objects.select_for_update().get(pk=source.pk)
    before = Choices.of(overrides_of(source), title)
    if choices == before:
        return False
    _save(source, {**overrides_of(source), title: asdict(choices)})
    if source.state == SourceFile.State.IN_USE:
        datasets.rebuild(source.dataset, withdrawal=_hides_more(choices, before))
    return True


def choose_for_all(source: SourceFile, choices: Choices) -> bool:
    """Apply what `choices` sets to each of the tables. Returns whether the caller must revise the dataset."""
    given = {name: value for name, value in asdict(choices).items() if value}
    overrides = overlaid(overrides_of(source), {EVERY_TABLE: given})
    if not given or overrides == overrides_of(source):
        return False
    _save(source, overrides)
    return True


def overlaid(earlier: ColumnOverrides, later: ColumnOverrides) -> ColumnOverrides:
    common = later.get(EVERY_TABLE, {})
    kept = {
        title: {**fields, **common, "kinds": {**fields.get("kinds", {}), **common.get("kinds", {})}}
        for title, fields in {EVERY_TABLE: {}, **earlier}.items()
    }
    return kept | {title: fields for title, fields in later.items() if title != EVERY_TABLE}


def _save(source: SourceFile, overrides: ColumnOverrides) -> None:
    source.table_choices = source.table_choices | {"wishes": overrides}
    source.save(update_fields=["table_choices"])


def _hides_more(after: Choices, before: Choices) -> bool:
    """A column may be ignored because it is private, so visitors must not see the old build meanwhile."""
    ignored = (heading for heading, kind in after.kinds.items() if kind == ColumnKind.IGNORED)
    is_dropped = after.wanted is False and before.wanted is not False
    return is_dropped or any(before.kind_of(heading) != ColumnKind.IGNORED for heading in ignored)

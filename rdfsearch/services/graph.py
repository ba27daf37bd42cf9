"""A dataset's graph: its source files, less what curators retracted, with what they added."""

import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from kxsite.engine.formats.archives import unpack
from kxsite.engine.formats.report import Note, capped
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.curation import IDENTIFYING, is_ours
from rdfsearch.engine.graph.labels import NONE, ranks
from rdfsearch.engine.graph.tensor import Graph, Statement
from rdfsearch.engine.parsers import DEFAULT_BASE, ParsedFile, read
from rdfsearch.engine.parsers.tables.choices import ColumnOverrides
from rdfsearch.models import Dataset, Override, SourceFile
from rdfsearch.services import table_choices
from rdfsearch.services.builds import INDEX

MAX_NOTES = 5000  # for one source, such as an archive of many files
_FINDINGS = ["statement_count", "notes", "replaces_namesakes", "table_choices"]
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


@dataclass
class SourceReader:
    """The sources as they were read, with new counts and notes that are not saved yet."""

    sources: list[SourceFile]
    first_read: list[SourceFile] = field(default_factory=list)
    replaced: list[SourceFile] = field(default_factory=list)
    changed: list[SourceFile] = field(default_factory=list)

    @classmethod
    def of(cls, dataset: Dataset) -> "SourceReader":
        in_use = dataset.sources.filter(state=SourceFile.State.IN_USE)
        return cls(list(in_use.order_by("-replaces_namesakes", "-uploaded_at", "-pk")))

    def graph(self, progress: Callable[[float], None] = lambda _: None) -> Graph:
        return Graph.of(self._documents(progress))

    def save(self) -> None:
        SourceFile.objects.bulk_update(self.changed, _FINDINGS, batch_size=200)
        for source in self.replaced:
            SourceFile.objects.filter(pk=source.pk, state=SourceFile.State.IN_USE).update(
                state=SourceFile.State.REPLACED, replaced_by=source.replaced_by, replaces_namesakes=False
            )

    def _documents(self, progress: Callable[[float], None]) -> Iterator[ParsedFile]:
        total, done = sum(source.size for source in self.sources) or 1, 0
        successors: dict[str, SourceFile] = {}
        for source in self.sources:
            if source.name in successors and source.uploaded_at != successors[source.name].uploaded_at:
                source.replaced_by = successors[source.name]
                self.replaced.append(source)
                continue
            count, notes, previews, overrides = 0, [], [], self._overrides(source)
            for member in unpack(source.path, source.name):
                if isinstance(member, Note):
                    notes.append(member)
                    continue
                document = read(member.name, member.data, source.base or DEFAULT_BASE, overrides)
                progress((done + member.position * source.size) / total)
                count += len(document.triples)
                notes += document.notes
                previews += document.tables
                del member  # the bytes of a large file need not outlive their reading
                yield document
            done += source.size
            if count and source.replaces_namesakes:
                successors.setdefault(source.name, source)
            self._record(source, count, notes, table_choices.stored(overrides, previews))

    def _overrides(self, source: SourceFile) -> ColumnOverrides:
        """A new version of a file is read as the last one was: a column that was ignored stays out."""
        own = table_choices.overrides_of(source)
        if source.statement_count is not None or source.name not in self._earlier_overrides:
            return own
        return table_choices.overlaid(self._earlier_overrides[source.name], own)

    @cached_property
    def _earlier_overrides(self) -> dict[str, ColumnOverrides]:
        read = (source for source in reversed(self.sources) if source.statement_count is not None)
        return {source.name: overrides for source in read if (overrides := table_choices.overrides_of(source))}

    def _record(self, source: SourceFile, count: int, notes: list[Note], tables: dict[str, Any]) -> None:
        if not count and not notes:
            notes = [Note("skipped", source.name, "it holds no files")]
        notes = capped(notes, MAX_NOTES, source.name)
        if source.statement_count is None:
            self.first_read.append(source)
        outcome = count, [_storable(note) for note in notes], False, tables
        if outcome != (source.statement_count, source.notes, source.replaces_namesakes, source.table_choices):
            source.statement_count, source.notes, source.replaces_namesakes, source.table_choices = outcome
            self.changed.append(source)


def curated_graph(dataset: Dataset) -> Graph:
    """With every edit so far. While the build lags behind them, this reads the files again."""
    index = INDEX.load(dataset) if dataset.build_revision == dataset.revision else None
    return index.graph if index else with_edits(dataset, SourceReader.of(dataset).graph())


def with_edits(dataset: Dataset, originals: Graph) -> Graph:
    overrides = list(dataset.overrides.exclude(state=Override.State.UNDONE))
    if not overrides or not len(originals):
        return originals
    # What was added to an entity waits while its file is withdrawn, or it would bring the entity back.
    subjects = {row.subject for row in overrides if row.holds and row.predicate not in IDENTIFYING}
    present = {node for node in subjects if is_ours(node) or originals.terms.find(node) is not None}
    added = [row.statement for row in overrides if row.holds and row.subject in present]
    retracted = [row.statement for row in overrides if not row.holds]
    return _without_orphans(originals.edited(added, retracted), retracted)


def _storable(note: Note) -> dict[str, Any]:
    """A note quotes its file, and PostgreSQL stores neither NUL nor half of a surrogate pair."""
    return asdict(note) | {"file": _UNSTORABLE.sub("�", note.file), "message": _UNSTORABLE.sub("�", note.message)}


def _without_orphans(graph: Graph, retracted: list[Statement]) -> Graph:
    """A nameless blank node goes with the last link to it, or it would be taken for an entity."""
    blanks = [graph.terms.find(value) for _, _, value in retracted if value.startswith("_:")]
    loose = np.array([number for number in blanks if number is not None], np.int32)
    if not len(loose):
        return graph
    kept = np.ones(len(graph), bool)
    is_named = graph.mask(graph.subjects[ranks(graph, vocabulary.name_rank) != NONE])
    while len(loose):
        statements = graph.about(loose[~graph.mask(graph.objects[kept])[loose] & ~is_named[loose]])[1]
        statements = statements[kept[statements]]
        kept[statements] = False
        loose = graph.objects[statements][graph.objects[statements] >= graph.first_blank]
    return graph.where(kept).edited([], [])  # which drops the terms that are left over

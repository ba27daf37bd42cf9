"""Read a dataset's source files into one graph."""

import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from kxsite.files.report import Note
from kxsite.files.unpacking import unpack
from rdfsearch import table_choices
from rdfsearch.graph.tensor import Graph
from rdfsearch.models import Dataset, SourceFile
from rdfsearch.reading import DEFAULT_BASE, Document, read
from rdfsearch.reading.tables.choices import Wishes

MAX_NOTES = 5000  # for one source, such as an archive of many files
_FINDINGS = ["statement_count", "notes", "replaces_namesakes", "table_choices"]
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


@dataclass
class Reading:
    """The sources as they were read, with new counts and notes that are not saved yet."""

    sources: list[SourceFile]
    first_read: list[SourceFile] = field(default_factory=list)
    replaced: list[SourceFile] = field(default_factory=list)
    changed: list[SourceFile] = field(default_factory=list)

    @classmethod
    def of(cls, dataset: Dataset) -> "Reading":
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

    def _documents(self, progress: Callable[[float], None]) -> Iterator[Document]:
        total, done = sum(source.size for source in self.sources) or 1, 0
        successors: dict[str, SourceFile] = {}
        for source in self.sources:
            if source.name in successors and source.uploaded_at != successors[source.name].uploaded_at:
                source.replaced_by = successors[source.name]
                self.replaced.append(source)
                continue
            count, notes, previews, wishes = 0, [], [], self._wishes(source)
            for member in unpack(source.path, source.name):
                if isinstance(member, Note):
                    notes.append(member)
                    continue
                document = read(member.name, member.data, source.base or DEFAULT_BASE, wishes)
                progress((done + member.position * source.size) / total)
                count += len(document.triples)
                notes += document.notes
                previews += document.tables
                del member  # the bytes of a large file need not outlive their reading
                yield document
            done += source.size
            if count and source.replaces_namesakes:
                successors.setdefault(source.name, source)
            self._record(source, count, notes, table_choices.stored(wishes, previews))

    def _wishes(self, source: SourceFile) -> Wishes:
        """A new version of a file is read as the last one was: a column that was ignored stays out."""
        own = table_choices.wishes_of(source)
        if source.statement_count is not None or source.name not in self._earlier_wishes:
            return own
        return table_choices.overlaid(self._earlier_wishes[source.name], own)

    @cached_property
    def _earlier_wishes(self) -> dict[str, Wishes]:
        read = (source for source in reversed(self.sources) if source.statement_count is not None)
        return {source.name: wishes for source in read if (wishes := table_choices.wishes_of(source))}

    def _record(self, source: SourceFile, count: int, notes: list[Note], tables: dict[str, Any]) -> None:
        if not count and not notes:
            notes = [Note("skipped", source.name, "it holds no files")]
        if len(notes) > MAX_NOTES:
            notes.sort(key=lambda note: note.action != "skipped")
            notes[MAX_NOTES:] = [Note(notes[MAX_NOTES].action, source.name, f"{len(notes) - MAX_NOTES} more notes")]
        if source.statement_count is None:
            self.first_read.append(source)
        outcome = count, [_storable(note) for note in notes], False, tables
        if outcome != (source.statement_count, source.notes, source.replaces_namesakes, source.table_choices):
            source.statement_count, source.notes, source.replaces_namesakes, source.table_choices = outcome
            self.changed.append(source)


def _storable(note: Note) -> dict[str, Any]:
    """A note quotes its file, and PostgreSQL stores neither NUL nor half of a surrogate pair."""
    return asdict(note) | {"file": _UNSTORABLE.sub("�", note.file), "message": _UNSTORABLE.sub("�", note.message)}

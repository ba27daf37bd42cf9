"""Reading a dataset's files, with what is remembered of their earlier versions."""

import re
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from hashlib import sha256
from typing import Any

from kxsite.engine.formats.archives import unpack
from kxsite.engine.formats.report import Note, capped
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.keys.guides import ColumnGuide
from rdfsearch.engine.keys.uploads import KeepPicture, UploadReader, document_of
from rdfsearch.engine.parsers.document import DEFAULT_BASE, ParsedFile
from rdfsearch.engine.parsers.resemblance import Contents
from rdfsearch.engine.parsers.tables import memory
from rdfsearch.engine.parsers.tables.lineage import Lineage
from rdfsearch.engine.parsers.tables.preview import TablePreview
from rdfsearch.engine.parsers.tables.recognition import SourceTables
from rdfsearch.models import Dataset, Source, SourceFile
from rdfsearch.services import table_choices
from rdfsearch.services.parsed import ParsedCache, ParsedSource
from rdfsearch.services.pictures import keep_upload

MAX_NOTES = 5000  # for one file, such as an archive of many
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")

OnProgress = Callable[[float], None]


class FileReader:
    """Reads one version of each source. What it finds is on the rows, but not saved until `save`."""

    def __init__(self, dataset: Dataset, files: list[SourceFile], lineage: Lineage) -> None:
        self.files = sorted(files, key=lambda file: file.source_id or 0)
        self.first_read = [file for file in files if file.statement_count is None]
        self._sources = {source.pk: source for source in dataset.sources.order_by("pk")}
        added = {file.source_id: file.choices for file in files}
        # The tables of a dataset are read in the light of each other, and of what curators have hidden and written.
        self._curated = sorted(lineage.hidden), dict(lineage.predicates)
        self.tables = {
            pk: SourceTables(table_choices.overlaid(source.choices, added.get(pk, {})), _known(source), lineage)
            for pk, source in self._sources.items()
        }
        self._lineage, self._keep_picture = lineage, partial(keep_upload, dataset)
        self._cache, self._parsed = ParsedCache(dataset), dict[SourceFile, ParsedSource]()
        self._newly_read: list[SourceFile] = []
        self._changed_files: list[SourceFile] = []
        self._changed_sources: list[Source] = []

    def graph(self, progress: OnProgress) -> Graph:
        total, done = sum(file.size for file in self.files) or 1, 0

        def advance(before: int, size: int, share: float) -> None:
            progress((before + share * size) / total)

        for file, key in self._keys().items():
            is_known = file.statement_count is not None and self._sources[file.source_id or 0].signature
            if not (parsed := self._cache.get(key) if is_known else None):
                parsed = self._read(file, partial(advance, done, file.size))
            self._parsed[file], done = parsed, done + file.size
        columns = ColumnGuide(self._lineage)  # only now are all the columns known that a sheet may describe
        for file, parsed in self._parsed.items():
            notes = [*parsed.notes, *(note for guide in parsed.guides for note in columns.add(guide))]
            self._record(file, parsed.count, notes, parsed.previews)
        described = Graph.of([document_of(columns.statements())])
        return Graph.union([*(parsed.graph for parsed in self._parsed.values()), described])

    def columns(self) -> list[str]:
        """The predicates of the tables' columns, in the order that the files have them."""
        return [column for parsed in self._parsed.values() for column in parsed.columns]

    @property
    def has_findings(self) -> bool:
        return bool(self.first_read or self._changed_sources)

    def save(self) -> None:
        SourceFile.objects.bulk_update(self._changed_files, ["statement_count", "notes", "previews"], batch_size=200)
        Source.objects.bulk_update(self._changed_sources, ["choices", "memory", "signature"], batch_size=200)

    def update_cache(self) -> None:
        """After `save`. Reading a file again would give what it just gave, so that is kept under the saved state."""
        keys = self._keys()
        for file in self._newly_read:
            self._cache.put(keys[file], self._parsed[file])
        self._cache.keep_only(set(keys.values()))

    def _keys(self) -> dict[SourceFile, str]:
        own = {f: (f.digest, f.name, f.base, self.tables[f.source_id or 0].overrides) for f in self.files}
        memories = [(source.choices, sha256(source.memory).hexdigest()) for source in self._sources.values()]
        of_tables = self._cache.key(list(own.values()), memories, self._curated)
        return {
            file: self._cache.key(own[file], of_tables if self._sources[file.source_id or 0].memory else "")
            for file in self.files
        }

    def _read(self, file: SourceFile, progress: OnProgress) -> ParsedSource:
        assert file.source_id is not None
        source, tables = self._sources[file.source_id], self.tables[file.source_id]
        contents = Contents() if file.statement_count is None or not source.signature else None
        counts, notes, previews = list[int](), list[Note](), list[TablePreview]()

        def documents() -> Iterator[ParsedFile]:
            for position, document in documents_of(file, tables, self._keep_picture):
                progress(position)
                if isinstance(document, Note):
                    notes.append(document)
                    continue
                counts.append(len(document.triples))
                notes.extend(document.notes)
                previews.extend(document.tables)
                if contents:
                    contents.add(document)
                yield document

        graph = Graph.of(documents())
        if any(counts) and _remember(source, tables, contents):
            self._changed_sources.append(source)
        self._newly_read.append(file)
        return ParsedSource(graph, sum(counts), notes, table_choices.stored(previews), tables.columns(), tables.guides)

    def _record(self, file: SourceFile, count: int, notes: list[Note], previews: list[dict[str, Any]]) -> None:
        if not count and not notes:
            notes = [Note("skipped", file.name, "it holds no files")]
        outcome = count, [_storable(note) for note in capped(notes, MAX_NOTES, file.name)], previews
        if outcome != (file.statement_count, file.notes, file.previews):
            file.statement_count, file.notes, file.previews = outcome
            self._changed_files.append(file)


def documents_of(
    file: SourceFile, tables: SourceTables, keep_picture: KeepPicture = lambda _: None
) -> Iterator[tuple[float, ParsedFile | Note]]:
    """Each with the share of the file that has been read. A note stands for a member that could not be unpacked."""
    tables.file_name = file.name
    return UploadReader(file.base or DEFAULT_BASE, tables, keep_picture).documents(unpack(file.path, file.name))


def contents_of(file: SourceFile, tables: SourceTables) -> Contents:
    contents = Contents()
    for _, document in documents_of(file, tables):
        if isinstance(document, ParsedFile):
            contents.add(document)
    return contents


def remember_format_1(dataset: Dataset) -> None:
    """Format 1 kept no memory of tables. Reading them as it did gives the IRIs that edits and links depend on."""
    for file in dataset.files.filter(is_format_1=True).select_related("source"):
        assert file.source is not None
        tables = SourceTables(file.source.choices, as_format_1=True)
        _remember(file.source, tables, contents_of(file, tables))
        file.source.save(update_fields=["memory", "signature"])
        dataset.files.filter(pk=file.pk).update(is_format_1=False)


def _known(source: Source) -> list[memory.KnownTable]:
    return memory.loads(bytes(source.memory))


def _remember(source: Source, tables: SourceTables, contents: Contents | None) -> bool:
    """Returns whether that changes the source."""
    tables.finish()
    before = source.choices, bytes(source.memory), source.signature
    source.choices, source.memory = tables.overrides, memory.dumps(tables.known)
    source.signature = contents.signature() if contents else source.signature
    return before != (source.choices, source.memory, source.signature)


def _storable(note: Note) -> dict[str, Any]:
    """A note quotes its file, and PostgreSQL stores neither NUL nor half of a surrogate pair."""
    return asdict(note) | {"file": _UNSTORABLE.sub("�", note.file), "message": _UNSTORABLE.sub("�", note.message)}

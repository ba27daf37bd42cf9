"""A dataset's statements: what its files say, merged with its curators' edits."""

from copy import deepcopy
from dataclasses import dataclass

from rdfsearch.engine.edits.changes import Change
from rdfsearch.engine.edits.merge import merge
from rdfsearch.engine.edits.written import Written
from rdfsearch.engine.graph.curation import Curation, is_ours
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import node_term
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.tables.headings import worded
from rdfsearch.engine.parsers.tables.lineage import Lineage
from rdfsearch.models import Dataset, Override, SourceFile
from rdfsearch.services.builds import INDEX
from rdfsearch.services.edits import upkeep
from rdfsearch.services.reading import FileReader, OnProgress, remember_format_1


@dataclass
class Curated:
    """The merged graph, and what was found on the way. Save that only if the graph goes live."""

    dataset: Dataset
    live_index: DatasetIndex | None
    graph: Graph
    reader: FileReader
    lineage: Lineage
    changes: list[tuple[Override, Change]]  # as it is stored, and as it is now
    held: list[Change]

    @classmethod
    def of(cls, dataset: Dataset, progress: OnProgress = lambda _: None, pending: bool = False) -> "Curated":
        """With `pending`, as if the versions under review were in use."""
        index = INDEX.load(dataset)  # which may refresh the row, whose revision must be no newer than what is read
        remember_format_1(dataset)
        files = {file.source_id: file for file in dataset.files.filter(state=SourceFile.State.IN_USE)}
        files |= {file.source_id: file for file in dataset.files.under_review()} if pending else {}
        rows = list(Override.objects.filter(dataset=dataset))
        curation = Curation.stating(row.statement for row in rows if row.holds and is_ours(row.subject))
        lineage = Lineage({*curation.hidden_paths(), *(index.curation.hidden_paths() if index else [])})
        lineage.predicates = _written_columns(index) if index else {}
        reader = FileReader(dataset, list(files.values()), lineage)
        live = index.graph if index else None
        changes = list(map(change_of, rows))
        graph, held = merge(reader.graph(progress), changes, lineage, live, bool(reader.first_read))
        return cls(dataset, index, graph, reader, lineage, list(zip(rows, changes, strict=True)), held)

    @property
    def has_findings(self) -> bool:
        """Whether later builds depend on what `save` would store."""
        has_moved = any(row.statement != change.statement for row, change in self.changes)
        return self.reader.has_findings or has_moved or bool(self.held)

    def save(self) -> None:
        self.reader.save()
        upkeep.save_changes(self.dataset, self.changes, self.held)
        upkeep.move_entities(self.dataset, {old: new for old, (new, _) in self.lineage.row_moves.items()}, self.graph)


def curated_graph(dataset: Dataset) -> Graph:
    """With every edit so far. While the build lags behind them, this reads the files again."""
    index = INDEX.load(dataset) if dataset.build_revision == dataset.revision else None
    return index.graph if index else Curated.of(dataset).graph


def _written_columns(index: DatasetIndex) -> dict[str, str]:
    """By the headings that they are exported under, so that a sheet's column joins one that has been renamed."""
    written = Written.of(index.curation).predicates
    named = ((facet.label, node_term(iri)) for facet in index.features.facets for iri in facet.predicates[:1])
    return {worded(label): predicate for label, predicate in named if predicate in written}


def change_of(row: Override) -> Change:
    holds = None if row.state == Override.State.UNDONE else row.holds
    return Change(row.statement, holds, row.in_files, row.base, deepcopy(row.anchors) if row.anchors else {})

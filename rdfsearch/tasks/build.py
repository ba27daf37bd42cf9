"""The job that reads a dataset's files, trains on them and puts the result live."""

from kxsite.engine.formats.report import nothing_loaded
from kxsite.engine.progress import between
from kxsite.engine.text import wordnet
from kxsite.jobs.runner import JobError, Run
from rdfsearch import jobs
from rdfsearch.engine.graph.classes import UnknownClassError
from rdfsearch.engine.graph.curation import our_statements
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset
from rdfsearch.services.builds import INDEX, STAGES
from rdfsearch.services.embeddings import queue_text_embedding
from rdfsearch.services.graph import SourceReader, with_edits
from rdfsearch.services.transfer import queue_tuning_if_due

READING_SHARE = 0.45


def build(run: Run, dataset: Dataset) -> None:
    try:
        _build(run, dataset)
    except FileNotFoundError as error:
        raise JobError("A file was deleted while it was being read.") from error


def _build(run: Run, dataset: Dataset) -> None:
    reader = SourceReader.of(dataset)
    run.progress("Reading files", 0)
    graph = with_edits(dataset, reader.graph(lambda done: run.progress("Reading files", READING_SHARE * done)))
    index = _index(run, dataset, graph) if len(graph) > len(our_statements(graph)) else None
    run.progress("Opening the dictionary", 0.95)
    wordnet.load()  # its first use compiles it, which no visitor should wait for
    run.progress("Saving", 0.97)
    fields = {"entity_count": index.searchable_count if index else 0, "statement_count": len(graph)}
    with INDEX.publishing(run, dataset, index, **fields, **{stage.field: "" for stage in STAGES}) as is_live:
        # After a later change the reports may be out of date, and that change's own build records them instead.
        if is_live and dataset.row.filter(revision=dataset.revision).exists():
            reader.save()
        if is_live and index:
            _queue_later_stages(run, dataset)
    _fail_if_nothing_loaded(reader, graph)


def _queue_later_stages(run: Run, dataset: Dataset) -> None:
    # A worker has a command's job only because the command died.
    if not (run.in_foreground and run.arguments.get("caller_trains")):
        queue_text_embedding(dataset)
        jobs.TRAIN.enqueue(dataset)
    queue_tuning_if_due(dataset)


def _index(run: Run, dataset: Dataset, graph: Graph) -> DatasetIndex:
    try:
        return DatasetIndex.of(graph, dataset.wanted_class, between(run.progress, READING_SHARE, 0.95))
    except UnknownClassError as error:
        raise JobError(str(error)) from error


def _fail_if_nothing_loaded(reader: SourceReader, graph: Graph) -> None:
    judged = reader.first_read if len(graph) else reader.sources
    if judged and not any(source.statement_count for source in judged):
        raise JobError(nothing_loaded([note for source in judged for note in source.report]))

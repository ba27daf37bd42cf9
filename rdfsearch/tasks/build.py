"""The job that reads a dataset's files, trains on them and puts the result live."""

import shutil

from kxsite.engine import builds
from kxsite.engine.text import wordnet
from kxsite.jobs.runner import JobError, Run
from rdfsearch.engine.graph.classes import UnknownClassError
from rdfsearch.engine.graph.curation import our_statements
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import FORMAT, DatasetIndex
from rdfsearch.models import Dataset
from rdfsearch.services.datasets import queue_encoding, queue_training
from rdfsearch.services.graph import SourceReader, with_edits
from rdfsearch.services.transfer import queue_tuning_if_due

READING_SHARE = 0.45
CAUSES_SHOWN = 5


def build(run: Run, dataset: Dataset) -> None:
    try:
        _build(run, dataset)
    except FileNotFoundError as error:
        raise JobError("A file was deleted while it was being read.") from error
    finally:
        # Saving a build makes the folder of a dataset that was deleted meanwhile again.
        if not Dataset.objects.filter(key=dataset.key).exists():
            shutil.rmtree(dataset.folder, ignore_errors=True)


def _build(run: Run, dataset: Dataset) -> None:
    """`dataset` must have been loaded before its sources are, so that the revision is never newer than they are."""
    reading = SourceReader.of(dataset)
    run.progress("Reading files", 0)
    graph = with_edits(dataset, reading.graph(lambda done: run.progress("Reading files", READING_SHARE * done)))
    index = _train(run, dataset, graph) if len(graph) > len(our_statements(graph)) else None
    run.progress("Opening the dictionary", 0.95)
    wordnet.load()  # its first use compiles it, which no visitor should wait for
    run.progress("Saving", 0.97)
    name = builds.write(dataset.folder / "builds", dataset.revision, index) if index else ""
    with run.publishing():
        is_newest = Dataset.objects.filter(pk=dataset.pk, build_revision__lt=dataset.revision).update(
            build=name,
            build_revision=dataset.revision,
            build_format=FORMAT,
            model_set="",
            embeddings="",
            reranker="",
            entity_count=index.features.entity_count if index else 0,
            statement_count=len(graph),
        )
        # After a later change these findings may be out of date, and that change's own build records them instead.
        if is_newest and Dataset.objects.filter(pk=dataset.pk, revision=dataset.revision).exists():
            reading.save()
        # A worker has a command's job only because the command died.
        if is_newest and index and not (run.in_foreground and run.arguments.get("caller_trains")):
            queue_encoding(dataset)
            queue_training(dataset)
        if is_newest and index:
            queue_tuning_if_due(dataset)
    if is_newest:
        builds.prune(dataset.folder / "builds", name, dataset.revision)
    elif name:
        shutil.rmtree(dataset.folder / "builds" / name, ignore_errors=True)
    _fail_if_nothing_loaded(reading, graph)


def _train(run: Run, dataset: Dataset, graph: Graph) -> DatasetIndex:
    def progress(stage: str, done: float) -> None:
        run.progress(stage, READING_SHARE + (0.95 - READING_SHARE) * done)

    try:
        return DatasetIndex.of(graph, dataset.wanted_class, progress)
    except UnknownClassError as error:
        raise JobError(str(error)) from error


def _fail_if_nothing_loaded(reading: SourceReader, graph: Graph) -> None:
    judged = reading.first_read if len(graph) else reading.sources
    if judged and not any(source.statement_count for source in judged):
        causes = [str(note) for source in judged for note in source.report][:CAUSES_SHOWN]
        raise JobError("\n".join(["Nothing was loaded.", *causes]))

"""The job that reads a dataset's files, trains on them and puts the result live."""

from typing import Any

from django.db.models import Q

from kxsite.collections.first_upload import NothingLoadedError
from kxsite.engine.arrays import positions_in
from kxsite.engine.progress import between
from kxsite.engine.text import wordnet
from kxsite.jobs.runner import JobError, Run
from rdfsearch import jobs
from rdfsearch.engine.graph.classes import UnknownClassError, has_things
from rdfsearch.engine.graph.curation import Curation
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset, Review
from rdfsearch.services import versions
from rdfsearch.services.builds import EMBEDDINGS, INDEX, MODEL_SET, STAGES
from rdfsearch.services.credits import describe_from_key
from rdfsearch.services.embeddings import queue_text_embedding
from rdfsearch.services.graph import Curated
from rdfsearch.services.reading import FileReader
from rdfsearch.services.transfer import queue_tuning_if_due

READING_SHARE = 0.45


def build(run: Run, dataset: Dataset) -> None:
    try:
        has_placed = _place_new_files(run, dataset)
        is_reviewing = dataset.files.under_review().exists()
        is_due = dataset.build_revision < dataset.revision or not (has_placed or is_reviewing)
        curated = _build(run, dataset) if is_due else None
        if is_reviewing:
            _review(run, dataset)
        if curated:
            _fail_if_nothing_loaded(curated.reader, curated.graph)
    except FileNotFoundError as error:
        raise JobError("A file was deleted while it was being read.") from error


def _place_new_files(run: Run, dataset: Dataset) -> bool:
    uploads = versions.uploads_to_place(dataset)
    for files in uploads:
        found = versions.find_sources(dataset, files, lambda done: run.progress("Looking for earlier versions", 0))
        with run.publishing():
            versions.place(dataset, files, found)
        dataset.refresh_from_db()
    return bool(uploads)


def _review(run: Run, dataset: Dataset) -> None:
    dataset.refresh_from_db()
    stamp = dataset.review_stamp()
    changes = versions.compare(dataset, lambda done: run.progress("Comparing the versions", done))
    with run.publishing():
        dataset.lock()
        Review.objects.update_or_create(dataset=dataset, defaults={"stamp": stamp, "changes": changes})


def _build(run: Run, dataset: Dataset) -> Curated:
    run.progress("Reading files", 0)
    curated = Curated.of(dataset, lambda done: run.progress("Reading files", READING_SHARE * done))
    graph, earlier = curated.graph, curated.live_index
    index = _index(run, dataset, curated) if has_things(Curation.of(graph).data(graph)) else None
    run.progress("Opening the dictionary", 0.95)
    wordnet.load()  # its first use compiles it, which no visitor should wait for
    run.progress("Saving", 0.97)
    fields: dict[str, Any] = {"entity_count": index.searchable_count if index else 0, "statement_count": len(graph)}
    kept = _stages_to_keep(dataset, earlier, index) if earlier and index else {}
    fields["stages"] = [(slot, kept.get(slot.field)) for slot in STAGES]
    # After a later change the findings may be out of date, and that change's own build records them instead. Edits
    # would then be made on identities that are not stored, so a build that has new ones does not go live.
    is_current = Q(revision=dataset.revision)
    with INDEX.publishing(run, dataset, index, is_current if curated.has_findings else Q(), **fields) as is_live:
        if is_live and dataset.row.filter(is_current).exists():
            curated.save()
            if index and curated.reader.first_read:
                describe_from_key(dataset, index, curated.reader.first_read)
        if is_live and index:
            _queue_later_stages(run, dataset)
    if is_live:
        curated.reader.update_cache()
    return curated


def _stages_to_keep(dataset: Dataset, earlier: DatasetIndex, index: DatasetIndex) -> dict[str, object]:
    """So that a small change does not cost visitors the networks, or the search by meaning and by photo."""
    kept: dict[str, object] = {}
    if index.features.trains_like(earlier.features):
        kept[MODEL_SET.field] = MODEL_SET.load(dataset)
    if not dataset.build_holds_withdrawn_data and (embeddings := EMBEDDINGS.load(dataset)):
        nodes = index.graph.numbers_in(earlier.graph)[index.scope.entities]
        kept[EMBEDDINGS.field] = embeddings.carried_over(positions_in(earlier.scope.entities, nodes))
    return kept


def _queue_later_stages(run: Run, dataset: Dataset) -> None:
    # A worker has a command's job only because the command died.
    if not (run.in_foreground and run.arguments.get("caller_trains")):
        queue_text_embedding(dataset)
        jobs.TRAIN.enqueue(dataset)
    queue_tuning_if_due(dataset)


def _index(run: Run, dataset: Dataset, curated: Curated) -> DatasetIndex:
    progress, columns = between(run.progress, READING_SHARE, 0.95), curated.reader.columns()
    try:
        return DatasetIndex.of(curated.graph, dataset.wanted_class, progress, columns, curated.live_index)
    except UnknownClassError as error:
        raise JobError(str(error)) from error


def _fail_if_nothing_loaded(reader: FileReader, graph: Graph) -> None:
    judged = reader.first_read if len(graph) else reader.files
    if judged and not any(file.statement_count for file in judged):
        raise NothingLoadedError([note for file in judged for note in file.report])

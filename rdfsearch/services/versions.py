"""Finding the source that a new file is a version of, and reviewing the version before it goes live."""

from collections import defaultdict
from dataclasses import asdict
from itertools import groupby
from typing import Any

import numpy as np
from django.db import transaction

from kxsite.engine.formats.report import skipped_first
from rdfsearch.engine.edits.changes import CHANGED, DETACHED, Change
from rdfsearch.engine.edits.difference import Listing, Wording, difference
from rdfsearch.engine.graph.curation import is_ours
from rdfsearch.engine.parsers.resemblance import RESEMBLES, Contents, SignatureIndex
from rdfsearch.engine.parsers.tables.matching import Pairs
from rdfsearch.engine.parsers.tables.recognition import SourceTables
from rdfsearch.models import Dataset, Source, SourceFile
from rdfsearch.services import datasets, sources, table_choices
from rdfsearch.services.graph import Curated, curated_graph
from rdfsearch.services.reading import OnProgress, contents_of

State, Intent = SourceFile.State, SourceFile.Intent
NOTES_SHOWN = 20


def uploads_to_place(dataset: Dataset) -> list[list[SourceFile]]:
    waiting = dataset.files.unplaced().order_by("uploaded_at", "pk")
    return [list(files) for _, files in groupby(waiting, lambda file: file.uploaded_at)]


def find_sources(dataset: Dataset, files: list[SourceFile], progress: OnProgress) -> dict[SourceFile, Source]:
    """For the files of one upload, the sources that they look like versions of. No two get the same one."""
    came_along = dataset.files.filter(uploaded_at=files[0].uploaded_at, source__isnull=False).values("source")
    candidates = list(dataset.sources.exclude(pk__in=came_along).defer("memory"))
    by_name = defaultdict(list)
    for at, source in enumerate(candidates):
        by_name[source.name].append(at)
        if not source.signature and (latest := source.files.exclude(state=State.PENDING).first()):
            source.signature = _contents(latest).signature()
    index, scored = SignatureIndex([source.signature for source in candidates]), []
    for at, file in enumerate(files):
        progress(at / len(files))
        if (contents := _contents(file)).parts:  # a file that cannot be read replaces nothing
            scores = index.resemblance(contents)
            scores[by_name[file.name]] += 0.0 if file.intent == Intent.ASK_IF_ALIKE else RESEMBLES
            scored += [(float(scores[other]), at, other) for other in np.flatnonzero(scores >= RESEMBLES).tolist()]
    pairs = Pairs()
    pairs.add_best(scored)
    # Two look-alikes in one upload may be two months' versions, and are asked about in turn.
    rivals = {at: other for _, at, other in sorted(scored) if files[at].intent != Intent.REPLACE}
    return {files[at]: candidates[other] for at, other in (rivals | pairs.old_of).items()}


def place(dataset: Dataset, files: list[SourceFile], found: dict[SourceFile, Source]) -> None:
    """Call it in a transaction. A curator may have deleted a file or a source since they were compared."""
    dataset.lock()
    waiting, existing = dataset.files.unplaced().in_bulk(), set(dataset.sources.values_list("pk", flat=True))
    separate, replacing = [], []
    for file in (waiting[file.pk] for file in files if file.pk in waiting):
        if (source := found.get(file)) is None or source.pk not in existing:
            separate.append(file)
        elif file.intent == Intent.REPLACE:
            sources.use_as_version(file, source)
            replacing.append(file)
        elif _needs_no_review(file, source):
            sources.use_as_version(file, source)
        else:
            sources.propose(file, source)
    if separate:
        sources.use_separately(dataset, separate)
    for file in replacing:
        sources.retire_same_name(file)


def compare(dataset: Dataset, progress: OnProgress) -> dict[str, Any]:
    """What would change if the versions under review went live. It is stored as a `Review`."""
    old = Wording(curated_graph(dataset))
    curated = Curated.of(dataset, progress, pending=True)
    new = Wording(curated.graph)

    def describe(statement: tuple[str, str, str], *file_values: str) -> list[str]:
        subject, predicate, value = statement
        entity, column = (new if term in new.cells else old for term in (subject, predicate))
        in_words = (new if value in new.cells else old).values([value])
        return [entity.name(subject), column.heading(predicate), in_words, new.values(file_values)]

    def listed(changes: list[Change]) -> Listing:
        return Listing.of([(c.statement, *c.file_values) for c in changes], lambda each: describe(*each))

    fresh = [change for row, change in curated.changes if change.conflict not in ("", row.conflict)]
    corrected = {change.statement[:2] for _, change in curated.changes if change.holds}
    unneeded = [
        change
        for row, change in curated.changes
        if change.holds is False and row.in_files and not change.in_files
        if change.statement[:2] not in corrected and not is_ours(row.subject)
    ]
    listings = difference(old, new) | {
        "conflicts": listed([change for change in fresh if change.conflict == CHANGED]),
        "detached": listed([change for change in fresh if change.conflict == DETACHED]),
        "held": listed(curated.held),
        "unneeded": listed(unneeded),
    }
    files = [_described(file, curated) for file in curated.reader.files if file.state == State.PENDING]
    return {"files": files, **{name: asdict(listing) for name, listing in listings.items()}}


@transaction.atomic
def decide(dataset: Dataset, seen: str, verb: str, ignored: list[str]) -> bool:
    """Use the reviewed files as versions or separately, or discard them. False if `seen` is not the current review."""
    dataset.lock()
    dataset.refresh_from_db()
    review = dataset.current_review()
    if review is None or review.stamp != seen or (verb != "discard" and not review.is_usable):
        return False
    for file in dataset.files.under_review():
        assert file.source is not None
        if verb == "discard" and file.statement_count is None:
            sources.delete_file(file)
        elif verb == "discard":
            dataset.files.filter(pk=file.pk).update(state=State.REPLACED)
        else:
            file.choices = table_choices.ignoring(file.choices, ignored)
            if verb == "use":
                sources.use_as_version(file, file.source)
            else:
                sources.use_separately(dataset, [file])
    review.delete()
    if verb != "discard":
        datasets.queue_build(dataset)
    return True


def _needs_no_review(file: SourceFile, source: Source) -> bool:
    """Nothing that visitors see is replaced. On the site, a curator still confirms that an unpublished file is back."""
    versions = source.files.all() if file.intent == Intent.ASK else source.files.filter(state=State.IN_USE)
    return not versions.exists()


def _contents(file: SourceFile) -> Contents:
    return contents_of(file, SourceTables(file.choices))


def _described(file: SourceFile, curated: Curated) -> dict[str, Any]:
    assert file.source is not None
    tables = curated.reader.tables[file.source.pk].found
    return {
        "id": file.pk,
        "name": file.name,
        "source": file.source.name,
        "is_readable": bool(file.statement_count),
        "notes": [str(note) for note in skipped_first(file.report)[:NOTES_SHOWN]],
        "new_columns": list(dict.fromkeys(heading for table in tables for heading in table.new_headings())),
    }

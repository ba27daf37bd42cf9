"""The short job that makes a library searchable as it now stands, and queues the slower stages."""

import shutil

from django.conf import settings

from kxsite.files import builds
from kxsite.jobs.running import Run
from mediaretrieval import curating
from mediaretrieval.live import FORMAT
from mediaretrieval.models import Library
from mediaretrieval.ranking import Index
from mediaretrieval.snapshot import Snapshot


def build(run: Run, library: Library) -> None:
    """`library` must have been loaded before its items are, so that the revision is never newer than they are."""
    if library.build_revision == library.revision:
        return
    run.progress("Indexing words", 0.1)
    snapshot = Snapshot.of(library)
    index = Index.of(snapshot.entries, snapshot.sentences, snapshot.pictures, snapshot.passages)
    run.progress("Saving", 0.9)
    name = builds.write(library.folder / "builds", library.revision, index)
    with run.publishing():
        is_newest = Library.objects.filter(pk=library.pk, build_revision__lt=library.revision).update(
            build=name,
            build_revision=library.revision,
            build_format=FORMAT,
            awaiting_vectors=snapshot.awaiting_vectors,
            unseen_images=snapshot.unseen,
        )
        curating.queue_clustering(library)
        if settings.PRETRAINED and snapshot.awaiting_vectors:
            curating.queue_encoding(library)
        curating.queue_suggesting(library)
    if is_newest:
        builds.prune(library.folder / "builds", name, library.revision)
    else:
        shutil.rmtree(library.folder / "builds" / name, ignore_errors=True)

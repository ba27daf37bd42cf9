"""The job that turns an upload into pages. Run again after a crash, it adds nothing twice."""

from collections.abc import Iterator
from dataclasses import asdict

from kxsite.files.report import Note
from kxsite.jobs.running import Run
from mediaretrieval import curating, storage
from mediaretrieval.collecting.addresses import short_name
from mediaretrieval.collecting.capturing import MAX_TITLE, capture
from mediaretrieval.collecting.reading import Saved, Wanted, read
from mediaretrieval.editing.drafts import lock
from mediaretrieval.images.annotation import Annotation
from mediaretrieval.importing import receiving
from mediaretrieval.importing.annotating import annotate_again, layered
from mediaretrieval.models import Item, Upload


def import_pages(run: Run, upload: Upload) -> None:
    if not upload.is_read:
        with curating.indexing_afterwards(upload.library):
            notes = upload.report + list(_save_all(run, upload))
        with run.publishing():
            receiving.mark_read(upload, notes)
            if upload.library.items.filter(status=Item.Status.WAITING).exists():
                curating.queue_fetching(upload.library)
    receiving.close(upload)


def _save_all(run: Run, upload: Upload) -> Iterator[Note]:
    run.progress("Reading pages", 0)
    # What an interrupted run of this job saved is still new to the curator, and counts so when it is met again.
    own = upload.library.items.filter(last_upload=upload, created_at__gte=upload.created_at)
    saved_earlier = set(own.values_list("pk", flat=True))
    upload.added = len(saved_earlier)
    for found in read(upload, lambda done: run.progress("Reading pages", done)):
        if isinstance(found, Note):
            yield found
            continue
        with run.publishing():
            lock(upload.library_id)
            notes = (
                _save_copy(upload, found, saved_earlier)
                if isinstance(found, Saved)
                else _save_address(upload, found, saved_earlier)
            )
        yield from notes


def _save_copy(upload: Upload, saved: Saved, saved_earlier: set[int]) -> list[Note]:
    name = saved.path.rpartition("/")[2]
    # To give the oldest first, SQLite would read the whole library rather than use the index of digests.
    twins = upload.library.items.filter(digest=storage.digest_of(saved.copy.data)).order_by()
    if known := min(twins, key=lambda twin: twin.pk, default=None):
        same = Note("repaired", saved.path, f"it has the same bytes as {known.name}, so they are one page")
        return _update(upload, known, [], saved_earlier) + ([same] if name != known.name else [])
    capture(_new_page(upload, name, []), saved.copy)
    curating.revise(upload.library)
    return []


def _save_address(upload: Upload, wanted: Wanted, saved_earlier: set[int]) -> list[Note]:
    if known := upload.library.items.filter(submitted=wanted.address).first():
        notes = _update(upload, known, wanted.tags, saved_earlier)
        curating.await_fetching(Item.objects.filter(pk=known.pk))
        return notes
    item = _new_page(upload, short_name(wanted.address), wanted.tags)
    item.submitted, item.title, item.status = wanted.address, wanted.title[:MAX_TITLE], Item.Status.WAITING
    item.save()
    return []


def _new_page(upload: Upload, name: str, tags: list[str]) -> Item:
    upload.added += 1
    annotation = asdict(layered(Annotation(tags=tags), [], Annotation(**upload.for_all)))
    return Item(
        library=upload.library,
        kind=Item.Kind.PAGE,
        name=name,
        last_upload=upload,
        published=upload.publish,
        imported={"annotation": annotation},
        **annotation,
    )


def _update(upload: Upload, item: Item, tags: list[str], saved_earlier: set[int]) -> list[Note]:
    if item.pk in saved_earlier:
        saved_earlier.remove(item.pk)
        return []
    before = item.description, item.tags
    notes = annotate_again(item, [Annotation(tags=tags)], Annotation(**upload.for_all))
    item.last_upload = upload
    item.save()
    if before == (item.description, item.tags):
        upload.unchanged += 1
    else:
        upload.updated += 1
        curating.revise(upload.library)
    return notes

"""After any edit, the index and the lists that read only what changed are those that reading everything gives."""

import random

from mediaretrieval import jobs
from mediaretrieval.engine.ranking import LibraryIndex
from mediaretrieval.models import Copy, Item
from mediaretrieval.services import catalogue, copies, deletion, revisions
from mediaretrieval.services.blocks import blocks_of
from mediaretrieval.services.builds import INDEX
from mediaretrieval.services.edits import clusters, items, tags
from mediaretrieval.services.snapshot import Snapshot
from tests.equality import assert_same
from tests.mediaretrieval.albums import described, photo, scene, send
from tests.mediaretrieval.websites import PURR, send_pages


def test_every_kind_of_edit_is_followed_without_reading_everything(farm, curator, run_jobs):
    sizes = {f"heron{width}.jpg": (width, width * 3 // 4) for width in (320, 240, 160)}
    send({name: photo(scene(1).resize(size), ImageDescription=f"A {name[:-4]}") for name, size in sizes.items()})
    send_pages({"purr.html": PURR}, slug=farm.slug)
    run_jobs()
    chance, who, page = random.Random(0), curator.user, farm.items.get(kind="page")

    def some(name=""):
        return Item.objects.filter(pk=chance.choice(farm.items.filter(name__contains=name)).pk)

    def word():
        return chance.choice(["dog", "Dog", "sea", "owl", "tractor"])

    def flip_a_block():
        block = chance.choice([block for block in blocks_of(page) if block.kind != "title"])
        items.set_kept(page, who, block.key, not block.kept)

    def flip_a_copy():
        pair = chance.choice(Copy.objects.order_by("pk"))
        copies.set_different(farm, pair, not pair.is_different)

    edits = [
        lambda: tags.add_tags(farm, who, some(), [word()]),
        lambda: tags.rename_tags(farm, who, [word()], word()),
        lambda: items.edit_item(some("heron").get(), who, {"description": word(), "date": "2012"}),
        lambda: items.set_published(farm, who, some("heron"), chance.random() < 0.6),
        lambda: items.set_published(farm, who, some(), chance.random() < 0.6),
        lambda: clusters.move_to_new_cluster(farm, who, some(), word()),
        lambda: jobs.IMPORT.run_here(send(described({f"{word()}.png": (word(), word())}))),
        flip_a_block,
        flip_a_copy,
    ]
    deletions = [lambda: deletion.delete_items(some("heron"))] * 2
    for edit in chance.sample(edits * 3, 3 * len(edits)) + deletions:
        edit()
        farm.refresh_from_db()
        assert revisions.changed_since(farm, farm.build_revision) is not None
        assert jobs.INDEX.run_here(farm).state == "done"
        farm.refresh_from_db()
        snapshot = Snapshot.of(farm)
        assert_same(INDEX.load(farm), LibraryIndex.of(snapshot.documents, *snapshot.vectors))
        for table_of in (catalogue.catalogue_of, catalogue.placements_of):
            assert_same(table_of(farm), table_of.read(farm.shown_items()))


def test_a_revision_that_names_no_items_may_have_changed_any(farm):
    before, dog = farm.revision, farm.items.first()
    revisions.revise(farm, [dog.pk])
    farm.revise()
    revisions.revise(farm, [dog.pk])
    farm.refresh_from_db()
    assert [revisions.changed_since(farm, before + step) for step in range(4)] == [None, None, {dog.pk}, set()]

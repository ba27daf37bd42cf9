import pytest
from hypothesis import given
from hypothesis import strategies as st

from kxsite.collections.models import EditRefusedError
from mediaretrieval.services.edits import clusters, tags
from mediaretrieval.services.edits.history import undo
from mediaretrieval.services.edits.items import edit_item, set_published
from tests.mediaretrieval.services.edits.rows import cluster_of, column, library_of, named


def describe(library, who, text):
    return edit_item(library.items.first(), who, {"description": text})


def test_undo_names_the_later_edit_and_works_once_that_is_undone(who):
    library = library_of([], description="a")
    first, second = describe(library, who, "b"), describe(library, who, "c")
    with pytest.raises(EditRefusedError, match="later edit of “0.jpg” by curator: Changed description"):
        undo(first, who)
    assert column(library, "description") == ["c"]
    undo(second, who)
    undo(first, who)
    assert column(library, "description") == ["a"]


def test_later_edit_back_to_the_same_value_still_counts(who):
    library = library_of([], description="a")
    first, *_ = [describe(library, who, text) for text in "bcb"]
    with pytest.raises(EditRefusedError, match="later edit"):
        undo(first, who)


def test_undo_does_not_overwrite_a_later_upload(who):
    library = library_of([], description="a")
    edit = describe(library, who, "")
    library.items.update(description="from a sheet")
    with pytest.raises(EditRefusedError, match="later upload gave: “from a sheet”"):
        undo(edit, who)


def test_undo_keeps_later_edits_of_other_tags_and_fields(who):
    library = library_of(["cows"])
    rename = tags.rename_tags(library, who, ["cows"], "cow")
    tags.add_tags(library, who, library.items.all(), ["barn"])
    describe(library, who, "later")
    undo(rename, who)
    assert (sorted(column(library, "tags")[0]), column(library, "description")) == (["barn", "cows"], ["later"])


def test_one_conflict_stops_the_whole_undo(who):
    library = library_of(["cows"], ["cows"])
    rename = tags.rename_tags(library, who, ["cows"], "cow")
    tags.remove_tags(library, who, named(library, 1), ["cow"])
    with pytest.raises(EditRefusedError, match="“1.jpg”.*Removed “cow”"):
        undo(rename, who)
    assert column(library, "tags") == [["cow"], []]


def test_edit_is_undone_once_and_undoing_that_redoes_it(who):
    library = library_of([], description="a")
    first, second = describe(library, who, "b"), describe(library, who, "c")
    undone = undo(second, who)
    with pytest.raises(EditRefusedError, match="already"):
        undo(second, who)
    assert undo(undone, who).summary == "Redid: Changed description of “0.jpg”"
    with pytest.raises(EditRefusedError, match="Redid"):
        undo(first, who)
    assert column(library, "description") == ["c"]


def test_undo_skips_deleted_items(who):
    library = library_of([], [])
    edit, only_first = set_published(library, who, library.items.all(), False), describe(library, who, "gone")
    named(library, 0).delete()
    undo(edit, who)
    assert column(library, "published") == [True]
    with pytest.raises(EditRefusedError, match="deleted"):
        undo(only_first, who)


def test_undoing_a_move_follows_a_merge_and_outlasts_a_cluster(who):
    library = library_of([], [], [], [])
    cows, hens, pigs, cattle = (cluster_of(library, name, number) for number, name in enumerate("abcd"))
    move = clusters.move_items(who, named(library, 0, 1), pigs)
    clusters.merge_clusters(who, library.clusters.filter(pk=cows.pk), cattle)
    hens.delete()
    undo(move, who)
    assert column(library, "cluster") == [cattle.pk, None, pigs.pk, cattle.pk]
    assert column(library, "pinned") == [False] * 4


def test_undoing_a_merge_does_not_move_what_was_pinned_since(who):
    library = library_of([], [])
    _, cattle = cluster_of(library, "cows", 0), cluster_of(library, "cattle", 1)
    merge = clusters.merge_clusters(who, library.clusters.all(), cattle)
    clusters.set_pinned(library, who, named(library, 0), True)
    with pytest.raises(EditRefusedError, match="Pinned 1 item"):
        undo(merge, who)


def state(library):
    return (
        [(sorted(item.tags), item.published, item.cluster_id, item.pinned) for item in library.items.all()],
        list(library.clusters.order_by("pk").values_list("curator_name", "merged_into")),
        list(named(library, 0).get().suggestions.filter(tag="owl").values_list("state")),
    )


def act(library, who, verb, numbers, tag, other):
    items, live = named(library, *numbers), library.clusters.filter(merged_into=None).order_by("pk")
    target = live[len(numbers) % live.count()]
    queue = named(library, 0).get().suggestions.all()
    return [
        lambda: tags.add_tags(library, who, items, [tag]),
        lambda: tags.remove_tags(library, who, items, [tag]),
        lambda: tags.rename_tags(library, who, [tag], other),
        lambda: set_published(library, who, items.exclude(name="0.jpg"), tag == other),
        lambda: clusters.set_pinned(library, who, items, tag == other),
        lambda: clusters.move_items(who, items, target),
        lambda: clusters.rename_cluster(target, who, tag),
        lambda: clusters.merge_clusters(who, live.filter(pk=live[0].pk), target),
        lambda: tags.accept(library, who, queue),
        lambda: tags.reject(library, who, queue),
    ][verb]()


TAGS = st.sampled_from(["cow", "Cow", "hen", "pig"])


@given(st.lists(st.tuples(st.integers(0, 9), st.sets(st.integers(0, 2)), TAGS, TAGS), max_size=5))
def test_undoing_edits_in_reverse_passes_through_every_earlier_state(who, steps):
    library = library_of(["cow"], ["hen", "cow"], [])
    named(library, 0).get().suggestions.create(tag="owl")
    for number, name in enumerate("abc"):
        cluster_of(library, name, number)
    trail = [(state(library), act(library, who, *step)) for step in steps]
    for earlier, edit in reversed(trail):
        if edit:
            undo(edit, who)
        assert state(library) == earlier

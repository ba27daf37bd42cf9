"""The lists and their actions."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from kxsite.jobs.models import Job
from mediaretrieval import jobs
from mediaretrieval.models import Cluster, Edit, Item, Library
from mediaretrieval.services.edits import tags
from tests.mediaretrieval.admin.pages import ADMIN
from tests.mediaretrieval.services.edits.rows import cluster_of, column, library_of, named

MARKUP = "<script>alert(1)</script>"


def busy_library(who, size, text="cow"):
    library = library_of(*[[text]] * size, description=text)
    for number, item in enumerate(library.items.all()):
        cluster_of(library, text, number)
        item.suggestions.create(tag=text + "s")
        tags.add_tags(library, who, named(library, number), [f"{text} {number}"])
    tags.add_tags(library, who, library.items.all(), [f"{text}!"])
    return library


def every_page(library):
    lists = ["library/", "item/", "cluster/", "tagsuggestion/", "edit/", f"library/{library.pk}/tags/"]
    rows = {"library": library, "item": library.items.first(), "cluster": library.clusters.first()}
    rows |= {"edit": library.edits.first(), "tagsuggestion": library.items.first().suggestions.get()}
    return [*lists, *(f"{name}/{row.pk}/change/" for name, row in rows.items()), f"library/{library.pk}/delete/"]


def test_queries_do_not_grow_with_the_rows(curator):
    def queries(library):
        counts = []
        for path in every_page(library):
            with CaptureQueriesContext(connection) as captured:
                assert curator.get(ADMIN + path).status_code == 200
            counts.append(len(captured))
        return counts

    small = busy_library(curator.user, 1)
    queries(small)  # fills Django's cache of content types
    assert queries(small) == queries(busy_library(curator.user, 6))


def test_pages_show_markup_as_text_and_need_nothing_that_the_policy_forbids(curator, visit):
    library = busy_library(curator.user, 1, MARKUP)
    library.items.update(name=MARKUP)
    Library.objects.update(title=MARKUP)
    for path in every_page(library):
        assert visit(path).page.xpath("//script[not(@src)] | //style | //*[@style]") == []


def test_only_curators_get_in(curator, outsider, client):
    library = busy_library(curator.user, 1)
    for stranger in (client, outsider):
        assert {stranger.get(ADMIN + path).status_code for path in every_page(library)} == {302}
        stranger.post(f"{ADMIN}library/{library.pk}/tags/", {"chosen": "cow", "remove": ""})
    assert "cow" in column(library, "tags")[0]


def test_search_finds_tags_in_any_script_and_the_tag_filter_is_exact(visit):
    library_of(["café", "cow"], ["cowshed"], ["Cow"], [])
    assert visit("item/?q=café").names == ["0.jpg"]
    assert visit("item/?q=cow").names == ["0.jpg", "1.jpg", "2.jpg"]
    assert visit("item/?tag=cow").names == ["0.jpg"]


@pytest.mark.parametrize("path", ["item/?cluster=x", "edit/?item=" + "9" * 30, "item/?library__id__exact=x"])
def test_bad_filter_leads_back_to_the_list(curator, path):
    library_of([]), library_of([])
    assert curator.get(ADMIN + path).url.endswith("?e=1")


def test_select_all_reaches_beyond_the_page_but_not_beyond_the_filter(visit):
    library = library_of(*[["cow"]] * 51, ["hen"])
    asked = visit("item/?tag=cow").act("add_tags", named(library, 0), select_across=1)
    assert "Add tags to 51 items" in asked.text
    asked.submit(tags="barn").act("remove_tags", named(library, 0)).submit(tags="cow")
    assert column(library, "tags") == [["barn"]] + [["cow", "barn"]] * 50 + [["hen"]]
    assert Job.objects.get().kind == jobs.INDEX.name


def test_deleting_all_asks_again_if_more_have_arrived(visit):
    library = library_of([], [])
    asked = visit("item/").act("delete_selected", named(library, 0), select_across=1)
    library_of([])
    asked = asked.submit()
    assert "The selection has changed" in asked.text and Item.objects.count() == 3
    assert "Deleted 3 items" in asked.submit().text and not Item.objects.exists()


def test_selection_across_libraries_makes_an_edit_in_each_and_cannot_be_moved(visit):
    first, second = library_of([]), library_of([])
    page = visit("item/").act("unpublish", Item.objects.all())
    assert column(first, "published") == column(second, "published") == [False]
    assert first.edits.count() == second.edits.count() == 1
    assert "Select items of one library" in page.act("move", Item.objects.all()).text


def test_moving_pins_and_takes_only_a_cluster_of_the_same_library(visit):
    library = library_of([], [], [])
    cows, foreign = cluster_of(library, "cows", 2), cluster_of(library_of([]), "hens", 0)
    asked = visit("item/").act("move", named(library, 0))
    assert "Select a valid choice" in asked.submit(cluster=foreign.pk).text
    assert "Either choose" in asked.submit().text
    asked.submit(cluster=cows.pk).act("move", named(library, 1)).submit(name="Pigs")
    assert column(library, "cluster") == [cows.pk, Cluster.objects.get(curator_name="Pigs").pk, cows.pk]
    assert column(library, "pinned") == [True, True, False]


def test_merged_cluster_leaves_the_list(visit):
    library = library_of([], [], [])
    cows, cattle = cluster_of(library, "cows", 0, 1), cluster_of(library, "cattle", 2)
    page = visit("cluster/").act("merge", [cows, cattle]).submit(target=cattle.pk)
    assert column(library, "cluster") == [cattle.pk] * 3
    assert "Merged “cows” into “cattle”" in page.text and "1 cluster" in page.text


def test_tags_page_counts_merges_and_removes(visit):
    library = library_of(["cow", "hen"], ["cows"], ["cow"])
    page = visit(f"library/{library.pk}/tags/")
    assert "cow 2 items cows 1 item hen 1 item" in page.text
    assert "Give the new name" in page.submit(chosen="cows").text
    assert "Tick one or more" in page.submit(name="cattle").text
    page.submit(chosen=["cow", "cows"], name="cattle").submit(chosen="hen", remove="")
    assert column(library, "tags") == [["cattle"]] * 3


def test_suggestion_is_no_tag_until_accepted_and_a_stale_click_does_not_reverse_a_decision(visit):
    library = library_of(["cow"])
    for tag in ("barn", "heron"):
        library.items.get().suggestions.create(tag=tag)
    assert "barn" not in visit("item/").text + visit(f"library/{library.pk}/tags/").text
    queue = visit("tagsuggestion/")
    assert "Nothing is waiting" in queue.press("Accept barn for 0.jpg").press("Reject heron for 0.jpg").text
    assert "nothing to change" in queue.press("Accept heron for 0.jpg").text
    assert column(library, "tags") == [["cow", "barn"]]


def test_history_of_an_item_shows_its_edits_and_undoes_or_refuses(visit):
    library = library_of(["cow"], [])
    visit("item/").save(form__0__tags="hen", form__1__tags="pig").act("remove_tags", named(library, 0)).submit(
        tags="hen"
    )
    assert "tags cow hen" in visit(f"edit/{Edit.objects.last().pk}/change/").text
    history = visit(f"item/{named(library, 0).get().pk}/history/")
    assert "1.jpg" not in history.text
    assert "would overwrite a later edit" in history.press("Undo: Changed tags of “0.jpg”").text
    history.act("undo", Edit.objects.all())
    assert column(library, "tags") == [["cow"], ["pig"]]


def test_library_with_history_can_be_published_and_deleted(curator, visit):
    library = busy_library(curator.user, 1)
    page = visit("library/").act("publish", [library])
    assert Library.objects.get().is_public
    page.act("delete_selected", [library]).submit()
    assert not Library.objects.exists()


def test_removing_a_tag_leaves_the_same_word_in_another_case(visit):
    library = library_of(["Boat", "Hen"], ["boat", "hen"])
    page = visit(f"library/{library.pk}/tags/")
    assert "Removed “Boat” from 1 item" in page.submit(chosen="Boat", remove="").text
    assert "nothing to change" in page.submit(chosen="Boat", remove="").text
    visit("item/").act("remove_tags", library.items.all()).submit(tags="Hen")
    assert column(library, "tags") == [[], ["boat", "hen"]]

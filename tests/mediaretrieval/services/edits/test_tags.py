from mediaretrieval.models import Edit, TagSuggestion
from mediaretrieval.services.edits import tags
from tests.mediaretrieval.services.edits.rows import column, library_of, named


def test_adding_skips_items_that_have_the_tag_in_any_case(who):
    library = library_of(["Cow"], ["hen"], [])
    edit = tags.add_tags(library, who, named(library, 0, 1), ["cow"])
    assert column(library, "tags") == [["Cow"], ["hen", "cow"], []]
    assert (edit.summary, edit.who) == ("Added “cow” to 1 item", who)


def test_a_typed_tag_that_no_item_spells_so_is_removed_in_any_case(who):
    library = library_of(["Émeu", "cow"], ["cowshed"])
    tags.remove_typed_tags(library, who, library.items.all(), ["COW", "émeu"])
    assert column(library, "tags") == [[], ["cowshed"]]


def test_merging_keeps_places_leaves_no_doubles_and_stays_in_its_library(who):
    library, other = library_of(["cows", "hen", "cattle"], ["hen", "cow", "cows"]), library_of(["cows"])
    edit = tags.rename_tags(library, who, ["cows", "cattle"], "cow")
    assert column(library, "tags") == [["cow", "hen"], ["hen", "cow"]]
    assert column(other, "tags") == [["cows"]]
    assert edit.summary == "Merged “cows” and “cattle” into “cow” on 2 items"


def test_renaming_can_change_only_the_case(who):
    library = library_of(["paris"])
    tags.rename_tags(library, who, ["paris"], "Paris")
    assert column(library, "tags") == [["Paris"]]


def test_edit_that_changes_nothing_leaves_no_trace(who):
    library = library_of(["cow"])
    assert tags.add_tags(library, who, library.items.all(), ["cow"]) is None
    library.refresh_from_db()
    assert (library.revision, Edit.objects.count()) == (0, 0)


def test_accepting_adds_tags_and_rejecting_does_not(who):
    library = library_of(["cow"])
    item = library.items.get()
    for tag in ("barn", "field", "hen"):
        item.suggestions.create(tag=tag)
    tags.reject(library, who, item.suggestions.filter(tag="hen"))
    tags.accept(library, who, item.suggestions.all())
    assert sorted(column(library, "tags")[0]) == ["barn", "cow", "field"]
    states = dict(item.suggestions.values_list("tag", "state"))
    assert states == {"barn": "accepted", "field": "accepted", "hen": "rejected"}


def test_rejection_follows_a_renamed_tag(who):
    library = library_of(["cows"], [])
    named(library, 1).get().suggestions.create(tag="cows", state="rejected")
    tags.rename_tags(library, who, ["cows"], "cattle")
    assert TagSuggestion.objects.get(tag="cattle").state == "rejected"

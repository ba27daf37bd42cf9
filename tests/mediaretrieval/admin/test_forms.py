"""Editing in place, alone and beside another curator."""

from mediaretrieval.models import Edit, Library
from tests.mediaretrieval.services.edits.rows import cluster_of, column, library_of, named


def test_saving_untouched_rows_changes_nothing(visit):
    library = library_of(["a; b", "Paris, France", '"x"'], [], description="one\ntwo")
    visit("item/").save()
    visit(f"item/{library.items.first().pk}/change/").save()
    assert not Edit.objects.exists()


def test_rows_are_edited_in_place(visit):
    library = library_of(["cow"], [])
    visit("item/").save(form__0__tags="cow, barn", form__1__description="A hen\r\nat dawn", form__1__published=None)
    assert list(library.items.values_list("tags", "description", "published")) == [
        (["cow", "barn"], "", True),
        ([], "A hen\nat dawn", False),
    ]
    assert Edit.objects.first().summary == "Changed description and published of “1.jpg”"


def test_stale_page_keeps_what_another_curator_did_to_other_fields_and_tags(visit):
    library = library_of(["cow", "hen"], [])
    first, second = visit("item/"), visit("item/")
    first.save(form__0__tags="cow, hen, barn", form__0__published=None, form__1__description="theirs")
    second.save(form__0__tags="cow, field", form__0__description="mine")
    assert column(library, "tags")[0] == ["cow", "barn", "field"]
    assert (column(library, "description"), column(library, "published")) == (["mine", "theirs"], [False, True])


def test_same_field_is_replaced_only_once_the_other_text_has_been_shown(visit):
    library = library_of([])
    for path, field in [("item/", "form__0__description"), (f"item/{library.items.get().pk}/change/", "description")]:
        library.items.update(description="old")
        first, second = visit(path), visit(path)
        first.save(**{field: "their\r\ntext"})
        warned = second.save(**{field: "mine"})
        assert "Someone has changed this to “their text”" in warned.text
        assert column(library, "description") == ["their\ntext"]
        warned.save()
        assert column(library, "description") == ["mine"]


def test_returned_rows_keep_their_own_pictures_when_the_list_has_shifted(visit):
    library = library_of([], [], [])
    page = visit("item/?published__exact=1")
    named(library, 0).update(published=False, description="theirs")
    assert page.save(form__0__description="mine").names == ["0.jpg", "1.jpg", "2.jpg"]


def test_deleted_row_costs_only_its_own_edit(visit):
    library = library_of([], [], [])
    page = visit("item/")
    named(library, 0, 1).delete()
    warned = page.save(form__0__description="lost", form__2__description="kept")
    assert "A row that you edited has been deleted" in warned.text
    warned.save()
    assert column(library, "description") == ["kept"]


def test_cluster_names_are_guarded_too(visit):
    library = library_of([])
    cluster = cluster_of(library, "cow, barn", 0)
    first, second = visit("cluster/"), visit("cluster/")
    first.save(form__0__curator_name="Cattle")
    assert "changed this to “Cattle”" in second.save(form__0__curator_name="Cows").text
    cluster.refresh_from_db()
    assert cluster.name == "Cattle"


def test_stale_library_form_neither_republishes_nor_moves_the_build(visit):
    library = library_of([])
    Library.objects.update(is_public=True)
    page = visit(f"library/{library.pk}/change/")
    Library.objects.update(is_public=False, build="newer")
    page.save(title="Barnyard", threshold="0.7")
    values = Library.objects.values_list("title", "threshold", "is_public", "build").get()
    assert values == ("Barnyard", 0.7, False, "newer")

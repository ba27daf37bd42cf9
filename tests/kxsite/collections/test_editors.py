"""Naming editors, and what they cannot do. tests/test_privacy.py takes them through every address."""

import re

import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.test import Client
from django.urls import path

from kxsite import urls
from kxsite.collections.admin_site import ScopedAdminSite
from kxsite.tokens.models import Token
from mediaretrieval.models import Cluster, Item, Library
from rdfsearch.engine.transfer import FORMAT
from rdfsearch.models import Dataset, Evaluation
from rdfsearch.services import transfer

pytestmark = pytest.mark.django_db

PASSWORD = {"new_password1": "moss on the north side", "new_password2": "moss on the north side"}


def careless(request, **route):
    return HttpResponse()


ADMIN_PAGES = [
    path(f"rdfsearch/dataset/{route}", admin.site.admin_view(careless)) for route in ("<int:pk>/new/", "new/")
]
urlpatterns = [
    path("datasets/<slug:slug>/new", careless),
    path("new", careless),
    path("admin/", ([*ADMIN_PAGES, *admin.site.get_urls()], "admin", "admin")),
    *urls.urlpatterns,
]


@pytest.fixture(params=[Dataset, Library])
def ferns(request):
    return request.param.objects.create(slug="ferns", title="Ferns")


def name(curator, collection, username, **more):
    return curator.post(f"{collection.manage_url}editors", {"username": username, **more}, follow=True).text


def invitations(page):
    return re.findall(r'value="http://testserver(/join/[^"]+)"', page)


def test_an_invited_student_chooses_a_password_once_and_edits_until_removed(curator, ferns):
    [link] = invitations(name(curator, ferns, " student "))
    student = Client()
    student.post(student.get(link).url, PASSWORD)
    assert student.get(ferns.manage_url).status_code == 200
    assert "no longer works" in Client().get(link).text
    assert invitations(name(curator, ferns, "Student")) == [] and User.objects.count() == 2

    script = Client(headers={"Authorization": f"Bearer {Token(name='x', owner=ferns.editors.get()).issue()}"})
    assert script.get(f"/api/{ferns.plural}/ferns").status_code == 200
    name(curator, ferns, "student", remove="")
    assert student.get(ferns.manage_url).status_code == 403
    assert script.get(f"/api/{ferns.plural}/ferns").status_code == 401


def test_an_invitation_opens_no_account_that_was_withdrawn_or_promoted(curator, ferns):
    name(curator, ferns, "promoted")
    links = invitations(name(curator, ferns, "withdrawn"))
    User.objects.filter(username="promoted").update(is_staff=True)
    name(curator, ferns, "withdrawn", remove=""), name(curator, ferns, "withdrawn")
    assert ["no longer works" in Client().get(link, follow=True).text for link in links] == [True, True]


@pytest.mark.parametrize("username", ["", "two words", "Curator", "x" * 151, "a\0"])
def test_a_name_that_will_not_do_changes_nothing(curator, ferns, username):
    assert "The editors were not changed" in name(curator, ferns, username)
    assert User.objects.count() == 1 and not ferns.editors.exists()


def test_an_editor_changes_the_text_but_cannot_publish_delete_rename_or_create(editor_of, ferns):
    editor, api = editor_of(ferns), f"/api/{ferns.plural}/"
    listed = f"/admin/{ferns._meta.app_label}/{ferns._meta.model_name}/"
    refusals = [editor.post(f"{ferns.manage_url}change", {"action": verb}) for verb in ("publish", "delete")]
    refusals += [editor.patch(f"{api}ferns", {"public": True}, "application/json"), editor.delete(f"{api}ferns")]
    refusals += [editor.put(f"{api}mosses"), editor.post(f"{ferns.manage_url}editors", {"username": "friend"})]
    assert {response.status_code for response in refusals} == {403}
    for action in ("publish", "delete_selected"):
        editor.post(listed, {"action": action, "_selected_action": ferns.pk, "post": "yes"})
        editor.post(listed, {"row_action": f"{action}:{ferns.pk}", "post": "yes"})
    form = {"title": "Horsetails", "initial-title": "Ferns", "slug": "other", "is_public": "on"}
    form |= {"method": "default", "initial-method": "default", "threshold": 0.5, "initial-threshold": 0.5}
    editor.post(f"{listed}{ferns.pk}/change/", form)
    assert list(type(ferns).objects.values_list("title", "slug", "is_public")) == [("Horsetails", "ferns", False)]


def test_a_dataset_and_a_library_of_one_slug_have_their_own_editors(editor_of):
    dataset, library = (kind.objects.create(pk=1, slug="ferns") for kind in (Dataset, Library))
    editor = editor_of(dataset)
    assert [editor.get(url).status_code for url in (library.manage_url, "/libraries/ferns/")] == [403, 404]


@pytest.mark.urls(__name__)
def test_a_page_that_declares_nothing_is_closed(client, curator, editor_of):
    own, other = (Dataset.objects.create(slug=slug, is_public=True) for slug in ("own", "other"))
    editor, listed = editor_of(own), "/admin/rdfsearch/dataset"
    theirs = ["/datasets/own/new", f"{listed}/{own.pk}/new/"]
    others = ["/datasets/other/new", f"{listed}/{other.pk}/new/", "/new", f"{listed}/new/"]
    assert [editor.get(url).status_code for url in theirs + others] == [200] * 2 + [403] * 4
    assert {client.get(url).status_code for url in theirs + others} == {302}
    assert {curator.get(url).status_code for url in theirs + others} == {200}


def test_lists_filters_and_choices_hold_only_the_editors_rows(editor_of, rf):
    own, other = (Library.objects.create(slug=slug) for slug in ("own", "other"))
    ours, theirs = (Cluster.objects.create(library=each, curator_name=f"{each.slug} cluster") for each in (own, other))
    editor = editor_of(own)
    assert "own cluster" in editor.get("/admin/mediaretrieval/item/", {"cluster": ours.pk}).text
    assert "other cluster" not in editor.get("/admin/mediaretrieval/item/", {"cluster": theirs.pk}).text

    (site := ScopedAdminSite()).register(Item)
    (request := rf.get("/")).user = editor.user
    fields = site.get_model_admin(Item).get_form(request)().fields
    assert (list(fields["library"].queryset), list(fields["cluster"].queryset)) == ([own], [ours])


def test_an_editor_neither_borrows_nor_sees_the_words_of_another_dataset(editor_of, curator):
    lender = Dataset.objects.create(slug="lender", title="Lender", pretrained="1", pretrained_format=FORMAT)
    own = Dataset.objects.create(slug="own", title="Own")
    editor = editor_of(own)
    assert [transfer.source_called(own, "lender", each.user) for each in (editor, curator)] == [None, lender]
    tested = own.evaluations.create(
        protocol=Evaluation.TRANSFER, revision=1, report={"source": "Lender"}, plots={"words": ""}
    )
    plot = f"/datasets/own/manage/models/{tested.pk}/words.svg"
    assert [each.get(plot).status_code for each in (editor, curator)] == [404, 200]

"""What a curator with no permissions of their own may do in the admin."""

import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.urls import reverse

pytestmark = pytest.mark.django_db


@pytest.fixture
def staff(client):
    client.force_login(User.objects.create_user("second", is_staff=True))
    return client


def list_statuses(client, *, accounts):
    models = [model._meta for model in admin.site._registry if (model._meta.app_label == "auth") == accounts]
    return {client.get(reverse(f"admin:{meta.app_label}_{meta.model_name}_changelist")).status_code for meta in models}


def test_staff_status_opens_every_list_but_the_accounts(staff):
    assert list_statuses(staff, accounts=False) == {200}
    assert list_statuses(staff, accounts=True) == {403}


def test_admin_home_offers_data_and_a_way_back_but_no_accounts(staff):
    page = staff.get("/admin/").text
    assert "/admin/rdfsearch/dataset/" in page and 'href="/">← Back to the site' in page
    assert "/admin/auth/" not in page


def test_curator_cannot_promote_themselves(staff):
    url = reverse("admin:auth_user_change", args=[User.objects.get().pk])
    assert staff.post(url, {"username": "second", "is_superuser": "on"}).status_code == 403


def test_superuser_manages_accounts(curator):
    assert list_statuses(curator, accounts=True) == {200}


@pytest.mark.parametrize("rights", [{"is_staff": False}, {"is_staff": True, "is_active": False}])
def test_nobody_else_gains_a_permission(rights):
    assert not User.objects.create_user("other", **rights).has_perm("rdfsearch.change_dataset")

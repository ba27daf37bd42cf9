"""Signing in, and the limits on visitors."""

import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.urls import reverse

from kxsite.accounts import create_first_curator, reset_password

pytestmark = pytest.mark.django_db


def sign_in(client, password, address="127.0.0.1"):
    return client.post("/sign-in/", {"username": "curator", "password": password}, REMOTE_ADDR=address)


@pytest.fixture
def one_window(monkeypatch):
    """Keeps a rate limit's window from rolling over in the middle of a test."""
    monkeypatch.setattr("django_ratelimit.core._get_window", lambda value, period: 0)


def test_first_curator_is_made_once(client):
    password = create_first_curator()
    assert create_first_curator() is None
    assert sign_in(client, password).url == "/"


def test_reset_restores_the_curator_and_ends_old_sessions(curator, client):
    User.objects.update(is_staff=False)
    sign_in(client, reset_password("curator"))
    assert (client.get("/jobs/").status_code, curator.get("/jobs/").status_code) == (200, 302)


def test_reset_makes_nobody_else_a_curator(outsider):
    reset_password("outsider")
    assert not User.objects.get().is_staff


def test_ten_failures_throttle_that_address_alone(client, one_window):
    password = create_first_curator()
    for _ in range(9):
        sign_in(client, "wrong")
    assert sign_in(client, password).status_code == 302
    sign_in(client, "wrong")
    assert "Too many failed attempts" in sign_in(client, password).text
    assert sign_in(client, password, address="127.0.0.2").status_code == 302


def test_admin_has_no_sign_in_form_of_its_own(client):
    assert client.post("/admin/login/?next=/admin/").url == "/sign-in/?next=/admin/"


def test_expired_fragment_request_sends_the_whole_page_to_sign_in(client):
    response = client.get("/jobs/panel/", headers={"HX-Request": "true", "HX-Current-URL": "http://testserver/jobs/"})
    assert response["HX-Redirect"] == "/sign-in/?next=/jobs/"


def test_rate_limit_holds_each_visitor_but_no_curator(client, curator, settings, one_window):
    settings.RATE_LIMIT = "2/minute"
    responses = [client.get("/api/openapi.json") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert responses[2].json()["detail"].startswith("Too many requests") and "Retry-After" in responses[2]
    assert client.get("/").status_code == 429
    assert client.get("/", REMOTE_ADDR="127.0.0.2").status_code == 200
    assert client.get("/healthz").status_code == curator.get("/").status_code == 200
    pictures = ["/datasets/gone/pictures/0a", "/libraries/gone/items/1/small.webp"]  # a page has dozens
    assert [client.get(picture).status_code for picture in pictures] == [404, 404]


def test_only_curators_send_large_bodies(client, curator, settings):
    settings.MAX_VISITOR_UPLOAD_BYTES = 10
    assert (sign_in(client, "x").status_code, sign_in(curator, "x").status_code) == (413, 200)


def test_anonymous_api_call_costs_no_query(client, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert client.get("/api/openapi.json").status_code == 200


@pytest.fixture
def staff(client):
    client.force_login(User.objects.create_user("second", is_staff=True))
    return client


def list_statuses(client, *, accounts):
    models = [model._meta for model in admin.site._registry if (model._meta.app_label == "auth") == accounts]
    lists = [reverse(f"admin:{meta.app_label}_{meta.model_name}_changelist") for meta in models]
    return {client.get(url, follow=True).status_code for url in lists}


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

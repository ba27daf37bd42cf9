"""Making, using and revoking API tokens."""

import io
import re

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client

from kxsite import accounts
from kxsite.tokens.models import Token

pytestmark = pytest.mark.django_db


def script(secret):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


def token_command(*arguments):
    call_command("token", *arguments, stdout=(output := io.StringIO()))
    return output.getvalue().strip()


def everything_stored():
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names(cursor)
        return str([(cursor.execute(f'SELECT * FROM "{table}"'), cursor.fetchall()) for table in tables])


def test_admin_shows_a_token_once_and_keeps_no_copy(curator):
    made = curator.post("/admin/tokens/token/add/", {"name": "nightly"})
    secret = re.search(r">(kx_[\w-]{43})<", made.text)[1]
    assert "no-store" in made["Cache-Control"]
    assert script(secret).put("/api/datasets/birds").status_code == 201
    assert "nightly" in everything_stored() and secret[3:] not in everything_stored() + str(curator.cookies)

    curator.post(f"/admin/tokens/token/{Token.objects.get().pk}/delete/", {"post": "yes"})
    assert script(secret).get("/api/datasets").status_code == 401


def test_curator_sees_and_revokes_only_their_own_tokens(curator, client):
    (theirs := Token(name="nightly", owner=curator.user)).issue()
    client.force_login(second := User.objects.create_user("second", is_staff=True))
    client.post("/admin/tokens/token/add/", {"name": "weekly", "owner": curator.user.pk})
    client.post(f"/admin/tokens/token/{theirs.pk}/delete/", {"post": "yes"})
    assert [token.owner for token in Token.objects.all()] == [curator.user, second]
    assert "nightly" not in client.get("/admin/tokens/token/").text
    assert "weekly" in curator.get("/admin/tokens/token/").text


def test_command_makes_lists_and_revokes(curator):
    secret = token_command("create", "nightly")
    number = str(Token.objects.get().pk)
    assert token_command("list") == f"{number}\tnightly\tcurator\tnever used"
    assert script(secret).get("/api/datasets").status_code == 200
    assert "never" not in token_command("list")
    token_command("revoke", number)
    assert script(secret).get("/api/datasets").status_code == 401


@pytest.mark.parametrize("arguments", [["create", "x", "--user", "outsider"], ["create", ""], ["revoke", "7"]])
def test_command_refuses_what_cannot_work(curator, outsider, arguments):
    with pytest.raises(CommandError):
        token_command(*arguments)
    assert not Token.objects.exists()


@pytest.mark.parametrize("loss", [{"is_active": False}, {"is_staff": False}])
def test_token_stops_with_its_owners_rights_and_a_reset_does_not_revive_it(curator, loss):
    client = script(token_command("create", "nightly"))
    User.objects.update(**loss)
    refused = client.put("/api/datasets/birds")
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")
    accounts.reset_password("curator")
    assert client.put("/api/datasets/birds").status_code == 401


def test_token_opens_neither_the_admin_nor_the_pages_forms(curator):
    client = script(token_command("create", "nightly"))
    assert client.get("/admin/tokens/token/add/").status_code == 302
    assert client.post("/datasets/~upload/").status_code == 403


def test_session_changes_nothing_without_the_csrf_token(curator):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(curator.user)
    assert browser.put("/api/datasets/birds").status_code == 403
    assert browser.put("/api/datasets/birds", headers={"Authorization": "Bearer guess"}).status_code == 401
    browser.get("/datasets/~upload/")
    proof = {"X-CSRFToken": browser.cookies["csrftoken"].value}
    assert browser.put("/api/datasets/birds", headers=proof).status_code == 201


def test_token_lifts_the_visitors_limits(curator, client, settings):
    settings.RATE_LIMIT = "1/day"
    with_token = script(token_command("create", "nightly"))
    assert [with_token.get("/api/datasets").status_code for _ in range(3)] == [200] * 3
    assert client.get("/api/datasets").status_code == 429

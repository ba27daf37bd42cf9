"""The curator's account, and signing in to it."""

import secrets
from typing import Any

from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django_ratelimit.core import is_ratelimited

from kxsite.tokens.models import Token

CURATOR = "curator"
FAILED_SIGN_INS_ALLOWED = 10
SIGN_IN_WINDOW_MINUTES = 5


@transaction.atomic
def create_first_curator() -> str | None:
    """Returns the new account's password, or None if the site has a curator or an account of that name."""
    if User.objects.filter(is_staff=True).exists():
        return None
    user, created = User.objects.get_or_create(username=CURATOR, defaults={"is_staff": True, "is_superuser": True})
    return _give_random_password(user) if created else None


@transaction.atomic
def reset_password(username: str) -> str:
    """Returns the new password. The built-in account is also restored if it was deleted, demoted or disabled."""
    if username == CURATOR:
        rights = {"is_active": True, "is_staff": True, "is_superuser": True}
        User.objects.update_or_create(username=CURATOR, defaults=rights)
    user = User.objects.get(username=username)
    Token.objects.filter(owner=user).delete()  # whoever had the old password may have made one
    return _give_random_password(user)


def _give_random_password(user: User) -> str:
    password = "-".join(secrets.token_hex(3) for _ in range(4))
    user.set_password(password)
    user.save()
    return password


class ThrottledSignInForm(AuthenticationForm):
    """Counts failures by address and not by account, so that a stranger cannot lock the curator out."""

    def clean(self) -> dict[str, Any]:
        if self._is_throttled(count_failure=False):
            raise ValidationError(f"Too many failed attempts. Try again in {SIGN_IN_WINDOW_MINUTES} minutes.")
        try:
            return super().clean()
        except ValidationError:
            self._is_throttled(count_failure=True)
            raise

    def _is_throttled(self, *, count_failure: bool) -> bool:
        # The library limits a count above the rate, and the check comes before this attempt is counted.
        rate = (FAILED_SIGN_INS_ALLOWED - 1, SIGN_IN_WINDOW_MINUTES * 60)
        return is_ratelimited(self.request, group="sign-in", key="ip", rate=rate, increment=count_failure)

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from kxsite.auth import can_edit_any

PREFIX = "kx_"  # lets a scanner for leaked secrets know one
USE_NOTED_EVERY = timedelta(minutes=10)  # so that searching does not write to the database each time


class Token(models.Model):
    """Only a digest of the secret is kept. Deleting the row revokes it."""

    name = models.CharField(max_length=100, help_text="What will use it, such as “nightly import”.")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField("made", auto_now_add=True)
    used_at = models.DateTimeField("last used", null=True, editable=False)

    class Meta:
        ordering = ["pk"]
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name

    def issue(self) -> str:
        """Save the token with a new secret, and return that."""
        secret = PREFIX + secrets.token_urlsafe(32)
        self.digest = _digest(secret)
        self.save()
        return secret

    @classmethod
    def accept(cls, secret: str) -> "Token | None":
        """The token with this secret, if its owner is still a curator or an editor."""
        token = cls.objects.select_related("owner").filter(digest=_digest(secret)).first()
        if token is None or not can_edit_any(token.owner):
            return None
        now = timezone.now()
        if token.used_at is None or now - token.used_at > USE_NOTED_EVERY:
            cls.objects.filter(pk=token.pk).update(used_at=now)
        return token


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so a password's slow, salted hash would add only delay.
    return hashlib.sha256(secret.encode()).hexdigest()

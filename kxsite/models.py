"""The site's own tables. Datasets and libraries are in their apps."""

from django.core.validators import RegexValidator
from django.db import models

DEFAULT_COLOUR = "#1d6b53"  # as in base.css


class SiteProfile(models.Model):
    """How the site presents itself. There is one row, once a curator has saved it."""

    ID = 1

    name = models.CharField(max_length=60, default="KX", help_text="It heads every page.")
    introduction = models.TextField(blank=True, max_length=2000, help_text="A few sentences for the start page.")
    colour = models.CharField(
        max_length=7,
        default=DEFAULT_COLOUR,
        validators=[RegexValidator(r"\A#[0-9a-fA-F]{6}\Z", "Write a colour as in #1d6b53.")],
        help_text="Of links and buttons. It is made darker or lighter if text needs that.",
    )
    logo = models.BinaryField(default=b"")  # a small WebP
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name = verbose_name_plural = "name and appearance"

    def __str__(self) -> str:
        return self.name

    @property
    def has_own_colour(self) -> bool:
        return self.colour.lower() != DEFAULT_COLOUR


class FirstUpload(models.Model):
    """A sending of the form that starts a collection. It outlives a collection that it left empty, to say why."""

    fingerprint = models.CharField(max_length=64, unique=True)
    subject = models.CharField(max_length=200, help_text="The collection, as its jobs name it.")
    manage_url = models.CharField(max_length=200)
    form_url = models.CharField(max_length=200)
    # Both as they were once the files had been taken in, and null until then.
    revision = models.PositiveIntegerField(null=True)
    last_job = models.BigIntegerField(null=True)
    failure = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.manage_url

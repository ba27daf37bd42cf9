"""The site's own table. Datasets and libraries are in their apps."""

from django.db import models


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
